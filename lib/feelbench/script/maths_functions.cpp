#include <map>
#include <numbers>

#include "feelbench/base/maths.hpp"
#include "feelbench/script/assembler.hpp"
#include "feelbench/script/resolver.hpp"

namespace feelbench::script {
namespace {

/// Compiles one call of a maths function.
class Maths {
 public:
  explicit Maths(Call& call) : call_(call), code_(call.code()), a_(call.value(0)) {}

  /// One instruction for each part of the arguments.
  template <Op kOp>
  Value by_parts() {
    if (call_.count() == 1) return code_.each(kOp, {a_});
    return call_.count() == 2 ? code_.each(kOp, {a_, b()})
                              : code_.each(kOp, {a_, b(), call_.value(2)});
  }

  template <Op kOp>
  Value extreme() {
    Value result = a_;
    for (int i = 1; i < call_.count(); ++i) result = code_.each(kOp, {result, call_.value(i)});
    return result;
  }

  Value asin() {
    const double right_angle = code_.engine_numbers() ? std::numbers::pi / 2 : 90;
    return code_.each(Op::subtract, {code_.number(right_angle), by_parts<Op::acos>()});
  }
  Value div() { return code_.each(Op::trunc, {by_parts<Op::divide>()}); }
  Value to_degrees() {
    return code_.each(Op::multiply, {a_, code_.number(180 / std::numbers::pi)});
  }
  Value to_radians() { return code_.each(Op::divide, {a_, code_.number(180 / std::numbers::pi)}); }
  Value vec() { return {call_.count(), {a_.slots[0], call_.number(1), call_.number_or(2, 0)}, {}}; }
  Value length() { return Value::number(code_.length(a_)); }
  Value distance() { return Value::number(code_.length(code_.each(Op::subtract, {a_, b()}))); }
  Value is_near() { return code_.each(Op::less_equal, {distance(), call_.value(2)}); }
  Value normalize() { return code_.each(Op::divide_or_zero, {a_, length()}); }

  Value clamp_length() {
    const Value scale = code_.each(Op::divide_or_zero, {b(), length()});
    return code_.each(Op::multiply, {a_, code_.each(Op::min, {scale, code_.number(1)})});
  }

  Value dot() {
    Slot sum = code_.compute(Op::multiply, a_.slots[0], b().slots[0]);
    for (int i = 1; i < a_.size; ++i)
      sum = code_.compute(Op::add_product, sum, a_.slots[i], b().slots[i]);
    return Value::number(sum);
  }

  Value cross() {
    const auto area = [&](int i, int j) {
      const Slot product = code_.compute(Op::multiply, a_.slots[i], b().slots[j]);
      return code_.compute(Op::subtract_product, product, a_.slots[j], b().slots[i]);
    };
    if (a_.size == 2) return Value::number(area(0, 1));
    return {3, {area(1, 2), area(2, 0), area(0, 1)}, {}};
  }

  Value angle() {
    return Value::number(code_.compute(Op::atan2, a_.slots[a_.size - 1], a_.slots[0]));
  }

  Value rotate() {
    Value v = a_;
    const Slot cosine = code_.compute(Op::cos, call_.number(1));
    const Slot sine = code_.compute(Op::sin, call_.number(1));
    const Slot x = v.slots[0];
    const Slot across = v.slots[v.size - 1];
    v.slots[0] =
        code_.compute(Op::subtract_product, code_.compute(Op::multiply, x, cosine), across, sine);
    v.slots[v.size - 1] =
        code_.compute(Op::add_product, code_.compute(Op::multiply, x, sine), across, cosine);
    return v;
  }

  Value direction() {
    const Slot along = code_.compute(Op::cos, a_.slots[0]);
    return on_ground(along, code_.compute(Op::sin, a_.slots[0]));
  }

  Value ground() { return on_ground(a_.slots[0], a_.slots[1]); }
  Value horizontal() { return {a_.size, {a_.slots[0], zero(), a_.slots[2]}, {}}; }
  Value vertical() { return {a_.size, {zero(), a_.slots[1], zero()}, {}}; }

  Value move_toward() {
    if (a_.size == 1) return by_parts<Op::move_toward>();
    Value result = call_.result();
    call_.emit([from = a_, to = b(), step = call_.number(2), out = result.slots[0]](State& state) {
      state.set({out}, feelbench::move_toward(from.read(state), to.read(state), state[step]));
    });
    return result;
  }

  Value smooth_damp() { return damp(b()); }

  Value smooth_damp_angle() {
    const Value gap = code_.each(Op::wrap_angle, {code_.each(Op::subtract, {b(), a_})});
    return code_.each(Op::wrap_angle, {damp(code_.each(Op::add, {a_, gap}))});
  }

 private:
  [[nodiscard]] const Value& b() const { return call_.value(1); }
  [[nodiscard]] Slot zero() const { return call_.layout().constant(0); }

  [[nodiscard]] Value on_ground(Slot x, Slot across) const {
    if (call_.layout().dims() == 2) return {2, {x, across, across}, {}};
    return {3, {x, zero(), across}, {}};
  }

  Value damp(const Value& to) {
    // With three arguments, the call keeps a velocity of its own.
    const bool own = call_.count() == 3;
    const Value kept = own ? Value::vector(call_.layout().vec(), a_.size) : call_.value(2);
    const Slot time = call_.number(own ? 2 : 3);
    const Slot top = call_.number_or(4, kInfinity);
    const Slot dt = call_.count() > 5 ? call_.number(5) : kDtSlot;
    Value result = call_.result();
    call_.emit([from = a_, to, kept, time, top, dt, result](State& state) {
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
  Assembler& code_;
  const Value& a_;
};

struct MathsFunction {
  Signature signature;
  Value (Maths::*compile)();
};

constexpr std::array<MathsFunction, 50> kMathsFunctions{{
    {{"abs(x: value) -> same"}, &Maths::by_parts<Op::abs>},
    {{"sign(x: value) -> same"}, &Maths::by_parts<Op::sign>},
    {{"min(a: value, b: value, ...) -> value"}, &Maths::extreme<Op::min>},
    {{"max(a: value, b: value, ...) -> value"}, &Maths::extreme<Op::max>},
    {{"clamp(x: value, low: value, high: value) -> value"}, &Maths::by_parts<Op::clamp>},
    {{"floor(x: value) -> same"}, &Maths::by_parts<Op::floor>},
    {{"ceil(x: value) -> same"}, &Maths::by_parts<Op::ceil>},
    {{"round(x: value) -> same"}, &Maths::by_parts<Op::round>},
    {{"trunc(x: value) -> same"}, &Maths::by_parts<Op::trunc>},
    {{"fmod(x: value, divisor: value) -> value"}, &Maths::by_parts<Op::fmod>},
    {{"div(x: value, divisor: value) -> value"}, &Maths::div},
    {{"float32(x: value) -> same"}, &Maths::by_parts<Op::copy_single>},
    {{"bit_and(a, b) -> number"}, &Maths::by_parts<Op::bit_and>},
    {{"bit_or(a, b) -> number"}, &Maths::by_parts<Op::bit_or>},
    {{"bit_xor(a, b) -> number"}, &Maths::by_parts<Op::bit_xor>},
    {{"shift_left(a, bits) -> number"}, &Maths::by_parts<Op::shift_left>},
    {{"shift_right(a, bits) -> number"}, &Maths::by_parts<Op::shift_right>},
    {{"sqrt(x: value) -> same"}, &Maths::by_parts<Op::sqrt>},
    {{"pow(x: value, exponent: value) -> value"}, &Maths::by_parts<Op::power>},
    {{"exp(x: value) -> same"}, &Maths::by_parts<Op::exp>},
    {{"log(x: value) -> same"}, &Maths::by_parts<Op::log>},
    {{"sin(degrees: value) -> same"}, &Maths::by_parts<Op::sin>},
    {{"cos(degrees: value) -> same"}, &Maths::by_parts<Op::cos>},
    {{"tan(degrees: value) -> same"}, &Maths::by_parts<Op::tan>},
    {{"asin(x: value) -> same"}, &Maths::asin},
    {{"acos(x: value) -> same"}, &Maths::by_parts<Op::acos>},
    {{"atan2(y: value, x: value) -> value"}, &Maths::by_parts<Op::atan2>},
    {{"degrees(radians: value) -> same"}, &Maths::to_degrees},
    {{"radians(degrees: value) -> same"}, &Maths::to_radians},
    {{"wrap_angle(degrees: value) -> same"}, &Maths::by_parts<Op::wrap_angle>},
    {{"lerp(a: value, b: value, t: value) -> value"}, &Maths::by_parts<Op::lerp>},
    {{"move_toward(from: value, to: same, step) -> same"}, &Maths::move_toward},
    {{"rotate_toward(from: value, to: value, step: value) -> value"},
     &Maths::by_parts<Op::rotate_toward>},
    {{"smooth_damp(from: value, to: same, smooth_time) -> same | "
      "smooth_damp(from: value, to: same, velocity: variable, smooth_time, max_speed?, dt?) -> "
      "same",
      "dt"},
     &Maths::smooth_damp},
    {{"smooth_damp_angle(from, to, smooth_time) -> number | "
      "smooth_damp_angle(from, to, velocity: variable, smooth_time, max_speed?, dt?) -> number",
      "dt"},
     &Maths::smooth_damp_angle},
    {{"vec(x, y) -> vec2 | vec(x, y, z) -> vec3"}, &Maths::vec},
    {{"length(v: value) -> number"}, &Maths::length},
    {{"normalize(v: value) -> same"}, &Maths::normalize},
    {{"clamp_length(v: value, limit) -> same"}, &Maths::clamp_length},
    {{"dot(a: anyvec, b: same) -> number"}, &Maths::dot},
    {{"cross(a: vec2, b: same) -> number | cross(a: anyvec, b: same) -> same"}, &Maths::cross},
    {{"rotate(v: anyvec, degrees) -> same"}, &Maths::rotate},
    {{"distance(a: value, b: same) -> number"}, &Maths::distance},
    {{"angle(v: anyvec) -> number"}, &Maths::angle},
    {{"direction(degrees) -> vector"}, &Maths::direction},
    {{"ground(v: vec2) -> vector"}, &Maths::ground},
    {{"horizontal(v: anyvec) -> same"}, &Maths::horizontal},
    {{"vertical(v: anyvec) -> same"}, &Maths::vertical},
    {{"near(a: value, b: same, tolerance) -> number"}, &Maths::is_near},
    {{"happened(x: value) -> same"}, &Maths::by_parts<Op::is_number>},
}};

const std::map<std::string_view, Function>& maths_functions() {
  static const std::map<std::string_view, Function> functions = [] {
    std::map<std::string_view, Function> all;
    for (const MathsFunction& entry : kMathsFunctions) {
      all[entry.signature.name()] = {
          entry.signature, [&entry](Call& call) { return (Maths(call).*entry.compile)(); }};
    }
    return all;
  }();
  return functions;
}

}  // namespace

const Function* find_maths_function(std::string_view name) {
  const auto found = maths_functions().find(name);
  return found == maths_functions().end() ? nullptr : &found->second;
}

std::vector<std::string> maths_names() {
  std::vector<std::string> names;
  names.reserve(kMathsFunctions.size());
  for (const MathsFunction& function : kMathsFunctions)
    names.emplace_back(function.signature.name());
  return names;
}

}  // namespace feelbench::script
