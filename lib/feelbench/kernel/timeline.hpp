#pragma once

#include <optional>
#include <vector>

#include "feelbench/script/program.hpp"
#include "feelbench/settings/settings.hpp"

namespace feelbench {

class Builder;
class Layout;
struct Actor;
struct InputChannel;

/// An actor's `input` list: what the player does, and when.
class Timeline {
 public:
  struct Change {
    std::int64_t frame = 0;
    const InputChannel* input = nullptr;  ///< Null for a parameter.
    Vec3 value{};
    int bot = -1;      ///< The input's index in `bots_`, if it is ever an expression.
    int program = -1;  ///< In `programs_`: the input's expression, or the parameter's assignment.
  };

  void declare_change(Setting& item);
  void allocate(Builder& builder, Actor& actor);
  /// Before `compile`: puts these frames and values in the place of what the list gives an input.
  void replace(const InputChannel& input,
               const std::vector<std::pair<std::int64_t, Vec3>>& changes);
  void compile(Builder& builder, Actor& actor);
  /// After `compile`: drops every change of an input, which the caller will make itself.
  void forget(const InputChannel& input, Layout& layout);

  /// Writes the raw inputs and parameters that change in this frame, and evaluates bots.
  void read(State& state) const {
    if (state[progress_].next_change_frame < state.moment.frame) apply_changes(state);
    if (!bots_.empty()) run_bots(state);
  }
  /// Sends the `event` entries and starts the `go_to` entries that are due.
  void run_commands(State& state) const {
    if (!commands_.empty()) run_due_commands(state);
  }

  [[nodiscard]] bool has_commands() const { return !commands_.empty(); }
  /// When each entry is due, in file order.
  [[nodiscard]] const std::vector<Ticks>& entry_times() const { return entry_times_; }
  /// In the order in which they are made.
  [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }
  /// From now on `read` skips the changes of this one input, and leaves them to the caller.
  void take_over(State& state, const InputChannel& input) const;
  /// Makes a change of an input.
  void apply(const Change& change, State& state) const;
  /// Takes an input over, stops its bot, and gives it a value.
  void hold(State& state, const InputChannel& input, Vec3 value) const;

 private:
  /// A value as written: constant, or one expression for the whole or for each part.
  struct Written {
    SourceText input;
    int size = 0;
    bool is_flag = false;
    Vec3 constant{};
    std::vector<SourceText> expressions{};
  };
  struct Entry {
    std::optional<double> at{};
    std::int64_t frame = -1;
    std::vector<Written> values{};
    std::vector<std::pair<SourceText, SourceText>> parameters{};
    SourceText event{};
    SourceText go_to{};
  };

  struct Command {
    std::int64_t frame = 0;
    script::HostAction run;
  };
  struct Progress {
    std::int64_t next_change_frame = kNever;
    std::uint32_t changes_done = 0;
    std::uint32_t commands_done = 0;
    std::uint64_t taken_over = 0;  ///< That input's raw slot, which is never 0.
  };

  static Written declare_value(const SourceText& name, Setting& value);
  void compile_value(const Written& written, std::int64_t frame, Builder& builder, Actor& actor);
  void compile_parameter(const SourceText& name, const SourceText& value, std::int64_t frame,
                         Builder& builder, const Actor& actor);
  void apply_changes(State& state) const;
  void run_bots(State& state) const;
  void run_due_commands(State& state) const;

  std::vector<Entry> entries_;
  std::vector<Ticks> entry_times_;
  std::vector<Change> changes_;
  std::vector<Command> commands_;
  std::vector<script::Program> programs_;
  std::vector<const InputChannel*> bots_;
  Block<Progress> progress_;
  Block<int> playing_;  ///< For each bot, the program in force, or -1.
};

}  // namespace feelbench
