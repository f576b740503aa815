#include "feelbench/world/grid_reader.hpp"
#include "feelbench/world/world_reader.hpp"
#include "grid/maps.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

std::shared_ptr<const World> world_of(const std::string& json, int dims = 2) {
  const Json keys = Json::parse(json, "world.json");
  SettingsContext context{.dims = dims};
  Setting world(keys, context);
  FileStore files;
  return read_world(world, files);
}

const char* const kSmallMap = "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n";

TEST(Grid, RowZeroIsOnTopAndTheOriginAtTheBottomLeft) {
  Grid grid(4, 3);
  grid.placement = {2, {10, 20}, 2, 2};
  EXPECT_EQ(grid.centre({0, 2}), (Vec3{11, 21}));
  EXPECT_EQ(grid.centre({3, 0}), (Vec3{17, 25}));
  EXPECT_EQ(grid.cell_at({12, 22}), (Cell{1, 1}));

  grid.placement = {3, {10, 5, 20}, 2, 2};
  EXPECT_EQ(grid.centre({3, 0}), (Vec3{17, 5, 25}));
  EXPECT_EQ(grid.cell_at({17, 0, 25}), (Cell{3, 0}));
}

TEST(Grid, MergedWallsCoverEachWallOnce) {
  EXPECT_EQ(grid_of({"#####", "#...#", "#...#", "#####"}).merged_walls().size(), 4);
  for (int seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const Grid grid = random_grid(random, 20, false);
    std::vector<int> covers(grid.size());
    for (const auto& [first, last] : grid.merged_walls()) {
      for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) ++covers[grid.index({x, y})];
      }
    }
    for (int i = 0; i < std::ssize(covers); ++i) {
      ASSERT_EQ(covers[i], grid.is_open({i % grid.width(), i / grid.width()}) ? 0 : 1);
    }
  }
}

TEST(GridReader, WallsAreSolidsAndIn3DStandOnAFloor) {
  const std::string json = R"({"grid": {"rows": [".##", "..."], "cell_size": 2}})";
  const auto flat = world_of(json);
  const auto solid = world_of(json, 3);

  ASSERT_EQ(flat->definition().solids.size(), 1);
  EXPECT_EQ(flat->definition().solids[0].outline.box, (Box{{2, 2}, {6, 4}}));
  ASSERT_EQ(solid->definition().solids.size(), 2);
  EXPECT_EQ(solid->definition().solids[0].outline.box, (Box{{2, 0, 2}, {6, 6, 4}}));
  EXPECT_EQ(solid->definition().solids[1].outline.box, (Box{{0, -2, 0}, {6, 0, 4}}));
}

TEST(GridReader, AMovingAiMapServesAsGridOrAsLevel) {
  const TempFolder folder;
  const std::string file = Json(folder.write("small.map", kSmallMap)).dump();

  for (const std::string& json :
       {R"({"grid": {"file": )" + file + "}}", R"({"level": )" + file + "}"}) {
    const auto world = world_of(json);
    EXPECT_FALSE(world->grid()->is_open({1, 0}));
    EXPECT_TRUE(world->grid()->is_open({1, 1}));
    EXPECT_EQ(world->definition().solids.size(), 1);
  }
}

TEST(GridReader, RefusesRowsThatMakeNoGrid) {
  const auto refuses = [](const std::string& grid, std::string_view part) {
    return fails_with([&] { world_of(R"({"grid": )" + grid + "}"); }, part);
  };

  EXPECT_TRUE(refuses(R"({"rows": ["..", "."]})", "row 1 has 1 cells, but row 0 has 2"));
  EXPECT_TRUE(refuses(R"({"rows": [".~"]})", "cell (1, 0) is '~'"));
  EXPECT_TRUE(refuses(R"({"rows": [""]})", "at least one row and one column"));
  EXPECT_TRUE(refuses(R"({"rows": []})", "needs rows or a file"));
  EXPECT_TRUE(refuses(R"({"rows": ["."], "terrain": {"mud": 2}})", "one ASCII character"));
  EXPECT_TRUE(refuses(R"({"rows": ["."], "terrain": {"~": 0}})", "terrain.~"));
}

}  // namespace
}  // namespace feelbench::test
