#include "feelbench/motion/godot/motion_test.hpp"

#include <algorithm>

#include "feelbench/motion/godot/coarse_cast.hpp"
#include "feelbench/motion/godot/jolt.hpp"

namespace feelbench::godot {
namespace {

constexpr int kMostRecoveryPoints = 32;
/// As a share of the motion.
constexpr double kOneWayOvershoot = 0.3;

constexpr int zeros_in(Vec3 v) {
  return (v.x == 0 ? 1 : 0) + (v.y == 0 ? 1 : 0) + (v.z == 0 ? 1 : 0);
}

}  // namespace

template <GodotSettings::Engine kEngine>
bool MotionTest<kEngine>::test(Vec3 feet, Vec3 motion, int most_points, bool straightens) {
  const double margin = settings_.safe_margin;
  Vec3 freed = feet;
  const bool recovered = recover(freed);
  const double span = length(motion);
  const Bracket found = kJolt ? find_on_jolt(freed, motion, span, recovered)
                              : find_on_godot_physics(freed, motion, span, recovered);
  if (count_ > 1) keep_deepest(most_points);
  finish(motion, freed - feet, found);
  if (straightens) {
    straighten(motion, span, margin, found, count_ > 0 ? contacts()[0].depth : 0,
               kCoarse ? kInfinity : kMostDropped);
  }
  return count_ > 0;
}

template <GodotSettings::Engine kEngine>
[[gnu::always_inline]] inline Bracket MotionTest<kEngine>::find_on_godot_physics(Vec3 feet,
                                                                                 Vec3 motion,
                                                                                 double span,
                                                                                 bool recovered) {
  const double margin = settings_.safe_margin;
  Hit hit = cast(feet, motion);
  Bracket found;
  if (kCoarse && hit.found() && !queries_.obstacle(hit.shape).one_way) {
    found = coarse_cast(queries_, feet, motion);
    if (found.safe == 1) hit = {};
  } else if (hit.inside) {
    found = {0, 0};
  } else if (hit.found()) {
    found =
        bracket_hit(probe_for(hit.fraction), hit.fraction, span, queries_.body().girth(), margin);
  }
  count_ = 0;
  stopped_ = hit.found();
  if (recovered || hit.found()) {
    collect(feet + motion * found.unsafe, std::min(span, margin * kRestingDepth), &feet);
    // Godot would go on through a solid in which it found no contact.
    if (count_ == 0 && hit.found()) add({{hit.normal, hit.shape}, margin, 1});
  }
  return found;
}

/// Jolt reports only what the motion goes into, and where that is nothing it lets the body go on.
template <GodotSettings::Engine kEngine>
Bracket MotionTest<kEngine>::find_on_jolt(Vec3 feet, Vec3 motion, double span, bool recovered) {
  const double margin = settings_.safe_margin;
  const auto is_left_behind = [&](const Contact& contact) {
    return span > 0 && dot(motion, contact.normal) >= -kEpsilon * span;
  };
  const auto stop_at = [&](const Hit& hit) {
    Bracket found;
    if (hit.found()) {
      found = bracket_hit(jolt::probe_for(hit.fraction, span / settings_.metre), hit.fraction, span,
                          queries_.body().girth(), margin);
    }
    count_ = 0;
    if (recovered || found.unsafe < 1) collect(feet + motion * found.unsafe, 0, &feet);
    const auto* end = std::remove_if(room_.contacts, room_.contacts + count_, is_left_behind);
    count_ = static_cast<std::size_t>(end - room_.contacts);
    return found;
  };
  Hit hit = cast(feet, motion);
  Bracket found = stop_at(hit);
  if (count_ == 0 && hit.inside) {
    // On its way out of one solid, Jolt would let the body pass through all others.
    hit = cast(feet, motion, false);
    found = stop_at(hit);
  }
  if (count_ == 0 && found.unsafe < 1) add({{hit.normal, hit.shape}, margin, 1});
  stopped_ = hit.found() && count_ > 0;
  return count_ > 0 ? found : Bracket{};
}

template <GodotSettings::Engine kEngine>
inline Gap MotionTest<kEngine>::gap_to(const Obstacle& obstacle, Vec3 feet, double enough) const {
  if (kJolt && !is_paired(obstacle.shape))
    return settings_.rounding->gap(queries_, obstacle, feet, enough);
  return queries_.gap(obstacle, feet, enough);
}

template <GodotSettings::Engine kEngine>
inline Hit MotionTest<kEngine>::sweep_to(const Obstacle& obstacle, Vec3 feet, Vec3 motion) const {
  if (kJolt && !is_paired(obstacle.shape))
    return settings_.rounding->sweep(queries_, obstacle, feet, motion);
  return queries_.sweep(obstacle, feet, motion, 1);
}

template <GodotSettings::Engine kEngine>
inline bool MotionTest<kEngine>::recover(Vec3& feet) {
  const double margin = settings_.safe_margin;
  // This also takes in what a push could bring within the margin.
  collect(feet, -margin, nullptr);
  if (count_ == 0) return false;
  const MarginContact* deepest = room_.contacts;
  for (const MarginContact& contact : contacts().subspan(1)) {
    if (contact.depth > deepest->depth) deepest = &contact;
  }
  if (deepest->depth <= 0) return false;
  const bool deep = deepest->depth > (kCoarse ? 0.25 * queries_.body().girth() : 2 * margin);
  if (count_ == 1 && !deep && !kJolt) {
    // A push along the only normal leaves that normal as it is, so one look serves every round.
    const double lacking = deepest->depth - margin * kRestingDepth;
    feet += deepest->normal * recovery_push(lacking, kRecoveryRounds * deepest->points);
  } else if (!deep || !escape(feet, *deepest)) {
    recover_in_rounds(feet);
  }
  return true;
}

template <GodotSettings::Engine kEngine>
void MotionTest<kEngine>::recover_in_rounds(Vec3& feet) {
  const double margin = settings_.safe_margin;
  for (int round = 0; round < kRecoveryRounds; ++round) {
    if (round > 0) collect(feet, 0, nullptr);
    Vec3 push;
    bool crushed = false;
    for (const MarginContact& contact : contacts()) {
      crushed |= contact.depth > margin && queries_.moves(contact.shape);
      const double resting = kJolt ? 0 : margin * kRestingDepth;
      const double lacking = contact.depth - resting - dot(contact.normal, push);
      if (contact.depth > 0) push += contact.normal * recovery_push(lacking, contact.points);
    }
    if (push == Vec3{}) break;
    // Godot would let a moving solid press the body through a fixed one.
    if (crushed) {
      glide(queries_, feet, push, 0);
    } else {
      feet += push;
    }
  }
}

/// Where the shortest way out of one solid leads into another, Godot leaves the body stuck.
template <GodotSettings::Engine kEngine>
bool MotionTest<kEngine>::escape(Vec3& feet, const MarginContact& deepest) {
  const double margin = settings_.safe_margin;
  const double sunk = deepest.depth - margin;
  // The way out is found among sharp edges, which a rounded body may overlap.
  if (kJolt && sunk < 0.25 * queries_.body().girth()) return false;
  if (!queries_.nearest(feet + deepest.normal * sunk, -0.5 * sunk)) return false;
  const auto out = queries_.way_out(feet);
  if (out) feet += *out + normalize(*out) * (0.5 * margin);
  return out.has_value();
}

template <GodotSettings::Engine kEngine>
[[gnu::flatten]] Hit MotionTest<kEngine>::cast(Vec3 feet, Vec3 motion, bool overlaps_count) {
  Hit first;
  queries_.each(area_swept(feet, motion), [&](const Obstacle& obstacle) {
    const Hit hit = sweep_to(obstacle, feet, motion);
    if (!(hit.fraction < first.fraction) || (kJolt && hit.inside && !overlaps_count)) return;
    if (obstacle.one_way) {
      // In 2D, a body on its way up is still stopped by a top edge or corner that it runs into.
      const bool passes = motion.y > 0 && (hit.inside || queries_.shapes().dims() != 2);
      if (hit.normal.y < kEpsilon || passes) return;
      if (hit.inside && !holds_up(obstacle, gap_to(obstacle, feet, 0))) return;
      if (!hit.inside && slips_past(obstacle, feet, motion, hit)) return;
    }
    first = hit;
  });
  return first;
}

/// Godot 2D judges a one-way solid by the shortest way out of it for a body that is swept a little
/// past the hit. Near an end of the solid that way is not up, and the body goes on.
template <GodotSettings::Engine kEngine>
bool MotionTest<kEngine>::slips_past(const Obstacle& one_way, Vec3 feet, Vec3 motion,
                                     const Hit& hit) const {
  if (queries_.shapes().dims() != 2) return false;
  const double span = length(motion);
  const double beyond = std::min(kOneWayOvershoot * span, most_overshoot(queries_.body()));
  const Vec3 along = motion / span;
  const Vec3 end = feet + motion * hit.fraction + along * beyond;
  const Vec3 across{along.y, -along.x, 0};
  const Vec3 from_end = queries_.gap(one_way, end, kInfinity).normal;
  double shortest = kInfinity;
  bool leads_up = true;
  for (const Vec3 way : {kUp, from_end, across, -across, {1, 0, 0}, {-1, 0, 0}}) {
    const double depth =
        queries_.reach_along(one_way, way) - std::min(dot(way, feet), dot(way, end));
    if (depth >= shortest) continue;
    shortest = depth;
    leads_up = way.y >= kEpsilon;
  }
  return !leads_up;
}

/// A one-way solid that the body was passing through at `came_from` is left out.
template <GodotSettings::Engine kEngine>
[[gnu::flatten]] void MotionTest<kEngine>::collect(Vec3 feet, double least_depth,
                                                   const Vec3* came_from) {
  const double margin = settings_.safe_margin;
  count_ = 0;
  const double reach = margin - std::min(least_depth, 0.0);
  queries_.each(area_around(feet, reach), [&](const Obstacle& obstacle) {
    const Gap gap = gap_to(obstacle, feet, reach);
    const double depth = margin - gap.size;
    if (depth <= least_depth) return;
    if (obstacle.one_way) {
      if (!holds_up(obstacle, gap)) return;
      const Gap before = came_from != nullptr ? gap_to(obstacle, *came_from, margin) : gap;
      if (before.size < margin && !holds_up(obstacle, before)) return;
    }
    // Jolt recovers from each solid once, however many points touch.
    const int points = kJolt && came_from == nullptr ? 1 : points_of(obstacle, gap);
    add({{gap.normal, obstacle.shape}, depth, points});
  });
  if (count_ > 1) drop_seams();
}

/// Tiles that make one surface make one contact.
template <GodotSettings::Engine kEngine>
inline void MotionTest<kEngine>::add(const MarginContact& contact) {
  MarginContact* shallowest = room_.contacts;
  for (MarginContact& known : std::span(room_.contacts, count_)) {
    if (known.depth == contact.depth && known.normal == contact.normal) {
      known.points = std::min(known.points + contact.points, kMostRecoveryPoints);
      return;
    }
    if (known.depth < shallowest->depth) shallowest = &known;
  }
  if (count_ < kMostContacts) {
    room_.contacts[count_++] = contact;
  } else if (contact.depth > shallowest->depth) {
    *shallowest = contact;
  }
}

/// A solid that lies wholly behind the plane of a deeper contact is only the next tile. Godot
/// sometimes catches on its edge.
template <GodotSettings::Engine kEngine>
void MotionTest<kEngine>::drop_seams() {
  const auto hides = [&](const MarginContact& front, const MarginContact& back) {
    if (front.depth <= back.depth || front.normal == back.normal) return false;
    if (own_part_of(front.shape) != own_part_of(back.shape)) return false;
    return overhang(back.shape, front) <= settings_.safe_margin * 1e-3;
  };
  for (std::size_t back = 0; back < count_;) {
    bool hidden = false;
    for (const MarginContact& front : contacts())
      hidden = hidden || hides(front, room_.contacts[back]);
    if (hidden) {
      room_.contacts[back] = room_.contacts[--count_];
    } else {
      ++back;
    }
  }
}

/// How far a shape reaches past the plane of a contact with another.
template <GodotSettings::Engine kEngine>
inline double MotionTest<kEngine>::overhang(ShapeId shape, const Contact& front) const {
  const ShapeSet& shapes = queries_.shapes();
  const auto is_fixed_box = [&](ShapeId id) {
    return !is_paired(id) && shapes[id].hull < 0 && !shapes.moves(id);
  };
  if (is_fixed_box(shape) && is_fixed_box(front.shape)) {
    return dot(front.normal, corner_towards(shapes[shape].bounds, front.normal) -
                                 corner_towards(shapes[front.shape].bounds, front.normal));
  }
  return queries_.reach_along(queries_.obstacle(shape), front.normal) -
         queries_.reach_along(queries_.obstacle(front.shape), front.normal);
}

template <GodotSettings::Engine kEngine>
void MotionTest<kEngine>::keep_deepest(int most_points) {
  std::sort(room_.contacts, room_.contacts + count_,
            [](const MarginContact& a, const MarginContact& b) {
              return a.depth != b.depth ? a.depth > b.depth : a.shape < b.shape;
            });
  std::size_t kept = 0;
  while (kept < count_ && most_points > 0) most_points -= room_.contacts[kept++].points;
  count_ = kept;
  if (kJolt) return;
  // Godot meets moving solids last, and each of their points but the first overwrites a shallower
  // one. So a wall that pushes a capsule hides the floor, and does not become its platform.
  const MarginContact* found = room_.contacts;
  if (count_ == 2 && found[1].points < found[0].points && queries_.moves(found[0].shape) &&
      !queries_.moves(found[1].shape)) {
    count_ = 1;
  }
}

template <GodotSettings::Engine kEngine>
bool MotionTest<kEngine>::holds_up(const Obstacle& one_way, const Gap& gap) const {
  double deepest = std::max(settings_.one_way_margin, settings_.safe_margin);
  if (one_way.moves) {
    // Godot allows only for a rise, and so drops a body through a slope that comes at it sideways.
    const Vec3 shift = context_.shift_of(one_way.shape);
    deepest += std::max({0.0, shift.y, dot(shift, gap.normal)});
  }
  return gap.normal.y >= kEpsilon && settings_.safe_margin - gap.size <= deepest;
}

/// Faces meet in 4 points and edges in 2. In 2D everything has one dimension fewer.
template <GodotSettings::Engine kEngine>
inline int MotionTest<kEngine>::points_of(const Obstacle& obstacle, const Gap& gap) const {
  const int square = zeros_in(gap.normal) - (3 - queries_.shapes().dims());
  const double radius = is_paired(obstacle.shape) ? queries_.own_part(obstacle.shape).shape.radius
                                                  : queries_.body().radius;
  const int body_span = radius == 0 ? square : gap.normal.y == 0 ? 1 : 0;
  return 1 << std::min(body_span, obstacle.hull < 0 ? square : gap.span);
}

template class MotionTest<GodotSettings::Engine::godot_physics>;
template class MotionTest<GodotSettings::Engine::jolt>;
template class MotionTest<GodotSettings::Engine::exact_3d>;

}  // namespace feelbench::godot
