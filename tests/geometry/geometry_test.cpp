#include <gtest/gtest.h>

#include <set>

#include "feelbench/base/random.hpp"
#include "feelbench/geometry/shape_queries.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench {
namespace {

Vec3 scatter(Random& random, int dims, double reach) {
  Vec3 point;
  for (int axis = 0; axis < dims; ++axis) point[axis] = random.uniform(-reach, reach);
  return point;
}

std::vector<Vec3> cloud_at(Random& random, int dims, Vec3 centre) {
  std::vector<Vec3> points(4 + random.below(8));
  for (Vec3& point : points) point = centre + scatter(random, dims, 2);
  return points;
}

/// Bounds on the distance between a body's core and the hull of `points`, by Gilbert's descent,
/// which knows nothing of faces or edges.
std::pair<double, double> distance_bounds(const std::vector<Vec3>& points, const BodyShape& shape,
                                          Vec3 feet) {
  const auto support = [&](Vec3 towards) {
    const Vec3 nearest = *std::max_element(points.begin(), points.end(), [&](Vec3 a, Vec3 b) {
      return dot(a, towards) < dot(b, towards);
    });
    const Vec3 corner{sign(towards.x) * shape.half.x, sign(towards.y) * shape.half.y,
                      sign(towards.z) * shape.half.z};
    return nearest + corner - feet - kUp * shape.centre;
  };
  Vec3 best = support(kUp);
  double lower = 0;
  for (int step = 0; step < 2000 && length(best) - lower > 1e-4; ++step) {
    const Vec3 next = support(-best);
    lower = std::max(lower, dot(next, normalize(best)));
    if (next == best) break;
    best = lerp(best, next, clamp(dot(best, best - next) / length_squared(best - next), 0, 1));
  }
  return {lower, length(best)};
}

TEST(Geometry, GapsAndSweepsAgreeWithADescentOnTheBarePoints) {
  Random random(1, "hulls");
  int hits = 0;
  for (int trial = 0; trial < 600; ++trial) {
    const int dims = 2 + trial % 2;
    const BodyShape shape = trial % 4 < 2 ? BodyShape::capsule(0.4, 1.8)
                                          : BodyShape::box({0.8, 1.8, dims == 3 ? 0.6 : 0});
    const std::vector<Vec3> points = cloud_at(random, dims, {});
    const World world({.dims = dims, .solids = {{.outline = {.points = points}}}});
    const Obstacle obstacle = make_obstacle(world.solids()[0], 0, shape, {});
    const Vec3 feet = normalize(scatter(random, dims, 1)) * 7;
    const Vec3 motion = scatter(random, dims, 3) - feet;

    const Hit hit = sweep_against(world.solids(), obstacle, shape, feet, motion, 1);
    const double free = std::min(hit.fraction, 1.0);
    for (const double share : {0.0, 0.5, 0.8, 0.95}) {
      const Vec3 at = feet + motion * (free * share);
      const auto [lower, upper] = distance_bounds(points, shape, at);
      ASSERT_GT(upper, shape.radius) << trial;
      const double gap = gap_between(world.solids(), obstacle, shape, at, kInfinity).size;
      ASSERT_LE(gap, upper - shape.radius + 1e-9) << trial;
      // A box's gap is that along the best axis, which near a corner is less than the distance.
      ASSERT_GE(gap, shape.radius > 0 ? lower - shape.radius - 1e-9 : 0) << trial;
    }
    if (!hit.found()) continue;
    ++hits;
    ASSERT_LE(distance_bounds(points, shape, feet + motion * free).first, shape.radius + 1e-9)
        << trial;
  }
  EXPECT_GT(hits, 200);
}

World scattered_world(Random& random) {
  WorldDefinition definition;
  for (int shape = 0; shape < 400; ++shape) {
    SolidDefinition& solid = definition.solids.emplace_back();
    const Vec3 centre = scatter(random, 3, 15);
    solid.outline.box = Box{centre, centre}.grown(random.uniform());
    if (shape % 3 == 0) solid.outline.points = cloud_at(random, 3, centre);
    if (shape % 7 == 0) solid.route.velocity = scatter(random, 3, 2);
    if (shape % 7 == 1) solid.route.waypoints = {scatter(random, 3, 5), scatter(random, 3, 5)};
  }
  return World(std::move(definition));
}

TEST(Geometry, TheIndexAndItsCacheFindWhatASearchOfEverySolidFinds) {
  Random random(2, "index");
  const World world = scattered_world(random);
  const ShapeSet& solids = world.solids();
  Layout layout;
  const BroadPhase broad_phase = BroadPhase::allocate(layout, solids);
  State state = layout.initial();
  const BodyShape shape = BodyShape::capsule(0.5, 2);
  Vec3 feet;
  for (int frame = 0; frame < 400; ++frame) {
    feet += scatter(random, 3, 0.4);
    const Box area = area_around(feet, frame % 20 == 0 ? 12 : 0.5);
    ShapeQueries around(solids, state, broad_phase, {.body = shape, .time = occurrence(frame, 60)});
    std::multiset<ShapeId> found;
    around.each(area, [&](const Obstacle& obstacle) { found.insert(obstacle.shape); });
    std::multiset<ShapeId> expected;
    for (ShapeId id = 0; id < solids.size(); ++id) {
      if (around.obstacle(id).core.meets(area.grown(shape.radius))) expected.insert(id);
    }
    ASSERT_EQ(found, expected) << frame;
  }
}

TEST(Geometry, ARayFindsTheNearestOfAllSolids) {
  Random random(3, "rays");
  const World world = scattered_world(random);
  const ShapeSet& solids = world.solids();
  for (int ray = 0; ray < 200; ++ray) {
    const Vec3 from = scatter(random, 3, 15);
    const Vec3 offset = scatter(random, 3, 20);
    const Ticks time = occurrence(ray, 30);
    double nearest = kInfinity;
    for (ShapeId id = 0; id < solids.size(); ++id) {
      const Obstacle obstacle = make_obstacle(solids[id], id, {}, solids.offset(id, time));
      const Hit hit = sweep_against(solids, obstacle, {}, from, offset, 1);
      if (!hit.inside) nearest = std::min(nearest, hit.fraction * length(offset));
    }
    const std::optional<RayHit> found = world.raycast(from, offset, time);
    EXPECT_EQ(found ? found->distance : kInfinity, nearest) << ray;
  }
}

TEST(Geometry, ARayNeitherSlipsDownASeamNorCatchesOnOne) {
  const World world(
      {.dims = 2,
       .solids = {{.outline = {{{0, -1, 0}, {1, 0, 0}}}}, {.outline = {{{1, -1, 0}, {2, 0, 0}}}}}});
  EXPECT_EQ(world.raycast({1, 3, 0}, {0, -9, 0}, 0).value_or(RayHit{}).distance, 3);
  EXPECT_FALSE(world.raycast({0.5, 0, 0}, {9, 0, 0}, 0));
}

TEST(Track, RepeatsItsWaypointsAsAsked) {
  const auto at = [](Route::Repeat repeat, double time) {
    return Track({.waypoints = {{3, 0, 0}, {3, 4, 0}}, .repeat = repeat}).offset(time);
  };
  EXPECT_EQ(at(Route::Repeat::once, 99), (Vec3{3, 4, 0}));
  EXPECT_EQ(at(Route::Repeat::ping_pong, 14 + 9), (Vec3{3, 2, 0}));
  EXPECT_LT(distance(at(Route::Repeat::loop, 12 + 9.5), {1.5, 2, 0}), 1e-12);
}

}  // namespace
}  // namespace feelbench
