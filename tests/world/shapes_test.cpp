#include <numbers>

#include "feelbench/base/random.hpp"
#include "feelbench/world/levels/polygons.hpp"
#include "level_support.hpp"

namespace feelbench::test {
namespace {

using levels::Polygon;

/// Tile 1 has a shape of 2 by 4 px near its top left; tile 2 has none.
std::string shaped_tileset(std::string_view attributes = "tilewidth='10' tileheight='10'") {
  return fmt::format(
      "<tileset firstgid='1' {}><tile id='0'><objectgroup>"
      "<object x='1' y='0' width='2' height='4'/></objectgroup></tile></tileset>",
      attributes);
}

std::string one_tile(std::uint32_t value) {
  return csv_layer("L", fmt::format("0,0,0,0, 0,0,0,0, {},0,0,0", value));
}

WorldDefinition solid_objects(std::string_view objects, const std::string& tileset = "") {
  return world_of_map(tmx(tileset + object_layer("Solid", objects)));
}

bool is_convex(const Polygon& polygon) {
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3 corner = polygon[(i + 1) % polygon.size()];
    if (cross(corner - polygon[i], polygon[(i + 2) % polygon.size()] - corner).z < -1e-9)
      return false;
  }
  return true;
}

TEST(TileShapes, FollowTheirTilesFlips) {
  const auto flipped = [](std::uint32_t flips) {
    return boxes_of(world_of_map(tmx(shaped_tileset() + one_tile(1 | flips))));
  };
  EXPECT_EQ(flipped(0), just({1, 6}, {3, 10}));
  EXPECT_EQ(flipped(levels::kFlipX), just({7, 6}, {9, 10}));
  EXPECT_EQ(flipped(levels::kFlipY), just({1, 0}, {3, 4}));
  EXPECT_EQ(flipped(levels::kFlipDiagonal), just({0, 7}, {4, 9}));
  // A quarter turn clockwise takes the top left to the top right.
  EXPECT_EQ(flipped(levels::kFlipDiagonal | levels::kFlipX), just({6, 7}, {10, 9}));
}

TEST(TileShapes, ALargeTileStandsOnItsCellUnlessItIsFitted) {
  const std::string large = "tilewidth='20' tileheight='20'";
  EXPECT_EQ(boxes_of(world_of_map(tmx(shaped_tileset(large) + one_tile(1)))),
            just({1, 16}, {3, 20}));
  EXPECT_EQ(
      boxes_of(world_of_map(tmx(shaped_tileset(large + " tilerendersize='grid'") + one_tile(1)))),
      just({0.5, 8}, {1.5, 10}));
}

TEST(TileShapes, TheScenarioChoosesBetweenShapesAndCells) {
  const std::string map = tmx(shaped_tileset() + csv_layer("L", "0,0,0,0, 0,0,0,0, 1,2,0,0"));
  const Box shape{{1, 6}, {3, 10}};

  EXPECT_EQ(boxes_of(world_of_map(map)), std::vector{shape});
  EXPECT_EQ(boxes_of(world_of_map(map, R"("solid": "L")")),
            (std::vector<Box>{shape, {{10, 0}, {20, 10}}}));
  EXPECT_EQ(boxes_of(world_of_map(map, R"("solid": "L", "tiles": "shapes")")), std::vector{shape});
  EXPECT_EQ(boxes_of(world_of_map(map, R"("solid": "L", "tiles": "cell")")),
            just({0, 0}, {20, 10}));
}

TEST(ObjectShapes, ARectangleTurnsClockwiseAboutItsTopLeft) {
  EXPECT_EQ(boxes_of(solid_objects("<object x='20' y='10' width='8' height='2' rotation='90'/>")),
            just({18, 12}, {20, 20}));
}

TEST(ObjectShapes, ATileObjectStretchesItsShapesFromItsAlignment) {
  const std::string_view object = "<object gid='1' x='20' y='30' width='20' height='10'/>";
  EXPECT_EQ(boxes_of(solid_objects(object, shaped_tileset())), just({22, 6}, {26, 10}));
  EXPECT_EQ(boxes_of(solid_objects(
                object, shaped_tileset("tilewidth='10' tileheight='10' objectalignment='top'"))),
            just({12, -4}, {16, 0}));
}

TEST(ObjectShapes, ATileObjectLiesWhereItsTilesetsOffsetDrawsIt) {
  const WorldDefinition world = solid_objects(
      "<object name='rock' gid='1' x='10' y='20' width='20' height='10'/>",
      "<tileset firstgid='1' tilewidth='10' tileheight='10'><tileoffset x='-2' y='5'/></tileset>");

  EXPECT_EQ(boxes_of(world), just({6, 5}, {26, 15}));
  EXPECT_EQ(world.markers.at(0).position, (Vec3{16, 5}));
}

TEST(ObjectShapes, AnIsometricTileObjectFollowsItsAlignment) {
  const auto marker = [](std::string_view alignment) {
    const std::string map = fmt::format(
        "<map orientation='isometric' width='4' height='4' tilewidth='32' tileheight='16'>"
        "<tileset firstgid='1' tilewidth='32' tileheight='16' objectalignment='{}'/>"
        "<objectgroup><object name='rock' gid='1' x='24' y='24'/></objectgroup></map>",
        alignment);
    return world_of_map(map, R"("solid": "rock")").markers.at(0).position;
  };
  EXPECT_EQ(marker("center"), (Vec3{24, 40}));
  EXPECT_EQ(marker("unspecified"), (Vec3{16, 48}));
  EXPECT_EQ(marker("top"), (Vec3{32, 32}));
}

TEST(TileShapes, APointIsNoShape) {
  const std::string tileset =
      "<tileset firstgid='1' tilewidth='10' tileheight='10'><tile id='0'><objectgroup>"
      "<object x='5' y='5'><point/></object></objectgroup></tile></tileset>";

  EXPECT_EQ(boxes_of(world_of_map(tmx(tileset + csv_layer("L", "0,0,0,0, 0,0,0,0, 2,1,2,2")))),
            just({0, 0}, {40, 10}));
}

TEST(ObjectShapes, RoundOnesKeepTheirAreaWithinOnePercent) {
  const auto area = [](std::string_view shape) {
    const WorldDefinition world = solid_objects(
        fmt::format("<object width='20' height='10' rotation='33'><{}/></object>", shape));
    EXPECT_EQ(world.solids.size(), 1);
    return area_of(world.solids.at(0).outline.points);
  };
  EXPECT_NEAR(area("ellipse") / (std::numbers::pi * 50), 1, 0.01);
  EXPECT_NEAR(area("capsule") / (std::numbers::pi * 25 + 100), 1, 0.01);
}

TEST(ObjectShapes, APolylineIsTheTopOfAThinFloorWhicheverWayItRuns) {
  for (const char* points : {"0,0 30,0", "30,0 0,0"}) {
    EXPECT_EQ(boxes_of(solid_objects(
                  fmt::format("<object y='20'><polyline points='{}'/></object>", points))),
              just({0, 10 - 1.0 / 16}, {30, 10}));
  }
}

TEST(ObjectShapes, PointsAndTextsAreNeverSolid) {
  EXPECT_TRUE(solid_objects("<object x='1' y='1'><point/></object><object x='2' y='2'/>"
                            "<object width='9' height='9'><text>Hi</text></object>")
                  .solids.empty());
}

TEST(ObjectShapes, APolygonThatCrossesItselfIsRefused) {
  EXPECT_TRUE(
      fails_with([] { solid_objects("<object><polygon points='0,0 9,9 9,0 0,9'/></object>"); },
                 "map:2: this polygon crosses itself"));
}

TEST(ConvexDecomposition, CoverRandomStarsExactly) {
  Random random(7);
  for (int trial = 0; trial < 200; ++trial) {
    Polygon star;
    for (int angle = 0; angle < 360; angle += 20) {
      const Vec3 point = direction_of(angle, 2) * (20 + 80 * random.uniform());
      star.push_back(trial % 2 == 0 ? point : Vec3{std::round(point.x), std::round(point.y)});
    }
    double area = 0;
    for (const Polygon& piece : levels::convex_decomposition(star, {})) {
      ASSERT_TRUE(is_convex(piece));
      area += area_of(piece);
    }
    ASSERT_NEAR(area, area_of(star), 1e-6);
  }
}

TEST(ConvexDecomposition, LeaveTheGapOfAUOpen) {
  const WorldDefinition world = solid_objects(
      "<object><polygon points='0,0 10,0 10,20 30,20 30,0 40,0 40,30 0,30'/></object>");
  EXPECT_EQ(boxes_of(world),
            (std::vector<Box>{{{0, 0}, {10, 30}}, {{10, 0}, {30, 10}}, {{30, 0}, {40, 30}}}));
}

TEST(MergedBoxes, CoverEachCellOfARandomMapOnce) {
  Random random(3);
  for (int trial = 0; trial < 100; ++trial) {
    std::string cells;
    for (int cell = 0; cell < 12; ++cell) cells += random.uniform() < 0.6 ? "1," : "0,";
    const WorldDefinition world = world_of_map(tmx(csv_layer("L", cells)));
    for (int cell = 0; cell < 12; ++cell) {
      const Vec3 centre = world.grid->centre({cell % 4, cell / 4});
      int covering = 0;
      for (const Box& box : boxes_of(world)) covering += box.contains({centre, centre}) ? 1 : 0;
      ASSERT_EQ(covering, cells[2 * static_cast<std::size_t>(cell)] - '0') << cells;
      ASSERT_EQ(world.grid->is_open({cell % 4, cell / 4}), covering == 0) << cells;
    }
  }
}

}  // namespace
}  // namespace feelbench::test
