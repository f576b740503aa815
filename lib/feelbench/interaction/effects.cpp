#include "feelbench/interaction/effects.hpp"

#include <algorithm>

namespace feelbench::interact {
namespace {

/// One use of a site, as its effects run.
struct Use {
  void run(const Effect& effect, const std::vector<Amount>& amounts) {
    const Verb verb = effect.definition->verb;
    if (verb == Verb::move && amounts.empty()) return move_everything(effect);
    if (verb == Verb::heal) {
      const double amount = amounts.front().value(state);
      return note(amount == 0 || agent.heal(state, amount), Result::healthy);
    }
    for (std::size_t i = 0; i < amounts.size(); ++i) {
      const std::size_t subject = effect.subjects[i];
      const double count = amounts[i].count(state);
      if (count == 0) {
        // A cast that catches nothing still spends the bait.
        acted = true;
      } else if (verb == Verb::add) {
        add({subject, count});
      } else if (verb == Verb::move) {
        move(effect, {subject, count});
      } else {
        craft(subject, count);
      }
    }
  }

  void add(Stack stack) {
    const double room = agent.inventory.room(state);
    stack.count = std::min(stack.count, room);
    if (site.stock) {
      stack.count = std::min(stack.count, site.stock->left(state));
      site.stock->take(state, stack.count, at);
    }
    agent.inventory.add(state, stack);
    note(stack.count > 0, room == 0 ? Result::no_room : Result::depleted);
  }

  void move(const Effect& effect, Stack wanted) {
    const Inventory& from = inventory_of(effect.from);
    const bool has_any = from.count(state, wanted.item) > 0;
    const double moved = from.transfer(state, inventory_of(effect.to), wanted);
    const double value = moved * agent.items->values[wanted.item];
    if (effect.to.is_stash) state[agent.channels.banked] += value;
    if (effect.from.is_stash) state[agent.channels.banked] -= value;
    if (has_any) return note(moved > 0, Result::no_room);
    note(false, Result::lacks_items, wanted.item);
  }

  void move_everything(const Effect& effect) {
    for (const std::size_t item : agent.items->dearest_first) {
      const double kept = effect.from.inventory == nullptr && item == tool ? 1 : 0;
      const double count = inventory_of(effect.from).count(state, item) - kept;
      if (count > 0) move(effect, {item, count});
    }
    note(false, Result::lacks_items);
  }

  void craft(std::size_t recipe, double count) {
    const std::optional<std::size_t> lacking =
        agent.inventory.lacking(state, recipes[recipe].inputs);
    note(agent.queue.add(state, recipe, count, at) > 0,
         lacking ? Result::lacks_items : Result::queue_full, lacking);
  }

  /// Records that something was done, or else why not.
  void note(bool done, Result otherwise, std::optional<std::size_t> item = {}) {
    acted = acted || done;
    if (done || refusal.result != Result::none) return;
    refusal = {.result = otherwise, .item = item ? static_cast<std::int32_t>(*item) : -1};
  }

  [[nodiscard]] const Inventory& inventory_of(const Holder& holder) const {
    return holder.inventory != nullptr ? *holder.inventory : agent.inventory;
  }

  State& state;
  const Site& site;
  const Agent& agent;
  const std::vector<Recipe>& recipes;
  std::optional<std::size_t> tool;
  Ticks at;
  bool acted = false;
  UseResult refusal{};
};

}  // namespace

UseResult apply_effects(State& state, const Site& site, const Agent& agent,
                        const Agent::Terms& terms, const std::vector<Recipe>& recipes,
                        std::optional<std::size_t> tool, Ticks at) {
  Use use{state, site, agent, recipes, tool, at};
  agent.inventory.add(state, site.cost, -1);
  for (std::size_t i = 0; i < site.effects.size(); ++i) use.run(site.effects[i], terms.amounts[i]);
  if (use.acted || use.refusal.result == Result::none) return {.result = Result::used};
  agent.inventory.add(state, site.cost, 1);
  return use.refusal;
}

}  // namespace feelbench::interact
