#include "feelbench/kernel/script_random.hpp"

namespace feelbench {

void define_random(script::Scope& scope, Block<Random> stream) {
  const auto bind = [stream](script::Call& call) {
    const Slot low = call.count() == 2 ? call.number(0) : call.layout().constant(0);
    const Slot high = call.number_or(call.count() == 2 ? 1 : 0, 1);
    return call.emit_number(
        [=](State& state) { return state[stream].uniform(state[low], state[high]); });
  };
  scope.define_function(
      {"random(high?) -> number | random(low, high) -> number", "random", "random"}, bind);
}

}  // namespace feelbench
