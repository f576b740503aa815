#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/script/resolver.hpp"

namespace feelbench::script {

class LineParser;

/// "number", "vec2" or "vec3".
std::string_view type_word(int size);

/// One `def`. It is compiled once, and its arguments and locals have fixed slots. A call that finds
/// it running sets those aside until it returns.
class ScriptFunction {
 public:
  /// `header` stands after the name. `reentries` counts the calls of running functions.
  ScriptFunction(std::string name, LineParser& header, std::span<const SourceText> body,
                 Layout& layout, Slot reentries);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// For its `Signature`.
  [[nodiscard]] std::string forms() const;
  [[nodiscard]] bool waits() const { return resume_at_ != 0; }
  /// Holds 0 unless it is waiting.
  [[nodiscard]] Slot resume_at() const { return resume_at_; }

  void compile(const Scope& scope);
  Value bind(Call& call) const;
  /// Goes on from where it waits, unless it began to in this very step.
  void resume(State& state) const;

 private:
  /// Slots to copy, each with its destination.
  using Copies = std::vector<std::pair<Slot, Slot>>;

  void call(State& state, const Copies& in, const Copies& out) const;
  void call_again(State& state, const Copies& in, const Copies& out) const;
  void run(State& state, std::size_t first) const;

  std::string name_;
  SourceText header_;
  std::vector<Local> arguments_;
  std::vector<Local> results_;
  bool gives_record_ = false;
  std::vector<Statement> body_;
  Program program_;
  bool engine_numbers_ = false;
  std::vector<Slot> frame_;  ///< Its arguments, locals and temporaries.
  Slot running_;
  Slot reentries_;
  Slot resume_at_ = 0;
  Slot paused_in_ = 0;   ///< The step in which it last paused.
  Slot kept_frame_ = 0;  ///< The first of the slots that hold `frame_` while it waits.
};

}  // namespace feelbench::script
