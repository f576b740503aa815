#include <array>

#include "feelbench/base/maths.hpp"
#include "feelbench/script/compiler.hpp"

namespace feelbench::script {
namespace {

/// Compiles the maths functions of one call.
class Maths {
 public:
  explicit Maths(Call& call) : call_(call), compiler_(call.compiler()), code_(compiler_.code) {}

  /// One instruction for each part of the arguments.
  template <Op kOp>
  Value by_parts() {
    const Value a = call_.value(0);
    if (call_.count() == 1) return each(kOp, {a});
    const Value b = call_.value(1);
    return call_.count() == 2 ? each(kOp, {a, b}) : each(kOp, {a, b, call_.value(2)});
  }

  template <Op kOp>
  Value extreme() {
    Value result = call_.value(0);
    for (int i = 1; i < call_.count(); ++i) result = each(kOp, {result, call_.value(i)});
    return result;
  }

  Value asin() { return each(Op::subtract, {constant(90), by_parts<Op::acos>()}); }

  Value vec() {
    Value result = Value::number(0);
    result.size = call_.count();
    for (int i = 0; i < result.size; ++i) result.slots[i] = call_.number(i);
    return result;
  }

  Value length() { return length_of(call_.value(0)); }
  Value distance() { return length_of(difference()); }
  Value near() {
    const Value gap = length_of(difference());
    return each(Op::less_equal, {gap, Value::number(call_.number(2))});
  }

  Value normalize() {
    const Value v = call_.value(0);
    return each(Op::divide_or_zero, {v, length_of(v)});
  }

  Value clamp_length() {
    const Value v = call_.value(0);
    const Value limit = Value::number(call_.number(1));
    const Value scale = each(Op::divide_or_zero, {limit, length_of(v)});
    return each(Op::multiply, {v, each(Op::min, {scale, constant(1)})});
  }

  Value dot() {
    const Value a = any_vector(0);
    const Value b = call_.vector(1, a.size);
    Slot sum = code_.compute(Op::multiply, a.slots[0], b.slots[0]);
    for (int i = 1; i < a.size; ++i)
      sum = code_.compute(Op::add_product, sum, a.slots[i], b.slots[i]);
    return Value::number(sum);
  }

  Value cross() {
    const Value a = any_vector(0);
    const Value b = call_.vector(1, a.size);
    const auto area = [&](int i, int j) {
      const Slot product = code_.compute(Op::multiply, a.slots[i], b.slots[j]);
      return code_.compute(Op::subtract_product, product, a.slots[j], b.slots[i]);
    };
    if (a.size == 2) return Value::number(area(0, 1));
    return {3, {area(1, 2), area(2, 0), area(0, 1)}, {}};
  }

  Value angle() {
    const Value v = any_vector(0);
    return Value::number(code_.compute(Op::atan2, v.slots[v.size - 1], v.slots[0]));
  }

  Value rotate() {
    Value v = any_vector(0);
    const Slot degrees = call_.number(1);
    const Slot cosine = code_.compute(Op::cos, degrees);
    const Slot sine = code_.compute(Op::sin, degrees);
    const Slot x = v.slots[0];
    const Slot across = v.slots[v.size - 1];
    v.slots[0] =
        code_.compute(Op::subtract_product, code_.compute(Op::multiply, x, cosine), across, sine);
    v.slots[v.size - 1] =
        code_.compute(Op::add_product, code_.compute(Op::multiply, x, sine), across, cosine);
    return v;
  }

  Value direction() {
    const Slot degrees = call_.number(0);
    const Slot along = code_.compute(Op::cos, degrees);
    return on_ground(along, code_.compute(Op::sin, degrees));
  }

  Value ground() {
    const Value v = call_.vector(0, 2);
    return on_ground(v.slots[0], v.slots[1]);
  }

  Value horizontal() {
    Value v = any_vector(0);
    v.slots[1] = compiler_.constant(0);
    return v;
  }

  Value vertical() {
    Value v = any_vector(0);
    v.slots[0] = v.slots[2] = compiler_.constant(0);
    return v;
  }

  Value move_toward() {
    const Value from = call_.value(0);
    const Value to = like(from, 1);
    const Slot step = call_.number(2);
    if (from.size == 1) return each(Op::move_toward, {from, to, Value::number(step)});
    Value result = call_.result(from.size);
    call_.emit([=](State& state) {
      state.set({result.slots[0]},
                feelbench::move_toward(from.read(state), to.read(state), state[step]));
    });
    return result;
  }

  Value smooth_damp() {
    const Value from = call_.value(0);
    return damp(from, like(from, 1));
  }

  Value smooth_damp_angle() {
    const Value from = Value::number(call_.number(0));
    const Value gap = each(Op::wrap_angle, {each(Op::subtract, {like(from, 1), from})});
    return each(Op::wrap_angle, {damp(from, each(Op::add, {from, gap}))});
  }

 private:
  Value each(Op op, std::initializer_list<Value> operands) {
    return compiler_.each(op, operands, call_.argument(0));
  }
  [[nodiscard]] Value constant(double number) const {
    return Value::number(compiler_.constant(number));
  }

  Value any_vector(int index) {
    Value v = call_.value(index);
    if (v.size == 1)
      compiler_.fail_at(call_.argument(index), "expected a vector, but this is a number");
    return v;
  }

  Value like(const Value& other, int index) {
    return other.size == 1 ? Value::number(call_.number(index)) : call_.vector(index, other.size);
  }

  Value difference() {
    const Value a = call_.value(0);
    return each(Op::subtract, {a, like(a, 1)});
  }

  Value length_of(const Value& v) {
    if (v.size == 1) return each(Op::abs, {v});
    return Value::number(code_.compute(Op::length, v.slots[0], v.slots[1],
                                       v.size == 3 ? v.slots[2] : compiler_.constant(0)));
  }

  [[nodiscard]] Value on_ground(Slot x, Slot across) const {
    if (call_.layout().dims() == 2) return {2, {x, across, across}, {}};
    return {3, {x, compiler_.constant(0), across}, {}};
  }

  /// With three arguments, the call keeps a velocity of its own.
  Value damp_velocity(const Value& from) {
    if (call_.count() == 3) return Value::vector(call_.layout().vec(), from.size);
    const Syntax& name = call_.argument(2);
    const Symbol kept = name.kind == Syntax::Kind::name ? compiler_.symbol(name) : Symbol{};
    if (!kept.writable || kept.value.size != from.size) {
      compiler_.fail_at(name, fmt::format("the velocity must be {} in `vars`", describe(from)));
    }
    return kept.value;
  }

  Value damp(const Value& from, const Value& to) {
    const Value kept = damp_velocity(from);
    const Slot time = call_.number(call_.count() == 3 ? 2 : 3);
    const Slot top = call_.count() > 4 ? call_.number(4) : compiler_.constant(kInfinity);
    const Slot dt = call_.count() > 5 ? call_.number(5) : kDtSlot;
    Value result = call_.result(from.size);
    call_.emit([=](State& state) {
      Vec3 velocity = kept.read(state);
      const Vec3 a = from.read(state);
      const Vec3 b = to.read(state);
      const Vec3 next =
          from.size == 1
              ? Vec3{feelbench::smooth_damp(a.x, b.x, velocity.x, state[time], state[top],
                                            state[dt])}
              : feelbench::smooth_damp(a, b, velocity, state[time], state[top], state[dt]);
      for (int i = 0; i < from.size; ++i) {
        state[result.slots[i]] = next[i];
        state[kept.slots[i]] = velocity[i];
      }
    });
    return result;
  }

  Call& call_;
  Compiler& compiler_;
  Assembler& code_;
};

struct MathsFunction {
  std::string_view usage;
  int least;
  int most;
  Value (Maths::*compile)();

  [[nodiscard]] std::string_view name() const { return usage.substr(0, usage.find('(')); }
};

constexpr int kAny = 1000;
constexpr std::array<MathsFunction, 39> kMathsFunctions{{
    {"abs(x)", 1, 1, &Maths::by_parts<Op::abs>},
    {"sign(x)", 1, 1, &Maths::by_parts<Op::sign>},
    {"min(a, b, ...)", 2, kAny, &Maths::extreme<Op::min>},
    {"max(a, b, ...)", 2, kAny, &Maths::extreme<Op::max>},
    {"clamp(x, low, high)", 3, 3, &Maths::by_parts<Op::clamp>},
    {"floor(x)", 1, 1, &Maths::by_parts<Op::floor>},
    {"ceil(x)", 1, 1, &Maths::by_parts<Op::ceil>},
    {"round(x)", 1, 1, &Maths::by_parts<Op::round>},
    {"sqrt(x)", 1, 1, &Maths::by_parts<Op::sqrt>},
    {"pow(x, exponent)", 2, 2, &Maths::by_parts<Op::power>},
    {"exp(x)", 1, 1, &Maths::by_parts<Op::exp>},
    {"log(x)", 1, 1, &Maths::by_parts<Op::log>},
    {"sin(degrees)", 1, 1, &Maths::by_parts<Op::sin>},
    {"cos(degrees)", 1, 1, &Maths::by_parts<Op::cos>},
    {"tan(degrees)", 1, 1, &Maths::by_parts<Op::tan>},
    {"asin(x)", 1, 1, &Maths::asin},
    {"acos(x)", 1, 1, &Maths::by_parts<Op::acos>},
    {"atan2(y, x)", 2, 2, &Maths::by_parts<Op::atan2>},
    {"wrap_angle(degrees)", 1, 1, &Maths::by_parts<Op::wrap_angle>},
    {"lerp(a, b, t)", 3, 3, &Maths::by_parts<Op::lerp>},
    {"move_toward(from, to, step)", 3, 3, &Maths::move_toward},
    {"rotate_toward(from, to, step)", 3, 3, &Maths::by_parts<Op::rotate_toward>},
    {"smooth_damp(from, to, velocity, smooth_time, max_speed)", 3, 6, &Maths::smooth_damp},
    {"smooth_damp_angle(from, to, velocity, smooth_time, max_speed)", 3, 6,
     &Maths::smooth_damp_angle},
    {"vec(x, y) or vec(x, y, z)", 2, 3, &Maths::vec},
    {"length(v)", 1, 1, &Maths::length},
    {"normalize(v)", 1, 1, &Maths::normalize},
    {"clamp_length(v, limit)", 2, 2, &Maths::clamp_length},
    {"dot(a, b)", 2, 2, &Maths::dot},
    {"cross(a, b)", 2, 2, &Maths::cross},
    {"rotate(v, degrees)", 2, 2, &Maths::rotate},
    {"distance(a, b)", 2, 2, &Maths::distance},
    {"angle(v)", 1, 1, &Maths::angle},
    {"direction(degrees)", 1, 1, &Maths::direction},
    {"ground(v)", 1, 1, &Maths::ground},
    {"horizontal(v)", 1, 1, &Maths::horizontal},
    {"vertical(v)", 1, 1, &Maths::vertical},
    {"near(a, b, tolerance)", 3, 3, &Maths::near},
    {"happened(x)", 1, 1, &Maths::by_parts<Op::is_number>},
}};

}  // namespace

std::optional<Value> call_maths(Call& call) {
  for (const MathsFunction& function : kMathsFunctions) {
    if (function.name() != call.function()) continue;
    call.expect(function.least, function.most, function.usage);
    return (Maths(call).*function.compile)();
  }
  return std::nullopt;
}

std::vector<std::string> maths_names() {
  std::vector<std::string> names;
  names.reserve(kMathsFunctions.size());
  for (const MathsFunction& function : kMathsFunctions) names.emplace_back(function.name());
  return names;
}

}  // namespace feelbench::script
