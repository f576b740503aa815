#include "feelbench/interaction/functions.hpp"

#include <algorithm>

namespace feelbench::interact {
namespace {

using script::Call;
using script::Value;

bool at_station(const State& state, const Economy& economy, const Agent& agent,
                std::size_t recipe) {
  const std::vector<std::size_t>& stations = economy.recipes()[recipe].stations;
  return stations.empty() || std::any_of(stations.begin(), stations.end(), [&](std::size_t site) {
           return economy.reach(state, agent, static_cast<Target>(site)).has_value();
         });
}

Value call_interact(Call& call, Economy& economy, const Agent& agent) {
  const Target target = call.count() == 0 ? kNearest : economy.target(call.label(0));
  call.emit([&agent, target](State& state) {
    if (!agent.is_dead(state)) state[agent.activity].request = target;
  });
  return Value::none();
}

Value call_in_range(Call& call, Economy& economy, const Agent& agent) {
  return call.emit_number([&economy, &agent, target = economy.target(call.label(0))](State& state) {
    return economy.reach(state, agent, target).has_value();
  });
}

Value call_equip(Call& call, Economy& economy, const Agent& agent) {
  const int tool = call.count() == 0 ? -1 : static_cast<int>(economy.tool(call.label(0)));
  call.emit([&agent, tool](State& state) { state[agent.activity].tool = tool; });
  return Value::none();
}

Value call_holding(Call& call, Economy& economy, const Agent& agent) {
  return call.emit_number([&economy, &agent, tool = economy.tool(call.label(0))](State& state) {
    return economy.tool_in_hand(state, agent) == tool;
  });
}

Value call_is_class(Call& call, Economy& /*economy*/, const Agent& agent) {
  const bool is = call.label(0).text == agent.definition->class_name;
  return Value::number(call.layout().constant(is ? 1 : 0));
}

Value call_consume(Call& call, Economy& economy, const Agent& agent) {
  const std::size_t item = economy.items().index(call.label(0));
  return call.emit_number([&agent, item, wanted = call.number_or(1, 1)](State& state) {
    const double count = Amount::whole_count(state[wanted]);
    if (agent.inventory.count(state, item) < count) return false;
    agent.inventory.add(state, {item, -count});
    agent.tally(state);
    return true;
  });
}

Value call_craft(Call& call, Economy& economy, const Agent& agent) {
  const std::size_t recipe = economy.recipe(call.label(0));
  return call.emit_number([&economy, &agent, recipe, wanted = call.number_or(1, 1)](State& state) {
    if (agent.is_dead(state) || !at_station(state, economy, agent, recipe)) return 0.0;
    const double queued = agent.queue.add(state, recipe, Amount::whole_count(state[wanted]),
                                          state.moment.game_before);
    agent.tally(state);
    return queued;
  });
}

Value call_can_craft(Call& call, Economy& economy, const Agent& agent) {
  return call.emit_number([&economy, &agent, recipe = economy.recipe(call.label(0))](State& state) {
    return at_station(state, economy, agent, recipe) ? agent.queue.possible(state, recipe) : 0;
  });
}

Value call_cancel_crafting(Call& call, Economy& /*economy*/, const Agent& agent) {
  call.emit([&agent](State& state) {
    agent.queue.cancel(state);
    agent.tally(state);
  });
  return Value::none();
}

}  // namespace

void define_functions(Economy& economy, const Agent& agent) {
  const auto define = [&](script::Signature signature,
                          Value (*compile)(Call&, Economy&, const Agent&)) {
    if (agent.actor.scope->find_function(signature.name()) != nullptr) return;
    agent.actor.scope->define_function(signature, [&economy, &agent, compile](Call& call) {
      return compile(call, economy, agent);
    });
  };
  define({"interact(name?: target)", "dead", "activity"}, call_interact);
  define({"in_range(name: target) -> number", "pos sites"}, call_in_range);
  define({"equip(tool?: tool)", "", "activity"}, call_equip);
  define({"holding(tool: tool) -> number", "activity inventory"}, call_holding);
  define({"is_class(name: class) -> number"}, call_is_class);
  define({"consume(item: item, count?) -> number", "inventory", "inventory"}, call_consume);
  define({"craft(recipe: recipe, count?) -> number", "pos dead inventory", "inventory queue"},
         call_craft);
  define({"can_craft(recipe: recipe) -> number", "pos inventory"}, call_can_craft);
  define({"cancel_crafting()", "queue", "inventory queue"}, call_cancel_crafting);
}

}  // namespace feelbench::interact
