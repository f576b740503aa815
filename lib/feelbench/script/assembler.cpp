#include "feelbench/script/assembler.hpp"

#include <algorithm>
#include <numbers>

#include "feelbench/base/limits.hpp"

namespace feelbench::script {
namespace {

/// The operation that does the same in 32 bits; itself if it needs no rounding; else nothing.
std::optional<Op> in_single(Op op) {
  constexpr std::array kExact{Op::negate, Op::abs,   Op::sign,  Op::floor,       Op::ceil,
                              Op::round,  Op::trunc, Op::equal, Op::copy_single, Op::not_equal};
  if (std::ranges::count(kExact, op) > 0) return op;
  if (op == Op::add) return Op::add_single;
  if (op == Op::subtract) return Op::subtract_single;
  if (op == Op::multiply) return Op::multiply_single;
  return op == Op::divide ? std::optional(Op::divide_single) : std::nullopt;
}

}  // namespace

void Assembler::begin_line(const SourceText& line) {
  const bool same = !program_.lines.empty() && this->line().place.line == line.place.line &&
                    this->line().place.column == line.place.column &&
                    this->line().text == line.text;
  if (!same) program_.lines.push_back(line);
  temporaries_used_ = 0;
}

void Assembler::append(Instruction instruction) {
  if (program_.code.size() >= limits::kScriptInstructions) {
    fail(line().place, "the script is past the limit of {} operations",
         limits::kScriptInstructions);
  }
  program_.code.push_back(instruction);
  program_.line_of.push_back(static_cast<std::uint32_t>(program_.lines.size() - 1));
}

std::optional<double> Assembler::constant(Slot slot) const {
  if (!layout_.is_constant(slot)) return std::nullopt;
  return layout_.initial()[slot];
}

Slot Assembler::temporary() {
  if (temporaries_used_ == temporaries_.size()) temporaries_.push_back(layout_.scratch());
  return temporaries_[temporaries_used_++];
}

Instruction* Assembler::producer_of(Slot slot) {
  if (program_.code.size() <= last_landing_ || temporaries_used_ == 0) return nullptr;
  Instruction& last = program_.code.back();
  const bool computes = last.op < Op::jump && last.to == slot;
  return computes && slot == temporaries_[temporaries_used_ - 1] ? &last : nullptr;
}

Slot Assembler::compute(Op op, Slot a, Slot b, Slot c) {
  return engine_numbers_ ? compute_in_radians(op, a, b, c) : fold_or_append(op, a, b, c);
}

Slot Assembler::compute_in_radians(Op op, Slot a, Slot b, Slot c) {
  const bool turns = op == Op::rotate_toward || op == Op::wrap_angle;
  const auto scaled = [&](Op by, Slot angle) {
    return fold_or_append(by, angle, layout_.constant(180 / std::numbers::pi), zero_);
  };
  if (turns || op == Op::sin || op == Op::cos || op == Op::tan) {
    for (Slot* angle : {&a, &b, &c}) *angle = scaled(Op::multiply, *angle);
  }
  const Slot result = fold_or_append(op, a, b, c);
  return turns || op == Op::acos || op == Op::atan2 ? scaled(Op::divide, result) : result;
}

Slot Assembler::fold_or_append(Op op, Slot a, Slot b, Slot c) {
  const auto x = constant(a);
  const auto y = constant(b);
  const auto z = constant(c);
  if (x && y && z) {
    // A result that is not finite is left for the run to report, should it get there.
    if (const double value = fold(op, *x, *y, *z); std::isfinite(value))
      return layout_.constant(value);
  }
  const Slot to = temporary();
  append({op, to, a, b, c});
  return to;
}

Value Assembler::each(Op op, std::initializer_list<Value> operands) {
  Value result;
  for (const Value& operand : operands) result.size = std::max(result.size, operand.size);
  const bool narrows = engine_numbers_ && result.size > 1;
  const std::optional<Op> narrow = narrows ? in_single(op) : op;
  for (int i = 0; i < result.size; ++i) {
    std::array<Slot, 3> slots{zero_, zero_, zero_};
    std::transform(operands.begin(), operands.end(), slots.begin(),
                   [&](const Value& operand) { return operand.slots[operand.size == 1 ? 0 : i]; });
    result.slots[i] = compute(narrow.value_or(op), slots[0], slots[1], slots[2]);
  }
  return narrow ? result : as_vector_part(result);
}

Value Assembler::as_vector_part(const Value& value) {
  return engine_numbers_ ? each(Op::copy_single, {value}) : value;
}

Slot Assembler::length(const Value& value) {
  if (value.size == 1) return compute(Op::abs, value.slots[0]);
  return compute(Op::length, value.slots[0], value.slots[1],
                 value.size == 3 ? value.slots[2] : zero_);
}

Instruction* Assembler::producer_for(Slot to, Slot from) {
  const auto in_use = std::span(temporaries_).first(temporaries_used_);
  if (std::ranges::count(in_use, from) == 0) return nullptr;
  for (std::size_t index = program_.code.size(); index > last_landing_; --index) {
    Instruction& earlier = program_.code[index - 1];
    if (earlier.op >= Op::jump) return nullptr;
    if (earlier.to == from) return &earlier;
    for (const Slot touched : {earlier.to, earlier.a, earlier.b, earlier.c}) {
      if (touched == to || touched == from) return nullptr;
    }
  }
  return nullptr;
}

void Assembler::store(Slot to, Slot from, bool last_use) {
  if (to == from) return;
  if (Instruction* producer = last_use ? producer_for(to, from) : nullptr) {
    producer->to = to;
  } else {
    append({Op::copy, to, from, zero_, zero_});
  }
}

void Assembler::host(HostAction action) {
  append({Op::host, static_cast<Slot>(program_.actions.size()), 0, 0, 0});
  program_.actions.push_back(std::move(action));
}

void Assembler::jump(Jumps& jumps) {
  jumps.push_back(program_.code.size());
  append({Op::jump, 0, 0, 0, 0});
}

void Assembler::jump_on(Slot condition, bool when, Jumps& jumps, bool last_use) {
  if (const auto known = constant(condition)) {
    if ((*known != 0) == when) jump(jumps);
    return;
  }
  Instruction* test = last_use && !when ? producer_of(condition) : nullptr;
  if (test != nullptr && (test->op == Op::less || test->op == Op::less_equal)) {
    test->op = test->op == Op::less ? Op::jump_unless_less : Op::jump_unless_less_equal;
  } else if (test != nullptr && test->op == Op::equal) {
    test->op = Op::jump_unless_equal;
  } else {
    append({when ? Op::jump_if : Op::jump_unless, 0, condition, 0, 0});
  }
  jumps.push_back(program_.code.size() - 1);
}

void Assembler::land(const Jumps& jumps) {
  for (const std::size_t jump : jumps) {
    program_.code[jump].to = static_cast<Slot>(program_.code.size() - jump - 1);
    last_landing_ = program_.code.size();
  }
}

void Assembler::repeat(std::size_t start, Slot turns) {
  append({Op::repeat, static_cast<Slot>(size() - start + 1), turns, turns, 0});
}

void Assembler::pause(Slot resume_at) {
  store(resume_at, layout_.constant(static_cast<double>(size() + 2)), false);
  append({Op::end, 0, 0, 0, 0});
  last_landing_ = size();
}

Program Assembler::finish() {
  if (!program_.empty()) append({Op::end, 0, 0, 0, 0});
  return std::move(program_);
}

}  // namespace feelbench::script
