#include "feelbench/kernel/script_random.hpp"

namespace feelbench {

script::Function random_function(Block<Random> stream) {
  return [stream](script::Call& call) {
    call.expect(0, 2, "random(), random(high) or random(low, high)");
    const Slot low = call.count() == 2 ? call.number(0) : call.layout().constant(0);
    const Slot high = call.count() > 0 ? call.number(call.count() - 1) : call.layout().constant(1);
    script::Value result = call.result(1);
    call.emit([=, out = result.slots[0]](State& state) {
      state[out] = state[stream].uniform(state[low], state[high]);
    });
    return result;
  };
}

}  // namespace feelbench
