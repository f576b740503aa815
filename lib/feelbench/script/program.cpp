#include "feelbench/script/program.hpp"

#include <algorithm>
#include <array>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/maths.hpp"
#include "feelbench/base/remainder.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/script/ops.hpp"

namespace feelbench::script {
namespace {

[[gnu::noinline]] double modulo(double a, double b) {
  const double rest = remainder_of(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

/// The low 32 bits of the whole part, with a sign, as ECMAScript's bitwise operators take them.
std::int32_t low_bits(double a) {
  if (!std::isfinite(a)) return 0;
  return static_cast<std::int32_t>(static_cast<std::int64_t>(std::fmod(a, 0x1p32)));
}

// Out of line, since scripts seldom use these, and the interpreter's loop should stay small.
[[gnu::noinline]] double bitwise(Op op, double left, double right) {
  const std::int32_t a = low_bits(left);
  const std::int32_t b = low_bits(right);
  if (op == Op::shift_left) return a << (b & 31);
  if (op == Op::shift_right) return a >> (b & 31);
  return op == Op::bit_and ? a & b : op == Op::bit_or ? a | b : a ^ b;
}

float single(double a) { return static_cast<float>(a); }

[[noreturn]] void fail_at_instruction(const Program& program, const Instruction* at) {
  const SourceText& line =
      program.lines[program.line_of[static_cast<std::size_t>(at - program.code.data())]];
  if (at->op == Op::repeat) {
    fail(line.place, "a loop went past the limit of {} turns in \"{}\"", limits::kLoopTurns,
         trim(line.text));
  }
  const bool divides = at->op == Op::divide || at->op == Op::floor_divide || at->op == Op::modulo ||
                       at->op == Op::fmod;
  fail(line.place, "a number stopped being finite{} in \"{}\"",
       divides ? " (a division by zero?)" : "", trim(line.text));
}

/// What becomes of a result that is not finite.
enum class NotFinite : std::uint8_t { fails, is_null, passes };

/// Does one instruction, whose operation is `op`, and says whether to go on at the next. If not,
/// `at` is the instruction that has failed, or null once the code has ended.
template <NotFinite kRule>
[[gnu::always_inline]] inline bool perform(Op op, const Instruction*& at, double* slots,
                                           const HostAction* actions, State* state) {
  do {
    const double a = slots[at->a];
    const auto b = [&] { return slots[at->b]; };
    const auto c = [&] { return slots[at->c]; };
    double result = 0;
    // clang-format off
    switch (op) {
      case Op::copy: result = a; break;
      case Op::add: result = a + b(); break;
      case Op::subtract: result = a - b(); break;
      case Op::multiply: result = a * b(); break;
      case Op::divide: result = a / b(); break;
      case Op::divide_or_zero: result = b() == 0 ? 0 : a / b(); break;
      case Op::floor_divide: result = std::nearbyint((a - modulo(a, b())) / b()); break;
      case Op::modulo: result = modulo(a, b()); break;
      case Op::fmod: result = std::fmod(a, b()); break;
      case Op::power: result = maths::pow(a, b()); break;
      case Op::add_product: result = a + b() * c(); break;
      case Op::subtract_product: result = a - b() * c(); break;
      case Op::negate: result = -a; break;
      case Op::abs: result = std::abs(a); break;
      case Op::sign: result = sign(a); break;
      case Op::min: result = b() < a ? b() : a; break;
      case Op::max: result = b() > a ? b() : a; break;
      case Op::clamp: result = clamp(a, b(), c()); break;
      case Op::lerp: result = lerp(a, b(), c()); break;
      case Op::move_toward: result = move_toward(a, b(), c()); break;
      case Op::rotate_toward: result = rotate_toward(a, b(), c()); break;
      case Op::wrap_angle: result = wrap_degrees(a); break;
      case Op::length: result = length({a, b(), c()}); break;
      case Op::floor: result = std::floor(a); break;
      case Op::ceil: result = std::ceil(a); break;
      case Op::round: result = std::nearbyint(a); break;
      case Op::trunc: result = std::trunc(a); break;
      case Op::sqrt: result = std::sqrt(a); break;
      case Op::exp: result = maths::exp(a); break;
      case Op::log: result = maths::log(a); break;
      case Op::sin: result = maths::sin_degrees(a); break;
      case Op::cos: result = maths::cos_degrees(a); break;
      case Op::tan: result = maths::tan_degrees(a); break;
      case Op::acos: result = maths::acos_degrees(a); break;
      case Op::atan2: result = maths::atan2_degrees(a, b()); break;
      case Op::bit_and: case Op::bit_or: case Op::bit_xor: case Op::shift_left:
      case Op::shift_right: result = bitwise(at->op, a, b()); break;
      case Op::less: result = a < b() ? 1 : 0; break;
      case Op::less_equal: result = a <= b() ? 1 : 0; break;
      case Op::equal: result = a == b() ? 1 : 0; break;
      case Op::not_equal: result = a != b() ? 1 : 0; break;
      case Op::logical_not: result = a == 0 ? 1 : 0; break;
      case Op::is_number: slots[at->to] = std::isfinite(a) ? 1 : 0; continue;
      case Op::copy_single: result = single(a); break;
      case Op::add_single: result = single(a) + single(b()); break;
      case Op::subtract_single: result = single(a) - single(b()); break;
      case Op::multiply_single: result = single(a) * single(b()); break;
      case Op::divide_single: result = single(a) / single(b()); break;
      case Op::repeat: if (++slots[at->b] > limits::kLoopTurns) return false; at -= at->to; continue;
      case Op::jump: at += at->to; continue;
      // Written with < and >, so that null counts as false.
      case Op::jump_if: if (a < 0 || a > 0) at += at->to; continue;
      case Op::jump_unless: if (!(a < 0 || a > 0)) at += at->to; continue;
      case Op::jump_unless_equal: if (!(a == b())) at += at->to; continue;
      case Op::jump_unless_less: if (!(a < b())) at += at->to; continue;
      case Op::jump_unless_less_equal: if (!(a <= b())) at += at->to; continue;
      case Op::host: actions[at->to](*state); continue;
      case Op::end: at = nullptr; return false;
    }
    // clang-format on
    if constexpr (kRule == NotFinite::is_null) {
      if (std::isnan(a) || std::isnan(b()) || std::isnan(c())) result = kNull;
    } else if (kRule == NotFinite::fails && std::isnan(result * 0)) [[unlikely]] {
      return false;
    }
    slots[at->to] = result;
  } while (false);
  return true;
}

/// Returns the instruction that has failed, or null once the code has ended.
template <NotFinite kRule>
[[gnu::flatten]] const Instruction* interpret(const Instruction* at, double* slots,
                                              const HostAction* actions, State* state) {
#if defined(__GNUC__) && defined(__OPTIMIZE__)
  // Each operation ends in a jump of its own to the next, which saves a third of the instructions.
  // The empty `asm` keeps the compiler from merging those endings again.
  // clang-format off
#define FEELBENCH_TEN(DO, tens) DO(tens##0) DO(tens##1) DO(tens##2) DO(tens##3) DO(tens##4) \
                                DO(tens##5) DO(tens##6) DO(tens##7) DO(tens##8) DO(tens##9)
#define FEELBENCH_EACH_OP(DO) FEELBENCH_TEN(DO, ) FEELBENCH_TEN(DO, 1) FEELBENCH_TEN(DO, 2) \
    FEELBENCH_TEN(DO, 3) FEELBENCH_TEN(DO, 4) FEELBENCH_TEN(DO, 5) FEELBENCH_TEN(DO, 6) \
    FEELBENCH_TEN(DO, 7)
#define FEELBENCH_ADDRESS(n) &&op_##n,
#define FEELBENCH_PERFORM(n) op_##n: \
    if (!perform<kRule>(std::min(Op{n}, Op::end), at, slots, actions, state)) return at; \
    asm("" : : "i"(n)); \
    goto* kPlaces[static_cast<std::size_t>((++at)->op)];
  static const void* const kPlaces[] = {FEELBENCH_EACH_OP(FEELBENCH_ADDRESS)};
  static_assert(std::size(kPlaces) > static_cast<std::size_t>(Op::end));
  goto* kPlaces[static_cast<std::size_t>(at->op)];
  FEELBENCH_EACH_OP(FEELBENCH_PERFORM)
  // clang-format on
#else
  while (perform<kRule>(at->op, at, slots, actions, state)) ++at;
  return at;
#endif
}

}  // namespace

double fold(Op op, double a, double b, double c) {
  std::array<double, 3> slots{a, b, c};
  const std::array<Instruction, 2> code{{{op, 0, 0, 1, 2}, {Op::end, 0, 0, 0, 0}}};
  interpret<NotFinite::is_null>(code.data(), slots.data(), nullptr, nullptr);
  return slots[0];
}

void Program::execute(State& state) const {
  const Instruction* failed =
      interpret<NotFinite::fails>(code.data(), state.slots.data(), actions.data(), &state);
  if (failed != nullptr) fail_at_instruction(*this, failed);
}

void Program::run_from(State& state, std::size_t first, bool engine_numbers) const {
  if (empty()) return;
  double* slots = state.slots.data();
  const Instruction* failed =
      engine_numbers ? interpret<NotFinite::passes>(&code[first], slots, actions.data(), &state)
                     : interpret<NotFinite::fails>(&code[first], slots, actions.data(), &state);
  if (failed != nullptr) fail_at_instruction(*this, failed);
}

void Program::run_with_nulls(State& state) const {
  if (!empty())
    interpret<NotFinite::is_null>(code.data(), state.slots.data(), actions.data(), &state);
}

}  // namespace feelbench::script
