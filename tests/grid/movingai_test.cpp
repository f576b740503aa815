#include "feelbench/world/movingai.hpp"

#include "feelbench/base/files.hpp"
#include "grid/maps.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

struct Published {
  const char* map;
  int regions;
  std::size_t queries;
};

TEST(MovingAi, EverySearchReproducesThePublishedLengths) {
  REQUIRE_SHARED("reference/movingai");
  for (const Published& published : {Published{"brc202d", 1, 2519},
                                     {"den520d", 1, 888},
                                     {"AR0011SR", 2, 1280},
                                     {"Aftershock", 6, 1810},
                                     {"Berlin_0_256", 31, 930},
                                     {"maze512-8-0", 1, 6090},
                                     {"16room_000", 1, 1860},
                                     {"random512-20-0", 1, 1780}}) {
    const std::string file = shared(std::string("reference/movingai/") + published.map + ".map");
    const Grid grid = movingai::parse_map(read_text(file), file);
    const std::vector<movingai::Query> queries =
        movingai::parse_queries(read_text(file + ".scen"), file, grid);
    ASSERT_EQ(queries.size(), published.queries);

    // The slower searches answer a sample.
    for (const auto& [algorithm, every] : {std::pair{path::Algorithm::jps_plus, 1},
                                           {path::Algorithm::jps, 10},
                                           {path::Algorithm::astar, 60}}) {
      const path::Pathfinder finder(grid, {}, algorithm);
      EXPECT_EQ(finder.map().region_count(), published.regions) << file;
      for (std::size_t i = 0; i < queries.size(); i += every) {
        ASSERT_NEAR(route_between(finder, queries[i].start, queries[i].goal).length,
                    queries[i].length, 0.01)
            << name_of(algorithm) << " on " << file << ".scen:" << queries[i].line;
      }
    }
  }
}

const std::string kHeader = "type octile\nheight 2\nwidth 4\nmap\n";

TEST(MovingAi, GroundAndSwampAreOpenAndTheRestIsWall) {
  const Grid grid =
      movingai::parse_map("type octile\r\nwidth 4\r\nheight 2\r\nmap\r\n.GS.\r\n@OTW", "a.map");

  for (int x = 0; x < 4; ++x) EXPECT_TRUE(grid.is_open({x, 0}) && !grid.is_open({x, 1}));
}

TEST(MovingAi, ABrokenMapIsRefusedWithItsPlaceAndCause) {
  const auto refuses = [](const std::string& text, std::string_view part) {
    return fails_with([&] { movingai::parse_map(text, "a.map"); }, part);
  };

  EXPECT_TRUE(refuses("", "the file is empty"));
  EXPECT_TRUE(refuses("....\n", "a.map:1: a Moving AI map starts with"));
  EXPECT_TRUE(refuses("height two\n", "whole number"));
  EXPECT_TRUE(refuses("height 99999\nwidth 99999\nmap\n", "limit"));
  EXPECT_TRUE(refuses(kHeader + "....\n", "ends after 1 rows"));
  EXPECT_TRUE(refuses(kHeader + "....\n...\n", "a.map:6: this row has 3 cells"));
  EXPECT_TRUE(refuses(kHeader + "....\n..?.\n", "a.map:6:3: unknown terrain"));
  EXPECT_TRUE(refuses(kHeader + "....\n....\n....\n", "more rows"));
}

TEST(MovingAi, QueriesMayUseTabsOrSpacesAndNameAMapWithSpaces) {
  const std::vector<movingai::Query> queries = movingai::parse_queries(
      "version 1.0\n0 my maps/a.map 4 2 0 1 3 0 3.41\n\n0\ta.map\t4\t2\t1\t1\t2\t1\t1\n\n",
      "a.scen", Grid(4, 2));

  ASSERT_EQ(queries.size(), 2);
  EXPECT_TRUE(queries[0].start == (Cell{0, 1}) && queries[0].goal == (Cell{3, 0}));
  EXPECT_EQ(queries[0].length, 3.41);
  EXPECT_EQ(queries[1].line, 4);
}

TEST(MovingAi, QueriesForAnotherMapAreRefused) {
  const auto read = [](const std::string& line, const std::string& file, const char* map) {
    return movingai::parse_queries("version 1\n" + line, file, Grid(4, 2), map);
  };
  const std::string query = "0 my maps/Den.map 4 2 0 0 1 1 1.41";

  EXPECT_EQ(read(query, "a.scen", "here/den.map").size(), 1);
  EXPECT_EQ(read(query, "copy.map.scen", "copy.map").size(), 1);
  EXPECT_TRUE(fails_with([&] { read(query, "a.scen", "cave.map"); },
                         "a.scen:2: this query is for the map my maps/Den.map, not cave.map"));
  EXPECT_TRUE(fails_with([&] { read("0 den.map 8 2 0 0 1 1 1.41", "a.scen", "den.map"); },
                         "a map of 8 by 2 cells, but the map has 4 by 2"));
}

TEST(MovingAi, ABrokenQueryIsRefusedWithItsLine) {
  const auto refuses = [](const std::string& line, std::string_view part) {
    return fails_with(
        [&] { movingai::parse_queries("version 1\n" + line, "a.scen", grid_of({".#"})); }, part);
  };

  EXPECT_TRUE(refuses("0 a.map 2 1 0 0 0 0", "a.scen:2: a query has 9 columns"));
  EXPECT_TRUE(refuses("0 a.map 2 1 0 0 1 0 1", "a.scen:2: the goal (1, 0) is in a wall"));
  EXPECT_TRUE(refuses("0 a.map 2 1 0 7 0 0 1", "the start (0, 7) is outside"));
}

}  // namespace
}  // namespace feelbench::test
