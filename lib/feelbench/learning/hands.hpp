#pragma once

#include <algorithm>
#include <vector>

#include "feelbench/base/random.hpp"
#include "feelbench/learning/task.hpp"

namespace feelbench::learning {

/// Carries an agent's choices to the inputs as a player's hands do: late, and never quite on time.
class Hands {
 public:
  void start(std::size_t actions, std::uint64_t seed) {
    meant_.assign(actions, 0);
    last_due_.assign(actions, 0);
    waiting_.clear();
    random_ = Random(seed, "$hands");
  }

  /// Each change has an error of its own, but those of one action keep their order.
  void choose(std::size_t action, double value, Ticks now, const TaskSettings& settings) {
    if (value == meant_[action]) return;
    meant_[action] = value;
    const double error = settings.timing_error > 0 ? settings.timing_error * random_.normal() : 0;
    last_due_[action] = std::max(last_due_[action], now + to_ticks(settings.reaction_time + error));
    waiting_.push_back({last_due_[action], action, value});
  }

  /// Makes the changes that are nearer to the present row than to the next.
  void act(const Task& task, const std::vector<Action>& actions, const Clock& clock, State& state) {
    if (waiting_.empty()) return;
    const Ticks until = (state.moment.now + clock.time_of(state.moment.frame + 1)) / 2;
    for (const Change& change : waiting_) {
      if (change.due > until) continue;
      const InputChannel& input = task.input(change.action);
      Vec3 held = state.get({input.raw});
      held[actions[change.action].axis] = change.value;
      input.write(state, held);
    }
    std::erase_if(waiting_, [&](const Change& change) { return change.due <= until; });
  }

 private:
  struct Change {
    Ticks due;
    std::size_t action;
    double value;
  };

  std::vector<double> meant_;
  std::vector<Ticks> last_due_;
  std::vector<Change> waiting_;
  Random random_;
};

}  // namespace feelbench::learning
