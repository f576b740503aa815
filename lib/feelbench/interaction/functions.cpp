#include "feelbench/interaction/functions.hpp"

#include <algorithm>

namespace feelbench::interact {
namespace {

using script::Call;
using script::Value;

/// Compiles a call whose value is the number that `compute` gives.
template <class Compute>
Value computed(Call& call, Compute compute) {
  Value result = call.result(1);
  call.emit([slot = result.slots[0], compute](State& state) {
    const auto number = static_cast<double>(compute(state));
    state[slot] = number;
  });
  return result;
}

/// The call's second argument, or 1.
Slot count_argument(Call& call) {
  return call.count() > 1 ? call.number(1) : call.layout().constant(1);
}

bool at_station(const State& state, const Economy& economy, const Agent& agent,
                std::size_t recipe) {
  const std::vector<std::size_t>& stations = economy.recipes()[recipe].stations;
  return stations.empty() || std::any_of(stations.begin(), stations.end(), [&](std::size_t site) {
           return economy.reach(state, agent, static_cast<Target>(site)).has_value();
         });
}

Value call_interact(Call& call, Economy& economy, const Agent& agent) {
  call.expect(0, 1, "interact() or interact(name)");
  const Target target = call.count() == 0 ? kNearest : economy.target(call.name(0));
  call.emit([&agent, target](State& state) {
    if (!agent.is_dead(state)) state[agent.activity].request = target;
  });
  return Value::none();
}

Value call_in_range(Call& call, Economy& economy, const Agent& agent) {
  call.expect(1, 1, "in_range(name)");
  return computed(call, [&economy, &agent, target = economy.target(call.name(0))](State& state) {
    return economy.reach(state, agent, target).has_value();
  });
}

Value call_equip(Call& call, Economy& economy, const Agent& agent) {
  call.expect(0, 1, "equip(tool), or equip() for none");
  const int tool = call.count() == 0 ? -1 : static_cast<int>(economy.tool(call.name(0)));
  call.emit([&agent, tool](State& state) { state[agent.activity].tool = tool; });
  return Value::none();
}

Value call_holding(Call& call, Economy& economy, const Agent& agent) {
  call.expect(1, 1, "holding(tool)");
  return computed(call, [&economy, &agent, tool = economy.tool(call.name(0))](State& state) {
    return economy.tool_in_hand(state, agent) == tool;
  });
}

Value call_is_class(Call& call, Economy& /*economy*/, const Agent& agent) {
  call.expect(1, 1, "is_class(name)");
  const bool is = call.name(0).text == agent.definition->class_name;
  return Value::number(call.layout().constant(is ? 1 : 0));
}

Value call_consume(Call& call, Economy& economy, const Agent& agent) {
  call.expect(1, 2, "consume(item) or consume(item, count)");
  const std::size_t item = economy.items().index(call.name(0));
  return computed(call, [&agent, item, wanted = count_argument(call)](State& state) {
    const double count = Amount::whole_count(state[wanted]);
    if (agent.inventory.count(state, item) < count) return false;
    agent.inventory.add(state, {item, -count});
    agent.tally(state);
    return true;
  });
}

Value call_craft(Call& call, Economy& economy, const Agent& agent) {
  call.expect(1, 2, "craft(recipe) or craft(recipe, count)");
  const std::size_t recipe = economy.recipe(call.name(0));
  return computed(call, [&economy, &agent, recipe, wanted = count_argument(call)](State& state) {
    if (agent.is_dead(state) || !at_station(state, economy, agent, recipe)) return 0.0;
    const double queued = agent.queue.add(state, recipe, Amount::whole_count(state[wanted]),
                                          state.moment.game_before);
    agent.tally(state);
    return queued;
  });
}

Value call_can_craft(Call& call, Economy& economy, const Agent& agent) {
  call.expect(1, 1, "can_craft(recipe)");
  return computed(call, [&economy, &agent, recipe = economy.recipe(call.name(0))](State& state) {
    return at_station(state, economy, agent, recipe) ? agent.queue.possible(state, recipe) : 0;
  });
}

Value call_cancel_crafting(Call& call, Economy& /*economy*/, const Agent& agent) {
  call.expect(0, 0, "cancel_crafting()");
  call.emit([&agent](State& state) {
    agent.queue.cancel(state);
    agent.tally(state);
  });
  return Value::none();
}

}  // namespace

void define_functions(Economy& economy, const Agent& agent) {
  const auto define = [&](const char* name, Value (*compile)(Call&, Economy&, const Agent&)) {
    if (agent.actor.scope->find_function(name) != nullptr) return;
    agent.actor.scope->define_function(
        name, [&economy, &agent, compile](Call& call) { return compile(call, economy, agent); });
  };
  define("interact", call_interact);
  define("in_range", call_in_range);
  define("equip", call_equip);
  define("holding", call_holding);
  define("is_class", call_is_class);
  define("consume", call_consume);
  define("craft", call_craft);
  define("can_craft", call_can_craft);
  define("cancel_crafting", call_cancel_crafting);
}

}  // namespace feelbench::interact
