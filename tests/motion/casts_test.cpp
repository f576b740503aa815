#include <cmath>

#include "motion_support.hpp"

namespace feelbench::test {
namespace {

struct Found {
  double hit = 0;
  double distance = 0;
  Vec3 normal{};
  Vec3 point{};
};

/// What a call in the hero's lines gives.
Found ask(Stage stage, const std::string& call) {
  stage.hero["vars"] =
      Json::object({{"met", 0}, {"far", 0}, {"away", stage.point({})}, {"spot", stage.point({})}});
  const Played played =
      stage.play(1, {"let found = " + call, "met = found.hit", "far = found.distance",
                     "away = found.normal", "spot = found.point"});
  return {played.last("hero.met"), played.last("hero.far"), vectors(played, "hero.away").back(),
          vectors(played, "hero.spot").back()};
}

void expect_found(const Found& found, const Found& wanted) {
  EXPECT_EQ(found.hit, wanted.hit);
  EXPECT_NEAR(found.distance, wanted.distance, 1e-5);
  EXPECT_NEAR(distance(found.normal, wanted.normal), 0, 1e-5)
      << found.normal.x << ", " << found.normal.y;
  EXPECT_NEAR(distance(found.point, wanted.point), 0, 1e-4)
      << found.point.x << ", " << found.point.y;
}

/// A block with its near top corner at (30, 0), and the hero far away.
Stage with_block(int dims) {
  Stage stage{.dims = dims, .start = {-500, 0, 0}};
  stage.add(stage.slab(30, -40, 70, 0));
  return stage;
}

TEST(Casts, ARoundShapeMeetsAFaceOrACornerWhereGeometrySays) {
  for (const int dims : {2, 3}) {
    const Stage stage = with_block(dims);
    const auto cast = [&](Vec3 from, Vec3 by) {
      return ask(stage, fmt::format("{}_cast({}, 5, {})", dims == 2 ? "circle" : "sphere",
                                    stage.vec(from), stage.vec(by)));
    };
    expect_found(cast({0, -10}, {50, 0}), {1, 25, {-1, 0}, {30, -10}});
    expect_found(cast({0, 3}, {50, 0}), {1, 26, {-0.8, 0.6}, {30, 0}});
    expect_found(cast({0, 6}, {50, 0}), {0, 50, {}, {50, 6}});
    expect_found(ask(stage, fmt::format("capsule_cast({}, 5, 30, {})", stage.vec({0, 13}),
                                        stage.vec({50, 0}))),
                 {1, 26, {-0.8, 0.6}, {30, 0}});
  }
}

TEST(Casts, ABoxTouchesNearestTheMiddleOfItsSide) {
  for (const int dims : {2, 3}) {
    const Stage stage = with_block(dims);
    const auto cast = [&](Vec3 from) {
      return ask(stage, fmt::format("box_cast({}, {}, {})", stage.vec(from), stage.vec({10, 4, 6}),
                                    stage.vec({0, -20})));
    };
    expect_found(cast({50, 12}), {1, 10, {0, 1}, {50, 0}});
    expect_found(cast({27, 12}), {1, 10, {0, 1}, {30, 0}});
  }
}

TEST(Casts, MeetSlopesOfMeshesAndOfConvexSolidsAlike) {
  const double lean = std::sqrt(0.5);
  for (
      const char* slope :
      {R"({"mesh": {"vertices": [[-50, -50, 0], [50, 50, 60], [50, 50, -60]], "triangles": [[0, 1, 2]], "two_sided": true}})",
       R"({"convex": [[-50, -50, 0], [50, 50, 60], [50, 50, -60], [50, -50, 0]]})"}) {
    Stage stage{.dims = 3, .start = {-500, 0, 0}};
    stage.add(Json::parse(slope, "slope"));
    expect_found(ask(stage, "sphere_cast(vec(0, 20, 0), 5, vec(0, -40, 0))"),
                 {1, 20 - 5 / lean, {-lean, lean}, {5 * lean, 5 * lean}});
    expect_found(ask(stage, "box_cast(vec(0, 20, 0), vec(4, 2, 6), vec(0, -40, 0))"),
                 {1, 17, {-lean, lean}, {2, 2}});
  }
}

TEST(Casts, AShapeThatStartsInASolidIsStoppedOnlyIfItGoesDeeper) {
  const Stage stage = with_block(2);
  expect_found(ask(stage, "circle_cast(vec(50, 4), 5, vec(0, -9))"), {1, 0, {0, 1}, {50, 0}});
  EXPECT_EQ(ask(stage, "circle_cast(vec(50, 4), 5, vec(0, 9))").hit, 0);
}

TEST(Overlaps, GiveTheDeepestSolidAndTheWayOut) {
  Stage stage = with_block(2);
  stage.add(stage.slab(60, 0, 70, 40));
  expect_found(ask(stage, "overlap_circle(vec(56, 2), 5)"), {1, -3, {0, 1}, {56, 0}});
  expect_found(ask(stage, "overlap_box(vec(58, 4), vec(10, 10))"), {1, -3, {-1, 0}, {60, 4}});
  expect_found(ask(stage, "overlap_capsule(vec(40, 9), 2, 20)"), {1, -1, {0, 1}, {40, 0}});
  // Its bounds overlap the corner, but it does not.
  expect_found(ask(stage, "overlap_circle(vec(26, 4), 5)"), {0, 0, {}, {26, 4}});
}

TEST(Casts, TakeTheBodysMaskUnlessGivenAnother) {
  Stage stage = with_block(2);
  stage.add(stage.slab(10, -40, 12, 0))["collision_layer"] = 2;
  EXPECT_EQ(ask(stage, "raycast(vec(0, -9), vec(50, 0))").distance, 30);
  EXPECT_EQ(ask(stage, "raycast(vec(0, -9), vec(50, 0), 2)").distance, 10);
  EXPECT_NEAR(ask(stage, "circle_cast(vec(0, -9), 1, vec(50, 0), -1)").distance, 9, 1e-9);
  EXPECT_EQ(ask(stage, "overlap_circle(vec(11, -9), 1)").hit, 0);
  EXPECT_EQ(ask(stage, "overlap_circle(vec(11, -9), 1, 3)").hit, 1);
}

TEST(Casts, SayWhatTheyHitAndPassOverTheirOwnActor) {
  Stage stage;
  stage.hero["solid"] = true;
  stage.add(stage.slab(-40, -9, -30, 40))["name"] = "door";
  stage.add_solid_actor("guard", {30, 0}, {})["tags"] = Json::list({"enemy"});
  stage.give("vars", R"({"left": [0, 0, 0], "right": [0, 0, 0], "nothing": 1})");
  const Played played = stage.play(
      1, {"let a = raycast(pos + vec(0, 8), vec(-50, 0))",
          "let b = circle_cast(pos + vec(0, 8), 2, vec(50, 0))",
          "left = vec(is_named(a.collider, door), has_tag(a.collider, enemy), a.distance)",
          "right = vec(is_named(b.collider, guard), has_tag(b.collider, enemy), b.distance)",
          "nothing = raycast(pos + vec(0, 8), vec(0, 50)).collider"});
  EXPECT_EQ(vectors(played, "hero.left").back(), (Vec3{1, 0, 30}));
  EXPECT_LT(distance(vectors(played, "hero.right").back(), {1, 1, 24}), 1e-9);
  EXPECT_EQ(played.last("hero.nothing"), 0);
  expect_found(ask(stage, "raycast(vec(30, 40), vec(0, -50))"), {1, 24, {0, 1}, {30, 16}});
}

TEST(Casts, RefuseABadSizeOrName) {
  Stage stage = with_block(2);
  stage.solids.items()[0]["name"] = "block";
  EXPECT_TRUE(fails_with([&] { ask(stage, "overlap_circle(pos, -1)"); }, "a radius"));
  EXPECT_TRUE(fails_with([&] { (void)stage.play(1, {"vel.x = is_named(other.collider, blokc)"}); },
                         "did you mean 'block'"));
}

}  // namespace
}  // namespace feelbench::test
