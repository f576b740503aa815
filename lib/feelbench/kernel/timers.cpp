#include "feelbench/kernel/timers.hpp"

namespace feelbench {

void Timers::define_since(script::Scope& scope, std::string owner) {
  auto bind = [this, owner = std::move(owner)](script::Call& call) {
    const Layout::Owner owned(call.layout(), owner);
    // Compiled first, so that a `since` inside it is sampled first.
    Timer timer{call.later(0)};
    timer.ticks = call.layout().slot(-1);
    timer.seconds = call.layout().slot(kLongAgo);
    timers_.push_back(std::move(timer));
    return script::Value::number(timers_.back().seconds);
  };
  scope.define_function({"since(condition: later number) -> number"}, std::move(bind));
}

[[gnu::noinline]] void Timers::advance(State& state) const {
  const auto passed = static_cast<double>(state.moment.game_now - state.moment.game_before);
  for (const Timer& timer : timers_) {
    double& ticks = state[timer.ticks];
    if (timer.condition.holds(state)) {
      ticks = 0;
    } else if (ticks >= 0) {
      ticks += passed;
    } else {
      continue;
    }
    state[timer.seconds] = ticks / kTicksPerSecond;
  }
}

}  // namespace feelbench
