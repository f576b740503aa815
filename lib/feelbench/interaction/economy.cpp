#include "feelbench/interaction/economy.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/interaction/effects.hpp"

namespace feelbench::interact {
namespace {

/// A neighbouring cell must count as one cell away, however its centre was rounded.
bool within(double gap, double radius) { return gap <= radius * (1 + 1e-9); }

}  // namespace

void Economy::step(State& state) const {
  for (const Stock& stock : growing_) stock.grow(state);
  auto drop = static_cast<Target>(sites_.size());
  Target* listed = state.all(drops_).data();
  for (const Agent& agent : agents_) {
    Activity& doing = state[agent.activity];
    doing.ended = doing.tried = {};
    state[agent.channels.waiting] = 0;
    agent.live(state);
    if (doing.full_bags > 0) *listed++ = drop;
    ++drop;
  }
  *listed = kNoTarget;
  for (const Agent& agent : agents_) {
    if (!agent.is_dead(state)) act(state, agent);
  }
  for (const Agent& agent : agents_) agent.tally(state);
}

void Economy::act(State& state, const Agent& agent) const {
  Activity& doing = state[agent.activity];
  const bool was_busy = doing.in_use != kNoTarget;
  if (was_busy) continue_use(state, agent);

  Target wanted = std::exchange(doing.request, kNoTarget);
  if (wanted == kNoTarget && agent.actor.pressed && state.flag(*agent.actor.pressed)) {
    wanted = kNearest;
  }
  // Time left over from one use goes to the next, so that the pace is the same at any frame rate.
  const bool follows_on = was_busy && doing.ended.result != Result::interrupted;
  if (wanted != kNoTarget) {
    attempt(state, agent, wanted, follows_on ? doing.use_ends : state.moment.game_before);
  }

  if (agent.queue.orders(state) == 0) return;
  const bool idle = !was_busy && doing.tried.result != Result::started && agent.stands_still(state);
  state.set_flag(agent.channels.waiting,
                 idle && agent.queue.totals(state, state.moment.game_before).seconds > 0);
  // Orders that a `crafted` event adds wait for the next frame, so that this loop ends.
  for (std::size_t left = agent.queue.orders(state); left > 0; --left) {
    const std::optional<std::size_t> made = agent.queue.deliver(state);
    if (!made) break;
    agent.tell(state, agent.events.crafted[*made], state.get(agent.actor.pos));
  }
}

void Economy::continue_use(State& state, const Agent& agent) const {
  Activity& doing = state[agent.activity];
  const Target target = doing.in_use;
  if (!reach(state, agent, target)) {
    doing.ended = {Result::interrupted, target};
  } else if (doing.use_ends <= state.moment.game_now) {
    doing.ended = check(state, agent, target);
    if (doing.ended.result == Result::none) {
      doing.ended = complete(state, agent, target, doing.use_ends);
    }
  } else {
    return;
  }
  doing.in_use = kNoTarget;
  report(state, agent, doing.ended);
}

void Economy::attempt(State& state, const Agent& agent, Target target, Ticks at) const {
  Activity& doing = state[agent.activity];
  if (target == kNearest) target = nearest(state, agent);
  doing.tried = doing.in_use != kNoTarget ? UseResult{Result::busy, doing.in_use}
                                          : check(state, agent, target);
  if (doing.tried.result == Result::none) {
    const Site* site = site_of(target);
    doing.use_ends = at + (site != nullptr ? site->time : 0);
    if (doing.use_ends > state.moment.game_now) {
      doing.in_use = target;
      doing.tried = {Result::started, target};
    } else {
      doing.tried = complete(state, agent, target, doing.use_ends);
    }
    if (site != nullptr && site->definition->noise > 0 && doing.tried.result <= Result::used) {
      make_noise(state, agent, static_cast<std::size_t>(target));
    }
  }
  if (doing.tried.result != Result::started) report(state, agent, doing.tried);
}

UseResult Economy::check(State& state, const Agent& agent, Target target) const {
  if (target == kNoTarget || !reach(state, agent, target)) return {Result::out_of_range, target};
  const Site* site = site_of(target);
  if (site == nullptr) return {};
  const std::optional<std::size_t> held = tool_in_hand(state, agent);
  if (!site->tools.empty() &&
      std::find(site->tools.begin(), site->tools.end(), held) == site->tools.end()) {
    return {Result::wrong_tool, target};
  }
  const auto& condition = agent.terms[static_cast<std::size_t>(target)].condition;
  if (condition && !condition->holds(state)) return {Result::not_allowed, target};
  if (site->stock && site->stock->left(state) == 0) return {Result::depleted, target};
  if (const std::optional<std::size_t> item = agent.inventory.lacking(state, site->cost)) {
    return {Result::lacks_items, target, static_cast<std::int32_t>(*item)};
  }
  return {};
}

UseResult Economy::complete(State& state, const Agent& agent, Target target, Ticks at) const {
  if (const Site* site = site_of(target)) {
    UseResult outcome =
        apply_effects(state, *site, agent, agent.terms[static_cast<std::size_t>(target)], recipes_,
                      tool_in_hand(state, agent), at);
    outcome.target = target;
    return outcome;
  }
  const Agent& owner = dropper(target);
  const Bag* bag = owner.nearest_bag(state, state.get(agent.actor.pos));
  return {agent.loot(state, owner, *bag) ? Result::used : Result::no_room, target};
}

void Economy::report(State& state, const Agent& agent, const UseResult& outcome) const {
  const Site* site = site_of(outcome.target);
  const Vec3 pos = site != nullptr ? site->pos : state.get(agent.actor.pos);
  if (outcome.result != Result::used) {
    ++state[agent.activity].refusals;
    return agent.tell(state, agent.events.refused[static_cast<std::size_t>(outcome.result)], pos);
  }
  ++state[agent.activity].uses;
  if (site == nullptr) return agent.tell(state, agent.events.looted, pos);
  const Agent::Terms& terms = agent.terms[static_cast<std::size_t>(outcome.target)];
  for (const Event event : terms.raised) agent.tell(state, event, pos);
  agent.tell(state, terms.used, pos);
}

void Economy::make_noise(State& state, const Agent& agent, std::size_t site) const {
  for (const Agent& hearer : agents_) {
    const double gap = distance(state.get(hearer.actor.pos), sites_[site].pos);
    if (&hearer == &agent || hearer.is_dead(state) ||
        !within(gap, sites_[site].definition->noise)) {
      continue;
    }
    hearer.actor.send(state, hearer.terms[site].noise, state.get(agent.actor.pos),
                      state.get(agent.actor.vel));
  }
}

Target Economy::nearest(const State& state, const Agent& agent) const {
  Target best = kNoTarget;
  double least = kInfinity;
  const auto consider = [&](Target target) {
    const double gap = reach(state, agent, target).value_or(kInfinity);
    if (gap >= least) return;
    best = target;
    least = gap;
  };
  // Drops come first and so win a tie: one that lies on a node could never be taken otherwise.
  for (const Target* drop = state.all(drops_).data(); *drop != kNoTarget; ++drop) consider(*drop);
  for (Target site = 0; site < std::ssize(sites_); ++site) consider(site);
  return best;
}

std::optional<double> Economy::reach(const State& state, const Agent& agent, Target target) const {
  const Vec3 pos = state.get(agent.actor.pos);
  const auto gap_to = [&](Vec3 point, double range) {
    const double gap = distance(pos, point);
    return within(gap, range) ? std::optional(gap) : std::nullopt;
  };
  if (const Site* site = site_of(target)) {
    if (!agent.terms[static_cast<std::size_t>(target)].visible) return std::nullopt;
    return gap_to(site->pos, site->range);
  }
  const Agent& owner = dropper(target);
  const Bag* bag = owner.nearest_bag(state, pos);
  return bag != nullptr ? gap_to(state.get(bag->pos), owner.drop_range) : std::nullopt;
}

std::optional<std::size_t> Economy::tool_in_hand(const State& state, const Agent& agent) const {
  if (state[agent.activity].tool < 0) return std::nullopt;
  const auto held = static_cast<std::size_t>(state[agent.activity].tool);
  if (held < items_.size() && agent.inventory.count(state, held) == 0) return std::nullopt;
  return held;
}

const Site* Economy::site_of(Target target) const {
  const bool is_site = target >= 0 && target < std::ssize(sites_);
  return is_site ? &sites_[static_cast<std::size_t>(target)] : nullptr;
}

const Agent& Economy::dropper(Target target) const {
  return agents_[static_cast<std::size_t>(target) - sites_.size()];
}

void Economy::explain(const UseResult& outcome, std::string& out) const {
  if (outcome.target != kNoTarget) {
    out += target_names_[static_cast<std::size_t>(outcome.target)] + ": ";
  }
  out += kResultNames[static_cast<std::size_t>(outcome.result)];
  std::string needs = outcome.item < 0 ? "" : items_.names[static_cast<std::size_t>(outcome.item)];
  if (outcome.result == Result::wrong_tool) {
    for (const std::size_t tool : site_of(outcome.target)->tools) {
      needs += (needs.empty() ? "" : " or ") + tool_names_[tool];
    }
  }
  if (!needs.empty()) out += " (needs " + needs + ")";
}

}  // namespace feelbench::interact
