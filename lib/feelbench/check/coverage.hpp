#pragma once

#include <map>
#include <string>
#include <vector>

#include "feelbench/measures/run.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench {

class Machine;

/// Which states have been entered and which transitions taken, over any number of runs. Actors
/// whose machines are written in the same place count together.
class Coverage {
 public:
  /// Adds a run, given its last state.
  void add(const Model& model, const State& last);

  [[nodiscard]] bool empty() const { return machines_.empty(); }
  /// A line for each machine, followed by what was missed.
  [[nodiscard]] std::string to_text() const;
  /// [{machine, states, transitions}], where the last two are {total, covered, missed}.
  [[nodiscard]] Json to_json() const;

 private:
  struct Item {
    std::string name;
    bool covered = false;
  };
  struct Tally {
    std::string name;
    std::vector<Item> states;
    std::vector<Item> transitions;
  };

  static Json summarise(const std::vector<Item>& items);
  void add(const Machine& machine, const State& last);

  /// By place and structure, since `extends` can make several machines from one.
  std::map<std::string, Tally> machines_;
};

/// Adds its run to a `Coverage` when the last row comes.
class CoverageObserver final : public Observer {
 public:
  CoverageObserver(Coverage& coverage, const Model& model) : coverage_(coverage), model_(model) {}
  void observe(const State& state) override;

 private:
  Coverage& coverage_;
  const Model& model_;
};

}  // namespace feelbench
