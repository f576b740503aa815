#include "feelbench/interaction/agent.hpp"

#include <algorithm>

namespace feelbench::interact {

bool Agent::stands_still(const State& state) const {
  constexpr double kLeastSpeed = 1e-3;
  // Between two fixed steps, or two whole pixels, only `vel` tells that it is on its way.
  Vec3 vel = state.get(actor.vel);
  if (state.flag(channels.grounded)) vel.y = 0;
  return length(vel) < kLeastSpeed && length(state.get(actor.motion)) < kLeastSpeed;
}

void Agent::tally(State& state) const {
  const CraftQueue::Totals queued = queue.totals(state, state.moment.game_now);
  state[channels.carried] = inventory.value(state);
  state[channels.at_risk] = state[channels.carried] + queued.value;
  state[channels.queue_length] = queued.length;
  state[channels.queue_time] = queued.seconds;
  state.set_flag(channels.busy, state[activity].in_use != kNoTarget);
}

void Agent::tell(State& state, Event event, Vec3 pos) const {
  tally(state);
  actor.send(state, event, pos, {});
}

bool Agent::heal(State& state, double amount) const {
  const double before = state[channels.health];
  state[channels.health] = std::min(before + amount, max_health);
  return state[channels.health] != before;
}

void Agent::live(State& state) const {
  if (max_health == kInfinity) return;
  double& health = state[channels.health];
  health = clamp(health, 0, max_health);
  if (!is_dead(state) && health == 0) die(state);
  if (!is_dead(state)) return;
  // Its own scripts may bring it back, on the spot, in answer to an event.
  if (health <= 0) {
    const std::optional<double>& delay = definition->respawn_after;
    if (!delay || state.moment.game_now < state[activity].died_at + to_ticks(*delay)) {
      state[actor.frozen] = std::max(state[actor.frozen], 1.0);
      return;
    }
    health = max_health;
    actor.teleport(state, respawn_pos);
  }
  state[channels.dead] = 0;
  tell(state, events.respawned, state.get(actor.pos));
}

void Agent::die(State& state) const {
  Activity& doing = state[activity];
  doing.in_use = doing.request = kNoTarget;
  doing.died_at = state.moment.game_now;
  ++doing.deaths;
  state[channels.dead] = 1;
  actor.halt(state);
  queue.cancel(state);
  if (inventory.total(state) > 0) drop_everything(state);
  tell(state, events.died, state.get(actor.pos));
}

void Agent::drop_everything(State& state) const {
  state[channels.lost] += inventory.value(state);
  // Bags shift down as far as the first empty one. With none, the oldest is picked up again.
  std::size_t free = 0;
  while (free + 1 < bags.size() && bags[free].contents.total(state) > 0) ++free;
  bags[free].contents.pour(state, inventory);
  for (; free > 0; --free) {
    bags[free - 1].contents.pour(state, bags[free].contents);
    state.set(bags[free].pos, state.get(bags[free - 1].pos));
  }
  inventory.pour(state, bags.front().contents);
  state.set(bags.front().pos, state.get(actor.pos));
  tally_bags(state);
}

void Agent::tally_bags(State& state) const {
  state[channels.drop_value] = 0;
  state[activity].full_bags = 0;
  for (auto bag = bags.rbegin(); bag != bags.rend(); ++bag) {
    if (bag->contents.total(state) == 0) continue;
    state[channels.drop_value] += bag->contents.value(state);
    state.set(channels.drop_pos, state.get(bag->pos));
    ++state[activity].full_bags;
  }
}

const Bag* Agent::nearest_bag(const State& state, Vec3 to) const {
  const Bag* nearest = nullptr;
  double least = kInfinity;
  for (const Bag& bag : bags) {
    const double gap = distance(state.get(bag.pos), to);
    if (gap >= least || bag.contents.total(state) == 0) continue;
    nearest = &bag;
    least = gap;
  }
  return nearest;
}

bool Agent::loot(State& state, const Agent& owner, const Bag& bag) const {
  double taken = 0;
  for (const std::size_t item : items->dearest_first) {
    const double count = bag.contents.transfer(state, inventory, {item, kInfinity});
    taken += count;
    if (&owner == this) state[channels.lost] -= count * items->values[item];
  }
  owner.tally_bags(state);
  return taken > 0;
}

}  // namespace feelbench::interact
