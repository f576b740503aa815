#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "feelbench/base/error.hpp"
#include "feelbench/state/state.hpp"

namespace feelbench::script {

enum class Op : std::uint8_t;
struct Script;

/// Work that a script asks of the rest of the library. It must not allocate.
using HostAction = std::function<void(State&)>;

/// Every operand is a slot; vectors are split into their parts when compiled.
struct Instruction {
  Op op;
  Slot to;  ///< The result's slot, or for a jump how many instructions to skip.
  Slot a;
  Slot b;
  Slot c;
};

/// A compiled script.
struct Program {
  [[nodiscard]] bool empty() const { return code.empty(); }

  /// Fails, naming the line, if a number stops being finite. Never allocates.
  void run(State& state) const {
    if (!empty()) execute(state);
  }
  /// For measures: NaN stands for null, and passes through arithmetic and comparisons.
  void run_with_nulls(State& state) const;
  /// As `run`, from that instruction on. With `engine_numbers`, a number need not stay finite.
  void run_from(State& state, std::size_t first, bool engine_numbers) const;

  std::vector<Instruction> code;
  std::vector<HostAction> actions;
  std::vector<SourceText> lines;
  std::vector<std::uint32_t> line_of;    ///< For each instruction, its index in `lines`.
  std::shared_ptr<const Script> source;  ///< What it was compiled from.

 private:
  void execute(State& state) const;
};

/// A compiled expression whose value is a number.
struct Expression {
  double evaluate(State& state) const {
    program.run(state);
    return state[result];
  }
  bool holds(State& state) const {
    program.run(state);
    return state.flag(result);
  }

  Program program;
  Slot result = 0;
};

}  // namespace feelbench::script
