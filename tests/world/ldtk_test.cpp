// LDtk's tile layers, and how they stand beside its IntGrids.

#include <algorithm>

#include "feelbench/world/levels/level_facts.hpp"
#include "level_support.hpp"

namespace feelbench::test {
namespace {

/// A level of 3 by 2 cells of 8 px.
std::string room_of(std::string_view layers) {
  return fmt::format(
      R"({{"identifier": "Room", "pxWid": 24, "pxHei": 16, "layerInstances": [{}]}})", layers);
}

/// Tile 0 is tagged Solid, and tile 1 has `custom_data`.
std::string project_of(std::string_view layers, const std::string& custom_data = "") {
  return fmt::format(R"({{"defaultGridSize": 16, "levels": [{}], "defs": {{
    "layers": [{{"uid": 5, "intGridValues": [{{"value": 1, "identifier": "amber"}},
                                             {{"value": 2, "identifier": "ladder"}}]}}],
    "tilesets": [{{"uid": 9, "enumTags": [{{"enumValueId": "Solid", "tileIds": [0]}}],
                  "customData": [{{"tileId": 1, "data": {}}}]}}]}}}})",
                     room_of(layers), Json(custom_data).dump());
}

std::string ldtk_layer(std::string_view name, std::string_view type, std::string_view key,
                       std::string_view items) {
  return fmt::format(R"({{"__identifier": "{}", "__type": "{}", "__cWid": 3, "__cHei": 2,
    "__gridSize": 8, "__tilesetDefUid": 9, "layerDefUid": 5, "{}": [{}]}})",
                     name, type, key, items);
}

std::string drawn_layer(std::string_view tiles) {
  return ldtk_layer("Terrain", "Tiles", "gridTiles", tiles);
}

constexpr std::string_view kPlainFloor =
    R"({"px": [0, 8], "t": 7}, {"px": [8, 8], "t": 7}, {"px": [16, 8], "t": 7})";

TEST(LdtkTiles, ADecalLeavesTheTileUnderItSolid) {
  const std::string tiles = R"({"px": [0, 8], "t": 0}, {"px": [8, 8], "t": 0},
                               {"px": [8, 8], "t": 5}, {"px": [16, 8], "t": 0})";
  EXPECT_EQ(boxes_of(world_of_map(project_of(drawn_layer(tiles)))), just({0, 0}, {24, 8}));
}

TEST(LdtkTiles, ANudgedTileStaysInItsCell) {
  for (const char* at : {"7, 7", "9, 9"}) {
    const std::string tile = fmt::format(R"({{"px": [{}], "t": 0}})", at);
    EXPECT_EQ(
        boxes_of(world_of_map(project_of(ldtk_layer("Auto", "AutoLayer", "autoLayerTiles", tile)))),
        just({8, 0}, {16, 8}));
  }
}

TEST(LdtkTiles, CustomDataIsReadAsWordsPairsOrJson) {
  for (const char* data : {"oneway", "ice, one_way", "one_way: true\nfriction: 2", "kind=semisolid",
                           R"({"oneWay": true})", "{oneWay: true}"}) {
    const std::string project = project_of(drawn_layer(R"({"px": [0, 8], "t": 1})"), data);
    EXPECT_EQ(boxes_of(world_of_map(project), true), just({0, 0}, {8, 8})) << data;
  }
}

TEST(LdtkTiles, ASlopeFollowsItsFlipBits) {
  const WorldDefinition world =
      world_of_map(project_of(drawn_layer(R"({"px": [0, 8], "t": 1, "f": 1})"), "slope"),
                   R"("slopes": {"slope": [0, 1]})");
  const std::vector<Vec3> expected{{0, 0}, {8, 0}, {0, 8}};
  const std::vector<Vec3>& points = world.solids.at(0).outline.points;

  EXPECT_TRUE(std::is_permutation(points.begin(), points.end(), expected.begin(), expected.end()));
}

TEST(LdtkEntities, TakeARoleFromAnEnumField) {
  const std::string zone = R"({"__identifier": "Zone", "px": [0, 0], "width": 8, "height": 8,
    "fieldInstances": [{"__identifier": "Type", "__value": "Lava"}]})";
  const WorldDefinition world =
      world_of_map(project_of(ldtk_layer("Things", "Entities", "entityInstances", zone)));

  EXPECT_EQ(world.triggers.at(0).tags, (std::vector<std::string>{"Things", "Zone", "hazard"}));
}

TEST(LdtkIntGrid, IsNotTakenForTheGroundThatTilesDraw) {
  const auto beside_tiles = [](std::string_view name, std::string_view cells) {
    return world_of_map(project_of(ldtk_layer(name, "IntGrid", "intGridCsv", cells) + "," +
                                   drawn_layer(kPlainFloor)));
  };
  EXPECT_EQ(boxes_of(beside_tiles("Tint", "0,0,0, 0,0,1")), just({0, 0}, {24, 8}));
  EXPECT_TRUE(fails_with([&] { beside_tiles("Mood", "0,0,0, 0,0,1"); }, R"("solid": ["Terrain"])"));
  EXPECT_EQ(boxes_of(beside_tiles("Logic", "0,0,0, 0,1,1")), just({8, 0}, {24, 8}));
}

TEST(LdtkIntGrid, AValueWithAnotherNameMakesNeitherAHoleNorAWallUnasked) {
  const auto grid = [](std::string_view first, std::string_view second, std::string_view cells) {
    return world_of_map(fmt::format(
        R"({{"levels": [{}], "defs": {{"layers": [{{"uid": 5, "intGridValues": [
          {{"value": 1, "identifier": "{}"}}, {{"value": 2, "identifier": "{}"}}]}}]}}}})",
        room_of(ldtk_layer("IntGrid", "IntGrid", "intGridCsv", cells)), first, second));
  };
  EXPECT_TRUE(fails_with([&] { grid("solid", "ice", "0,0,0, 1,2,1"); }, "whether 'ice'"));
  EXPECT_EQ(boxes_of(grid("solid", "torch", "0,2,0, 1,1,1")), just({0, 0}, {24, 8}));
  EXPECT_EQ(boxes_of(grid("wall", "coin", "0,2,0, 1,1,1")), just({0, 0}, {24, 8}));
}

TEST(LdtkIntGrid, InALevelsOwnFileHasItsProjectsNames) {
  FileStore files(std::map<std::string, std::string>{
      {"game/Room.ldtkl", room_of(ldtk_layer("Walls", "IntGrid", "intGridCsv", "0,0,2, 1,1,1"))},
      {"game.ldtk", project_of("")}});
  const auto file = levels::load_level_file({"game/Room.ldtkl", {}}, files);
  WorldDefinition world{.dims = 2};
  levels::add_level(*file, file->levels[0], {.unit = LengthUnit::px}, world);

  EXPECT_EQ(world.triggers.at(0).name, "ladder");
}

TEST(LdtkFacts, GiveTheCellSizeOfTheLayers) {
  FileStore files(
      std::map<std::string, std::string>{{"map", project_of(drawn_layer(kPlainFloor))}});
  const Json facts = levels::level_facts(*levels::load_level_file({"map", {}}, files));

  EXPECT_EQ(facts.at("tile_size"), Json::list({8, 8}));
  EXPECT_EQ(facts.at("levels").items()[0].at("cell_size"), Json::list({8, 8}));
}

}  // namespace
}  // namespace feelbench::test
