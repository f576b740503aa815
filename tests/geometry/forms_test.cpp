#include <gtest/gtest.h>

#include <memory>

#include "feelbench/base/random.hpp"
#include "feelbench/geometry/coarse_mesh.hpp"
#include "feelbench/geometry/convex_pair.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench {
namespace {

Vec3 anywhere(Random& random, int dims, double reach) {
  Vec3 point;
  for (int axis = 0; axis < dims; ++axis) point[axis] = random.uniform(-reach, reach);
  return point;
}

/// The last shape of a world of one solid, which for a mesh of one triangle is that triangle.
struct Lone {
  Lone(int dims, const Outline& outline, const BodyShape& its_body)
      : world({.dims = dims, .solids = {{.outline = outline}}}), body(its_body) {
    const auto id = static_cast<ShapeId>(world.solids().facet_count());
    obstacle = make_obstacle(world.solids()[id], id, body, {});
  }
  [[nodiscard]] Gap gap(Vec3 feet) const {
    return gap_between(world.solids(), obstacle, body, feet, kInfinity);
  }
  [[nodiscard]] Hit sweep(Vec3 feet, Vec3 motion) const {
    return sweep_against(world.solids(), obstacle, body, feet, motion, 1);
  }

  World world;
  BodyShape body;
  Obstacle obstacle;
};

Outline surface(Mesh mesh) {
  return {.box = mesh.bounds(), .mesh = std::make_shared<const Mesh>(std::move(mesh))};
}

Outline rounded(const Round& round) { return {.box = Box{}.grown(round.reach()), .round = round}; }

BodyShape outlined(Vec3 size, const BodyOutline& outline) {
  BodyShape body = BodyShape::box(size);
  body.outline = &outline;
  return body;
}

/// Expects both to be met at one place, and returns whether they are met.
bool meet_alike(Random& random, int dims, const Lone& one, const Lone& other, double within) {
  const Vec3 feet = normalize(anywhere(random, dims, 1)) * 7;
  const Vec3 motion = anywhere(random, dims, 2) - feet;
  const Hit hit = one.sweep(feet, motion);
  const Hit expected = other.sweep(feet, motion);
  EXPECT_EQ(hit.found(), expected.found());
  if (!hit.found() || !expected.found()) return false;
  EXPECT_NEAR(hit.fraction, expected.fraction, within);
  EXPECT_LT(distance(hit.normal, expected.normal), 1e-3);
  const Vec3 sunk = feet + motion * hit.fraction - hit.normal * 1e-3;
  EXPECT_NEAR(one.gap(sunk).size, other.gap(sunk).size, 10 * within);
  return true;
}

TEST(Forms, AFacetIsMetWhereAHullOfNoThicknessIs) {
  Random random(1, "facets");
  int hits = 0;
  for (int trial = 0; trial < 600; ++trial) {
    SCOPED_TRACE(trial);
    const int dims = 2 + trial % 2;
    const BodyShape body = trial % 4 < 2 ? BodyShape::capsule(0.4, 1.8)
                                         : BodyShape::box({0.8, 1.8, dims == 3 ? 0.6 : 0});
    std::vector<Vec3> points(dims);
    for (Vec3& point : points) point = anywhere(random, dims, 2);
    const Mesh mesh{points, {{0, 1, dims == 3 ? 2U : 1U}}, true};
    if (dims == 3)
      points.push_back((points[0] + points[1] + points[2]) / 3 +
                       facet_of(mesh, 0, 3).normal * 1e-6);
    hits += meet_alike(random, dims, Lone(dims, surface(mesh), body),
                       Lone(dims, {.points = points}, body), 1e-5);
  }
  EXPECT_GT(hits, 200);
}

TEST(Forms, ABodyOutlinedAsABoxMeetsEveryFormAsABoxDoes) {
  Random random(1, "outlines");
  int hits = 0;
  for (int trial = 0; trial < 800; ++trial) {
    SCOPED_TRACE(trial);
    const int dims = 2 + trial % 2;
    const Vec3 size{0.8, 1.8, dims == 3 ? 0.6 : 0};
    const BodyOutline corners{corners_of_box(Box{}.grown({1, 1, dims - 2.0}), dims)};
    std::vector<Vec3> points(7);
    for (Vec3& point : points) point = anywhere(random, dims, 2);
    const std::array<Outline, 4> forms{{{.points = points},
                                        {.box = bounds_of_points(points)},
                                        surface({points, {{0, 1, dims == 3 ? 2U : 1U}}, true}),
                                        rounded({{0, 0.5, 0}, dims - 2.0, 3.0 - dims})}};
    const Outline& form = forms.at(trial / 2 % 4);
    hits += meet_alike(random, dims, Lone(dims, form, outlined(size, corners)),
                       Lone(dims, form, BodyShape::box(size)), 1e-6);
  }
  EXPECT_GT(hits, 400);
}

TEST(Forms, RoundShapesAreAsFarApartAsTheirFormulasSay) {
  const BodyShape ball = BodyShape::capsule(0.5, 1);
  EXPECT_NEAR(Lone(3, rounded({.radius = 2}), ball).gap({3, 3.5, 12}).size, 13 - 2.5, 1e-12);
  const Round post{{0, 1, 0}, 2};
  EXPECT_NEAR(Lone(3, rounded(post), ball).gap({3, 0, 4}).size, 5 - 2.5, 1e-12);
  EXPECT_NEAR(Lone(3, rounded(post), ball).gap({3, 4.5, 4}).size, 5 - 0.5, 1e-12) << "from its rim";
  const Round log{{1, 0, 0}, 2};
  EXPECT_NEAR(Lone(3, rounded(log), ball).gap({0.3, 2.5, 4}).size, 5 - 2.5, 1e-9);
  EXPECT_NEAR(Lone(3, rounded(log), ball).gap({5, 2.5, 4}).size, 5 - 0.5, 1e-9);

  // A cylinder touches a slope with its rim, whichever way the slope faces.
  const BodyOutline disc;
  const Vec3 normal = normalize({-0.3, 1, -0.4});
  const Lone slope(3, surface({{{-90, -27, 0}, {0, 36, 90}, {90, -9, -90}}, {{0, 1, 2}}}),
                   outlined({2, 2, 2}, disc));
  EXPECT_NEAR(slope.sweep({0, 3, 0}, {0, -4, 0}).fraction, (3 - 0.5) / 4, 1e-9);
  EXPECT_LT(distance(slope.sweep({0, 3, 0}, {0, -4, 0}).normal, normal), 1e-12);
}

Mesh rough_ground(int side) {
  Random random(1, "ground");
  Mesh mesh;
  for (int z = 0; z < side; ++z) {
    for (int x = 0; x < side; ++x) {
      const auto here = static_cast<std::uint32_t>(mesh.vertices.size());
      mesh.vertices.push_back({x * 0.7, random.uniform(0, 0.2), z * 0.7});
      if (x == 0 || z == 0) continue;
      mesh.triangles.push_back({here, here - side, here - side - 1});
      mesh.triangles.push_back({here, here - side - 1, here - 1});
    }
  }
  return mesh;
}

TEST(Forms, NoRaySlipsBetweenTwoTriangles) {
  const Mesh mesh = rough_ground(12);
  const World world({.solids = {{.outline = surface(mesh)}}});
  Random random(1, "rays");
  for (const auto& [a, b, c] : mesh.triangles) {
    for (const Vec3 aim : {mesh.vertices[a], lerp(mesh.vertices[a], mesh.vertices[b], 0.3),
                           lerp(mesh.vertices[a], mesh.vertices[c], 0.5)}) {
      for (const Vec3 back : {kUp, kUp + anywhere(random, 3, 0.4)}) {
        const std::optional<RayHit> hit = world.raycast(aim + back, back * -2, 0);
        ASSERT_TRUE(hit);
        EXPECT_LT(distance(hit->point, aim), 1e-7);
        EXPECT_GT(hit->normal.y, 0.9);
      }
    }
  }
}

TEST(Forms, ACoarseMeshKeepsItsExtentWithinItsShareOfTriangles) {
  const Mesh mesh = rough_ground(101);
  const Mesh coarse = coarse_mesh(mesh, 0.05);
  EXPECT_LE(coarse.triangles.size(), 1000U);
  EXPECT_GT(coarse.triangles.size(), 400U);
  EXPECT_GT(coarse.bounds().size().x, 0.9 * mesh.bounds().size().x);
}

}  // namespace
}  // namespace feelbench
