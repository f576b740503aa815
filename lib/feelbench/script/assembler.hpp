#pragma once

#include <initializer_list>
#include <optional>
#include <vector>

#include "feelbench/script/ops.hpp"
#include "feelbench/script/value.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench::script {

/// Builds a program's instructions, folding constants and fusing neighbours as it goes.
class Assembler {
 public:
  /// Jumps that wait for their destination.
  using Jumps = std::vector<std::size_t>;

  /// With `engine_numbers`, vectors have 32 bits and angles are radians.
  Assembler(Layout& layout, bool engine_numbers)
      : layout_(layout), zero_(layout.constant(0)), engine_numbers_(engine_numbers) {}

  /// Later instructions belong to this line, and may reuse earlier lines' temporaries.
  void begin_line(const SourceText& line);
  [[nodiscard]] const SourceText& line() const { return program_.lines.back(); }

  /// Returns the result's slot.
  Slot compute(Op op, Slot a, Slot b, Slot c);
  Slot compute(Op op, Slot a, Slot b) { return compute(op, a, b, zero_); }
  Slot compute(Op op, Slot a) { return compute(op, a, zero_, zero_); }
  /// Applies `op` to each part. A number among vectors serves for every part.
  Value each(Op op, std::initializer_list<Value> operands);
  /// Rounds to 32 bits, if the numbers are an engine's.
  Value as_vector_part(const Value& value);
  Slot length(const Value& value);
  Slot temporary();
  /// Pass `last_use` if nothing else reads `from`: its instruction then writes `to` itself.
  void store(Slot to, Slot from, bool last_use);
  void host(HostAction action);

  void jump(Jumps& jumps);
  /// Jumps if the truth of `condition` equals `when`.
  void jump_on(Slot condition, bool when, Jumps& jumps, bool last_use);
  /// Makes the jumps arrive at the next instruction.
  void land(const Jumps& jumps);
  /// Marks the next instruction as one that `repeat` goes back to.
  std::size_t loop_start() { return last_landing_ = size(); }
  void repeat(std::size_t start, Slot turns);
  /// Ends the run, with the place at which to go on in `resume_at`.
  void pause(Slot resume_at);

  [[nodiscard]] std::optional<double> constant(Slot slot) const;
  [[nodiscard]] Value number(double value) const { return Value::number(layout_.constant(value)); }
  [[nodiscard]] std::size_t size() const { return program_.code.size(); }
  [[nodiscard]] bool engine_numbers() const { return engine_numbers_; }
  Program finish();

 private:
  void append(Instruction instruction);
  Slot fold_or_append(Op op, Slot a, Slot b, Slot c);
  Slot compute_in_radians(Op op, Slot a, Slot b, Slot c);
  /// The last instruction, if it alone computes the temporary `slot`.
  Instruction* producer_of(Slot slot);
  /// The instruction that computes the temporary `from`, if it could as well write `to`.
  Instruction* producer_for(Slot to, Slot from);

  Layout& layout_;
  Slot zero_;  ///< Stands for operands that an instruction does not use.
  bool engine_numbers_;
  Program program_;
  std::vector<Slot> temporaries_;
  std::size_t temporaries_used_ = 0;
  std::size_t last_landing_ = 0;
};

}  // namespace feelbench::script
