#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/probe.hpp"
#include "feelbench/learning/actions.hpp"
#include "feelbench/learning/tiles.hpp"

namespace feelbench::learning {

/// A part of the observation: an expression, or tiles.
struct Sensor {
  std::string name{};
  SourceText text{};
  double low = -kInfinity;
  double high = kInfinity;
  std::optional<Tiles> tiles{};
};

/// A parameter or setting that each episode draws afresh.
struct Draw {
  std::string name;
  std::vector<double> choices{};  ///< If empty, it is uniform from `low` to `high`.
  double low = 0;
  double high = 0;
  bool whole = false;  ///< Whether it can hold no fraction.
};

/// What an agent does, sees and is paid for.
struct TaskSettings {
  void declare(Fields& fields);

  SourceText actor;
  std::vector<ActionRequest> actions;
  bool continuous = false;
  std::vector<Sensor> sensors;
  SourceText reward;
  SourceText terminated;
  std::vector<std::pair<std::string, SourceText>> info;
  std::vector<Draw> draws;
  int frame_skip = 1;
  double reaction_time = 0;
  double timing_error = 0;
  /// All that the actor has. One that only transitions name is made too late for the task to find.
  std::vector<std::string> inputs;
};

/// Joins a task to a model, and takes the agent's inputs away from the timeline.
class Task final : public System {
 public:
  Task(TaskSettings settings, std::vector<Action> actions)
      : settings_(std::move(settings)), actions_(std::move(actions)) {}

  void link(Builder& builder) override;

  /// For each action.
  [[nodiscard]] const InputChannel& input(std::size_t action) const { return *inputs_[action]; }
  [[nodiscard]] double reward(State& state) const { return rules_[0].read(state).x; }
  [[nodiscard]] bool has_ended(State& state) const { return rules_[1].read(state).x != 0; }
  void observe(State& state, float* out) const;
  void report(State& state, double* out) const;
  /// A list of {`name`, `low`, `high`}, one for each number of an observation.
  [[nodiscard]] Json describe_observation() const;
  [[nodiscard]] std::size_t observation_size() const { return size_; }

 private:
  TaskSettings settings_;
  std::vector<Action> actions_;
  std::vector<const InputChannel*> inputs_;
  std::vector<Probe> rules_;    ///< The reward, the end, and then each entry of `info`.
  std::vector<Probe> sensing_;  ///< For each sensor that is an expression.
  std::size_t size_ = 0;
};

}  // namespace feelbench::learning
