#include "feelbench/reach/shortfall.hpp"

#include <algorithm>

#include "feelbench/motion/collider.hpp"

namespace feelbench::reach {

GoalGauge::GoalGauge(const Subject& subject) : subject_(subject) {
  find_regions(subject.goal->whole);
}

void GoalGauge::find_regions(const GoalPart& part) {
  for (const GoalPart& inner : part.parts) find_regions(inner);
  if (part.kind != GoalPart::Kind::region || regions_.contains(part.region)) return;
  const World& world = *subject_.model().world;
  const Tags tag = world.find_tag(part.region);
  std::vector<Target>& targets = regions_[part.region];
  for (const ShapeSet* shapes : {&world.solids(), &world.triggers()}) {
    for (ShapeId id = 0; id < shapes->size(); ++id) {
      const bool named =
          shapes == &world.triggers() && world.trigger_names()[world.name_of(id)] == part.region;
      if (named || ((*shapes)[id].tags & tag) != 0) targets.push_back({shapes, id});
    }
  }
}

double GoalGauge::distance_to(const std::string& region, const State& state) const {
  const Actor& actor = *subject_.actor;
  const Box body = subject_.collider->bounds(state, state.get(actor.body.pos));
  double nearest = kInfinity;
  for (const auto& [shapes, id] : regions_.at(region)) {
    const Box box = (*shapes)[id].bounds.moved(shapes->offset(id, state.moment.now));
    const Vec3 apart = highest_parts(box.min - body.max, body.min - box.max);
    nearest = std::min(nearest, length(highest_parts(apart, {})));
  }
  return nearest;
}

Shortfall GoalGauge::measure(const GoalPart& part, State& state) const {
  using Kind = GoalPart::Kind;
  if (part.kind == Kind::all || part.kind == Kind::any) {
    Shortfall total = measure(part.parts[0], state);
    for (const GoalPart& inner : std::span(part.parts).subspan(1)) {
      const Shortfall next = measure(inner, state);
      total = part.kind == Kind::any ? std::min(total, next)
                                     : Shortfall{total.unmet + next.unmet, total.gap + next.gap};
    }
    return total;
  }
  // A part may be undefined where the whole would not have come to it.
  const auto value = [&](const script::Expression& expression) {
    expression.program.run_with_nulls(state);
    return state[expression.result];
  };
  if (std::abs(value(part.holds)) > 0) return {};
  const double gap = part.kind == Kind::gap      ? value(part.gap)
                     : part.kind == Kind::region ? distance_to(part.region, state)
                                                 : 0;
  if (!std::isfinite(gap) || part.kind == Kind::flag) return {.unmet = 1};
  return {.gap = std::max(gap, 0.0)};
}

}  // namespace feelbench::reach
