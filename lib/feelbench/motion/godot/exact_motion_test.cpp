#include "feelbench/motion/godot/exact_motion_test.hpp"

#include <algorithm>
#include <cmath>

namespace feelbench::godot {
namespace {

constexpr double kRecoveryShare = 0.4;
/// As a share of the motion: a one-way solid is judged with the body swept this far past the hit.
constexpr double kPastTheHit = 0.3;

/// Godot's search for the hit, given the `earliest` that it can be.
Bracket probe(const Figure& own, Vec3 motion, const Figure& other, double earliest) {
  const bool is_known = (!own.is_round() && !other.is_round()) ||
                        way_apart(own, motion * (earliest + 1e-9), 0, other);
  if (is_known) return probe_for(earliest);
  return probe_with([&](double fraction) {
    return fraction >= earliest && way_apart(own, motion * fraction, 0, other);
  });
}

}  // namespace

ExactMotionTest::ExactMotionTest(const GodotSettings& settings, MoveContext& context)
    : settings_(settings), context_(context), queries_(context.queries) {
  const ShapePose pose{settings.shape_width, settings.shape_height, settings.cap_height,
                       settings.shape_angle};
  first_ = figure_of(queries_.own_part(0), pose, first_room_.corners);
  if (pose.width != 0) overhang_ = length(Vec3{pose.width, pose.height, 0}) / 2;
}

/// Godot looks for solids within bounds that lag a step behind the body.
bool ExactMotionTest::notices(const Figure& own, Vec3 motion, const Figure& other) const {
  if (settings_.noticed_width == 1 && settings_.noticed_height == 1) return true;
  const Vec3 size = bounds_around(own).size();
  const Vec3 half{size.x * settings_.noticed_width / 2, size.y * settings_.noticed_height / 2, 0};
  const Box seen = area_swept(own.origin, motion).grown(half).grown(settings_.safe_margin);
  const Box before = seen.moved({settings_.trail_x, settings_.trail_y, 0});
  return seen.joined(before).meets(bounds_around(other));
}

template <class Visit>
void ExactMotionTest::each_pair(Vec3 feet, Vec3 motion, const Visit& visit) {
  const Box area = area_swept(feet, motion).grown(settings_.safe_margin + overhang_);
  const std::span<const ShapeId> passed(passed_.data(), passed_count_);
  // Godot meets moving solids last, and the last push counts most.
  for (const bool moving : {false, true}) {
    if (moving && !queries_.any_moves()) return;
    queries_.each(area, [&](const Obstacle& obstacle) {
      const ShapeId id = obstacle.shape;
      if (obstacle.moves != moving) return;
      if (obstacle.one_way && std::ranges::find(passed, id) != passed.end()) return;
      Figure own =
          own_part_of(id) == 0 ? first_ : figure_of(queries_.own_part(id), {}, own_room_.corners);
      own.origin += feet;
      const Figure other = figure_of(queries_, id, other_room_.corners);
      if (notices(own, motion, other)) visit(obstacle, own, other);
    });
  }
}

bool ExactMotionTest::test(Vec3 feet, Vec3 motion, int /*most_points*/, bool straightens) {
  const double margin = settings_.safe_margin;
  const double span = length(motion);
  Vec3 freed = feet;
  const bool recovered = recover(freed);
  Bracket found = cast(freed, motion);
  deepest_ = {};
  if (recovered || found.safe < 1)
    find_deepest(freed + motion * found.unsafe, std::min(span, margin * kRestingDepth));
  if (!deepest_.found()) found = {};
  stopped_ = found.safe < 1;
  finish(motion, freed - feet, found);
  if (straightens) straighten(motion, span, margin, found, deepest_.depth, kInfinity);
  return deepest_.found();
}

bool ExactMotionTest::recover(Vec3& feet) {
  const double margin = settings_.safe_margin;
  const double resting = margin * kRestingDepth;
  bool recovered = false;
  for (int round = 0; round < kRecoveryRounds; ++round) {
    Vec3 moved;
    passed_count_ = 0;
    each_pair(feet, {}, [&](const Obstacle& obstacle, const Figure& own, const Figure& other) {
      const Pushes pushes = pushes_between(own, margin, other);
      bool holds = false;
      for (const Vec3 push : std::span(pushes.all).first(pushes.count)) {
        if (!holds_up(obstacle, push)) continue;
        holds = recovered = true;
        const Vec3 normal = normalize(push);
        const double lacking = dot(normal, push - moved) - resting;
        if (lacking > kEpsilon) moved += normal * (lacking * kRecoveryShare);
      }
      if (pushes.count > 0 && !holds && passed_count_ < kMostPassed)
        passed_.at(passed_count_++) = obstacle.shape;
    });
    if (moved == Vec3{}) break;
    feet += moved;
  }
  return recovered;
}

Bracket ExactMotionTest::cast(Vec3 feet, Vec3 motion) {
  Bracket best;
  stopper_ = kNoShape;
  each_pair(feet, motion, [&](const Obstacle& obstacle, const Figure& own, const Figure& other) {
    const double earliest = earliest_meeting(own, motion, other);
    const bool is_sharp = !own.is_round() && !other.is_round();
    if (earliest > best.unsafe || !(is_sharp || way_apart(own, motion, 0, other))) return;
    Bracket found{0, 0};
    if (earliest == 0 && way_apart(own, {}, 0, other)) {
      if (obstacle.one_way && motion.y > 0) return;
    } else {
      found = probe(own, motion, other, earliest);
      const auto holds = [&] {
        const auto way = way_apart(own, motion * (found.unsafe + kPastTheHit), 0, other);
        return way && way->y >= kEpsilon;
      };
      if (found.safe >= best.safe || (obstacle.one_way && !holds())) return;
    }
    best = found;
    stopper_ = obstacle.shape;
  });
  return best;
}

void ExactMotionTest::find_deepest(Vec3 feet, double least_depth) {
  each_pair(feet, {}, [&](const Obstacle& obstacle, const Figure& own, const Figure& other) {
    if (stopper_ != kNoShape && own_part_of(stopper_) != own_part_of(obstacle.shape)) return;
    const Pushes pushes = pushes_between(own, settings_.safe_margin, other);
    for (const Vec3 push : std::span(pushes.all).first(pushes.count)) {
      const double depth = length(push);
      if (depth >= least_depth && depth > deepest_.depth && holds_up(obstacle, push))
        deepest_ = {{push / depth, obstacle.shape}, depth, 1};
    }
  });
}

bool ExactMotionTest::holds_up(const Obstacle& obstacle, Vec3 push) const {
  if (!obstacle.one_way) return true;
  const double rise = obstacle.moves ? std::max(0.0, context_.shift_of(obstacle.shape).y) : 0;
  const double depth = length(push);
  return depth <= std::max(settings_.one_way_margin, settings_.safe_margin) + rise &&
         push.y >= kEpsilon * depth;
}

}  // namespace feelbench::godot
