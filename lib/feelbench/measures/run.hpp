#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/base/function_ref.hpp"
#include "feelbench/settings/json.hpp"
#include "feelbench/state/state.hpp"

namespace feelbench {

class Pass;
struct Model;
struct Wanted;

/// Other input for a run: `edit` is called before each of its first `frames` steps.
struct OtherInput {
  FunctionRef<void(State&)> edit;
  std::int64_t frames = 0;
};

/// A model and its row 0. Setups that differ only in what scripts read share their model.
struct Setup {
  /// With `add_profile` done, so that it needs no more of it.
  [[nodiscard]] Setup with_profile() const;

  std::shared_ptr<const Model> model;
  State start;
  /// If the scenario names figures of a profile, plays their trials and puts them into a state.
  std::function<void(State&)> add_profile{};
  /// Set if a real game moves an actor, whose rows are then fixed. Plays the game again, and gives
  /// the scenario with those rows and its input as written; nothing if the game ends the run.
  std::function<std::optional<Setup>(const OtherInput&)> play_again{};
};

/// Sees every row of a run, from row 0.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void observe(const State& state) = 0;
  /// Whether it also sees the further passes that some measures take, so as to be able to stop
  /// them.
  [[nodiscard]] virtual bool sees_every_pass() const { return false; }
};

/// An observer that calls a function.
class RowCallback : public Observer {
 public:
  explicit RowCallback(std::function<void(const State&)> call) : call_(std::move(call)) {}
  void observe(const State& state) override { call_(state); }

 private:
  std::function<void(const State&)> call_;
};

struct MeasureResult {
  std::string name;
  double value = 0;  ///< NaN if it never happened.
  std::string unit{};
  bool built_in = false;
};

struct ExpectResult {
  std::string text;
  bool passed = false;
  std::string detail{};  ///< For a failure, the values that it compared.
};

struct RunResult {
  /// Fails, with the nearest name, if there is no such measure.
  [[nodiscard]] double measure(std::string_view name) const;
  [[nodiscard]] bool passed() const;
  /// `frames`, `measures` and `expect`, as `run --json` prints them.
  [[nodiscard]] Json to_json() const;

  std::int64_t frames = 0;
  std::vector<MeasureResult> measures;
  std::vector<ExpectResult> expect;
};

/// Runs to the clock's end. Nothing is stored but what the observers keep.
RunResult run(const Setup& setup, const std::vector<Observer*>& observers = {});
/// Likewise, but it works out and gives only what is `wanted`.
RunResult run(const Setup& setup, const std::vector<Observer*>& observers, const Wanted& wanted);

/// The results of the rows that a first pass has seen, up to `last_row`. A measure that needs them
/// again has them stepped again, with `before_step` making whatever changes the caller made.
RunResult conclude(const Setup& setup, Pass& first, State last_row,
                   const std::function<void(State&)>& before_step,
                   const std::vector<Observer*>& observers = {});

}  // namespace feelbench
