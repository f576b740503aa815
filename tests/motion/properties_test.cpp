#include "feelbench/base/random.hpp"
#include "feelbench/geometry/shape_queries.hpp"
#include "feelbench/world/world.hpp"
#include "motion_support.hpp"

namespace feelbench::test {
namespace {

constexpr int kSeeds = 6;

Vec3 point_within(Random& random, double reach) {
  Vec3 point;
  for (const int axis : {0, 1, 2}) point[axis] = random.uniform(-reach, reach);
  return point;
}

/// Walls a hundredth of a pixel thick round the cube from -100 to 100.
void add_thin_room(Stage& stage) {
  for (int axis = 0; axis < stage.dims; ++axis) {
    for (const double at : {-100.01, 100.0}) {
      Box wall{{-101, -101, -101}, {101, 101, 101}};
      wall.min[axis] = at;
      wall.max[axis] = at + 0.01;
      stage.add(stage.box(wall.min, wall.max));
    }
  }
}

void add_clutter(Stage& stage, Random& random) {
  for (int piece = 0; piece < 12; ++piece) {
    const Vec3 centre = point_within(random, 100);
    if (std::abs(centre.x) < 40 && std::abs(centre.y) < 50) continue;
    Json corners;
    for (int i = 0; i < 6; ++i) corners.push(stage.point(centre + point_within(random, 30)));
    const Vec3 half = point_within(random, 12) + Vec3{13, 13, 13};
    stage.add(piece % 2 == 0 ? Json::object({{"convex", corners}})
                             : stage.box(centre - half, centre + half));
  }
}

/// How far the hero ever was inside a solid.
double deepest_overlap(const Played& played, const Stage& stage) {
  const ShapeSet& solids = played.setup.model->world->solids();
  const BodyShape shape = stage.capsule ? BodyShape::capsule(4, 16)
                                        : BodyShape::box({8, 16, stage.dims == 3 ? 8.0 : 0.0});
  double deepest = 0;
  for (const Vec3 feet : vectors(played, "hero.pos")) {
    for (ShapeId id = 0; id < solids.size(); ++id) {
      const Obstacle obstacle = make_obstacle(solids[id], id, shape, {});
      deepest = std::max(deepest, -gap_between(solids, obstacle, shape, feet, 0).size);
    }
  }
  return deepest;
}

TEST(Properties, NothingTunnelsOrSinksIntoASolidAtAnySpeed) {
  for_each_mover([](const Stage& empty) {
    for (int seed = 0; seed < kSeeds; ++seed) {
      Stage stage = empty;
      stage.seed = seed;
      Random random(static_cast<std::uint64_t>(seed), "clutter");
      add_thin_room(stage);
      add_clutter(stage, random);
      stage.give("vars", R"({"aim": [0, 0, 0]})");
      const Played played = stage.play(
          600, {"if frame % 4 == 1: aim = vec(random(-1, 1), random(-1, 1), random(-1, 1)) * "
                "pow(10, random(1, 5 if frame < 300 else 14))",
                stage.dims == 2 ? "vel = vec(aim.x, aim.y)" : "vel = aim"});

      double furthest = 0;
      for (const Vec3 feet : vectors(played, "hero.pos")) {
        furthest = std::max({furthest, std::abs(feet.x), std::abs(feet.y + 8), std::abs(feet.z)});
      }
      // Godot drops pushes out of a solid that are within about its margin.
      const double sinks = stage.mover == "godot" ? 0.1 : 1e-5;
      EXPECT_LT(furthest, 96 + sinks) << "seed " << seed;
      EXPECT_GT(furthest, 90) << "seed " << seed;
      EXPECT_LT(deepest_overlap(played, stage), sinks) << "seed " << seed;
    }
  });
}

TEST(Properties, NothingTunnelsOnJolt) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    Stage stage{.dims = 3, .capsule = seed % 2 == 0, .seed = seed};
    Random random(static_cast<std::uint64_t>(seed), "clutter");
    add_thin_room(stage);
    add_clutter(stage, random);
    stage.give("mover", R"({"physics_engine": "jolt"})");
    stage.give("vars", R"({"aim": [0, 0, 0]})");
    const Played played =
        stage.play(300, {"if frame % 4 == 1: aim = vec(random(-1, 1), random(-1, 1), "
                         "random(-1, 1)) * pow(10, random(1, 9))",
                         "vel = aim"});
    // Besides what it sinks, a body goes as far into a corner as the two are rounded.
    const double rounded = 0.05 + 0.04 * (std::sqrt(3.0) - 1);
    EXPECT_LT(deepest_overlap(played, stage), 0.1 + rounded) << "seed " << seed;
    for (const Vec3 feet : vectors(played, "hero.pos")) {
      ASSERT_LT(std::max({std::abs(feet.x), std::abs(feet.y + 8), std::abs(feet.z)}), 96.1) << seed;
    }
  }
}

/// Covers `whole` with tiles of random lengths along `axis`, in two rows along z.
void add_tiles(Stage& stage, Random& random, const Box& whole, int axis) {
  for (double at = whole.min[axis]; at < whole.max[axis];) {
    Box tile = whole;
    tile.min[axis] = at;
    at = tile.max[axis] = at + std::ceil(random.uniform(1, 24));
    if (stage.dims == 3) {
      stage.add(stage.box({tile.min.x, tile.min.y, 0}, tile.max));
      tile.max.z = 0;
    }
    stage.add(stage.box(tile.min, tile.max));
  }
}

/// Plays `script` beside one solid and beside the same shape in tiles, and compares the paths.
void expect_no_snag(const Stage& empty, const Box& whole, int axis,
                    const std::vector<std::string>& script) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    Stage smooth = empty;
    smooth.seed = seed;
    Stage tiled = smooth;
    smooth.add(smooth.box(whole.min, whole.max));
    Random random(static_cast<std::uint64_t>(seed), "tiles");
    add_tiles(tiled, random, whole, axis);

    const std::vector<Vec3> expected = vectors(smooth.play(240, script), "hero.motion");
    const std::vector<Vec3> found = vectors(tiled.play(240, script), "hero.motion");
    for (std::size_t row = 0; row < found.size(); ++row) {
      ASSERT_NEAR(found[row][axis] / 60, expected[row][axis] / 60, kRestingGap)
          << "seed " << seed << ", row " << row;
    }
  }
}

TEST(Properties, NothingSnagsOnTheSeamsOfAFloor) {
  for_each_mover([](Stage& stage) {
    stage.start = {0, 1, 0};
    expect_no_snag(
        stage, {{-50, -16, -50}, {1300, 0, 50}}, 0,
        {kFall, "if frame % 50 == 20: vel.y = random(50, 200)", "vel.x = random(60, 300)"});
  });
}

TEST(Properties, NothingSnagsOnTheSeamsOfAWall) {
  for_each_mover([](Stage& stage) {
    expect_no_snag(stage, {{5, -1300, -50}, {21, 50, 50}}, 1,
                   {"vel.x = random(1, 200)", "vel.y = -random(60, 300)"});
    expect_no_snag(stage, {{5, -50, -50}, {21, 1300, 50}}, 1,
                   {"vel.x = random(1, 200)", "vel.y = random(60, 300)"});
  });
}

TEST(Properties, NothingSnagsOnTheSeamsOfACeiling) {
  for_each_mover([](Stage& stage) {
    expect_no_snag(stage, {{-50, 17, -50}, {1300, 33, 50}}, 0,
                   {"vel.x = random(60, 300)", "vel.y = random(1, 200)"});
  });
}

TEST(Properties, NothingSnagsWhereARampIsCutIntoPieces) {
  for_each_mover([](Stage& stage) {
    stage.start = {10, 12, 0};
    if (stage.mover == "pixel") stage.give("mover", R"({"step_height": 2})");
    const auto climb = [&](int piece) {
      Stage ramp = stage;
      for (int left = 0; left < 480; left += piece) {
        Json corners;
        for (const double x : {1.0 * left, 1.0 * (left + piece)}) {
          for (const double z : {-50.0, 50.0}) {
            corners.push(ramp.point({x, -16, z}));
            corners.push(ramp.point({x, x / 2, z}));
          }
        }
        ramp.add(Json::object({{"convex", corners}}));
      }
      return ramp.play(180, {kFall, "vel.x = 120"}).last("hero.pos.x");
    };
    EXPECT_GT(climb(480), 200);
    EXPECT_NEAR(climb(16), climb(480), 1);
  });
}

TEST(Properties, TheUnityMoverWalksFromARampOntoAPlatformThatSharesItsEdge) {
  for (int seed = 0; seed < 4 * kSeeds; ++seed) {
    Random random(static_cast<std::uint64_t>(seed), "ramp");
    const double height = random.uniform(6, 12);
    const double edge = 10 + height * random.uniform(0.6, 0.8);
    Stage stage{.mover = "unity", .dims = 3, .capsule = true, .start = {0, 1, 0}};
    stage.give("mover", R"({"slope_limit": 60, "step_offset": 1.2, "skin_width": 0.4})");
    stage.add_floor();
    stage.add(stage.slab(edge, 0, 500, height));
    Json corners;
    for (const double z : {-50.0, 50.0}) {
      for (const Vec3 corner : {Vec3{10, 0, z}, {edge, 0, z}, {edge, height, z}}) {
        corners.push(stage.point(corner));
      }
    }
    stage.add(Json::object({{"convex", corners}}));
    EXPECT_GT(stage.play(60, {kFall, "vel.x = 45"}).last("hero.pos.x"), edge) << "seed " << seed;
  }
}

TEST(Properties, ABodyThatStartsInsideSolidsComesOutOfThem) {
  for_each_mover([](const Stage& empty) {
    for (int seed = 0; seed < 4 * kSeeds; ++seed) {
      Stage stage = empty;
      Random random(static_cast<std::uint64_t>(seed), "buried");
      for (int row = 0; row < 3; ++row) {
        add_tiles(stage, random, {{-200, -16.0 * (row + 1), -200}, {200, -16.0 * row, 200}}, 0);
      }
      const double x = random.uniform(-30, 30);
      stage.start = {x, seed == 0 ? 0 : random.uniform(-24, 0), 0};
      const Played played = stage.play(60, {kFall});
      EXPECT_GT(played.last("hero.pos.y"), -kRestingGap) << "seed " << seed;
      EXPECT_LT(played.last("hero.pos.y"), stage.mover == "pixel" ? 1 : kRestingGap) << seed;
      EXPECT_NEAR(played.last("hero.pos.x"), x, 8) << "seed " << seed;
      EXPECT_EQ(played.last("hero.grounded"), 1) << "seed " << seed;
    }
  });
}

TEST(Properties, NoMovingSolidPassesThroughABody) {
  for (const double speed : {30.0, 400.0, 5000.0, 90000.0}) {
    SCOPED_TRACE(speed);
    for_each_mover([&](Stage& stage) {
      stage.add(stage.slab(-21, -50, -20, 50))["velocity"] = stage.point({speed, 0, 0});
      const Played played = stage.play(61, {"vel.y = 0"});
      const double wall = -20 + speed * (stage.mover == "godot" ? 60 : 61) / 60;
      EXPECT_NEAR(played.last("hero.pos.x"), wall + 4, 1);
    });
  }
}

}  // namespace
}  // namespace feelbench::test
