#include "level_support.hpp"

namespace feelbench::test {
namespace {

constexpr std::string_view kFloor = "0,0,0,0, 0,0,0,0, 1,1,1,1";
constexpr std::string_view kTopLeft = "1,0,0,0, 0,0,0,0, 0,0,0,0";

std::string ldtk_level(std::string_view name, std::string_view cells) {
  return fmt::format(R"({{"identifier": "{}", "pxWid": 24, "pxHei": 16, "layerInstances": [
    {{"__identifier": "Things", "__type": "Entities", "__cWid": 3, "__cHei": 2, "__gridSize": 8, "entityInstances": [
      {{"__identifier": "Door", "px": [8, 8], "__pivot": [0.5, 1], "width": 4, "height": 6}},
      {{"__identifier": "Door", "px": [16, 0], "__pivot": [0, 0], "width": 4, "height": 6,
        "fieldInstances": [{{"__identifier": "Name", "__value": "exit"}}]}}]}},
    {{"__identifier": "Terrain", "__type": "IntGrid", "__cWid": 3, "__cHei": 2, "__gridSize": 8,
      "layerDefUid": 5, "intGridCsv": [{}]}}]}})",
                     name, cells);
}

std::string ldtk_project(std::string_view contents) {
  return fmt::format(R"({{"defs": {{"layers": [{{"uid": 5, "intGridValues": [
    {{"value": 1, "identifier": "rock"}}, {{"value": 2, "identifier": "ladder"}},
    {{"value": 3, "identifier": "ice"}}]}}]}}, {}}})",
                     contents);
}

std::string cave_project() {
  return ldtk_project(fmt::format(R"("levels": [{}])", ldtk_level("Cave", "0,0,2, 1,1,2")));
}

TEST(BareLevel, TakesALayerThatIsNamedForCollision) {
  const WorldDefinition world =
      world_of_map(tmx(csv_layer("Art", kTopLeft) + csv_layer("Collision Layer", kFloor) +
                       csv_layer("One-way", kTopLeft) + csv_layer("Spikes", kTopLeft)));

  EXPECT_EQ(boxes_of(world), just({0, 0}, {40, 10}));
  EXPECT_EQ(boxes_of(world, true), just({0, 20}, {10, 30}));
  EXPECT_EQ(world.triggers.at(0).name, "Spikes");
}

TEST(BareLevel, TakesTilesWithATrueCollidesProperty) {
  const std::string tileset =
      "<tileset firstgid='1' tilewidth='10' tileheight='10'><tile id='1'><properties>"
      "<property name='collides' type='bool' value='true'/></properties></tile></tileset>";

  EXPECT_EQ(boxes_of(world_of_map(tmx(tileset + csv_layer("L", "1,1,1,1, 1,1,1,1, 2,2,1,1")))),
            just({0, 0}, {20, 10}));
}

TEST(BareLevel, ListsTheLayersWhereItCannotTell) {
  const std::string map = tmx(csv_layer("Ground", kFloor) + csv_layer("Sky", kTopLeft) +
                              object_layer("Things", "<object name='coin'/>"));

  EXPECT_TRUE(fails_with([&] { world_of_map(map); },
                         "'Ground' (cells), 'Sky' (cells), 'Things' (objects: coin)"));
  EXPECT_EQ(boxes_of(world_of_map(map, R"("ignore": "Sky")")), just({0, 0}, {40, 10}));
  EXPECT_EQ(boxes_of(world_of_map(map, R"("solid": "Gr*")")), just({0, 0}, {40, 10}));
}

TEST(BareLevel, TakesTheOnlyIntGridBarItsLadders) {
  const WorldDefinition world = world_of_map(cave_project());

  EXPECT_EQ(boxes_of(world), just({0, 0}, {16, 8}));
  EXPECT_EQ(world.solids.at(0).tags, (std::vector<std::string>{"Terrain", "rock"}));
  EXPECT_EQ(world.triggers.at(0).name, "ladder");
  EXPECT_EQ(world.triggers.at(0).outline.box, (Box{{16, 0}, {24, 16}}));
}

TEST(Selectors, AValueIsCloserThanItsLayer) {
  for (const char* value : {"2", R"("ladder")", R"("Terrain:2")", R"(["Terrain:ladder", "ice"])"}) {
    const WorldDefinition world =
        world_of_map(cave_project(), fmt::format(R"("solid": "Terrain", "one_way": {})", value));
    EXPECT_EQ(boxes_of(world), just({0, 0}, {16, 8}));
    EXPECT_EQ(boxes_of(world, true), (std::vector<Box>{{{16, 8}, {24, 16}}, {{16, 0}, {24, 8}}}));
  }
}

TEST(Selectors, AMisspeltOneGetsTheNearest) {
  EXPECT_TRUE(fails_with([] { world_of_map(cave_project(), R"("solid": "Terain")"); },
                         "did you mean 'Terrain'"));
  EXPECT_TRUE(fails_with([] { world_of_map(cave_project(), R"("solid": "Terrain:rok")"); },
                         "'Terrain:rock'?"));
}

TEST(Selectors, TriggersGoByTheirLabelsOrTheScenariosNames) {
  const WorldDefinition own = world_of_map(cave_project(), R"("solid": 1, "triggers": "Things")");
  const WorldDefinition named =
      world_of_map(cave_project(), R"("solid": 1, "triggers": {"goal": "exit"})");

  ASSERT_EQ(own.triggers.size(), 2);
  EXPECT_EQ(own.triggers[0].name, "Door");
  EXPECT_EQ(own.triggers[1].name, "exit");
  ASSERT_EQ(named.triggers.size(), 1);
  EXPECT_EQ(named.triggers[0].name, "goal");
  EXPECT_EQ(named.triggers[0].outline.box, (Box{{16, 10}, {20, 16}}));
}

TEST(Markers, StandAtTheFeetOfNamedObjects) {
  std::map<std::string, Vec3> markers;
  for (const Marker& marker : world_of_map(cave_project()).markers)
    markers[marker.name] = marker.position;

  EXPECT_EQ(markers, (std::map<std::string, Vec3>{
                         {"Door", {8, 8}}, {"Door_2", {18, 10}}, {"exit", {18, 10}}}));
}

TEST(Ldtk, PicksALevelFromAnyWorldOrItsOwnFile) {
  const std::map<std::string, std::string> files{
      {"map",
       ldtk_project(fmt::format(R"("levels": [], "worlds": [{{"identifier": "A", "levels": [{}]}},
          {{"identifier": "B", "levels": [{{"identifier": "Start", "pxWid": 24, "pxHei": 16,
            "layerInstances": null, "externalRelPath": "b/start.ldtkl"}}]}}])",
                                ldtk_level("Start", "1,0,0, 0,0,0")))},
      {"b/start.ldtkl", ldtk_level("Start", "0,0,0, 0,0,1")}};

  EXPECT_EQ(boxes_of(world_of(files)), just({0, 8}, {8, 16}));
  EXPECT_EQ(boxes_of(world_of(files, R"("name": "B/Start")")), just({16, 0}, {24, 8}));
  EXPECT_TRUE(fails_with([&] { world_of(files, R"("name": "End")"); }, "it has A/Start, B/Start"));
  EXPECT_TRUE(fails_with([&] { world_of_map(files.at("map")); }, "cannot read b/start.ldtkl"));
}

TEST(Ldtk, AnIntGridThatIsCutShortIsNamed) {
  const std::string project =
      ldtk_project(fmt::format(R"("levels": [{}])", ldtk_level("Cave", "1,1")));
  EXPECT_TRUE(fails_with([&] { world_of_map(project); }, "the layer 'Terrain' is cut short"));
}

TEST(Placement, ACellIsAMetreUnlessScaled) {
  const std::string map = tmx(csv_layer("L", kFloor));

  EXPECT_EQ(boxes_of(world_of_map(map, "", {.dims = 2})), just({0, 0}, {4, 1}));
  EXPECT_EQ(boxes_of(world_of_map(map, R"("scale": 2)")), just({0, 0}, {80, 20}));
  EXPECT_EQ(boxes_of(world_of_map(map, R"("cell_size": 3, "origin": [1, 2])")),
            just({1, 2}, {13, 5}));
}

TEST(Placement, In3DALevelLiesOnAFloor) {
  const WorldDefinition world =
      world_of_map(tmx(csv_layer("L", kTopLeft)), R"("wall_height": 2)", {.dims = 3});

  EXPECT_EQ(boxes_of(world), (std::vector<Box>{{{0, 0, 2}, {1, 2, 3}}, {{0, -1, 0}, {4, 0, 3}}}));
  EXPECT_EQ(world.grid->centre({0, 0}), (Vec3{0.5, 0, 2.5}));
}

TEST(Placement, AMovingAiMapTakesAWallHeightButNoSelectors) {
  const auto world_with = [](std::string_view keys) {
    FileStore files(
        std::map<std::string, std::string>{{"a.map", "type octile\nheight 1\nwidth 2\nmap\n@.\n"}});
    const Json value =
        Json::parse(fmt::format(R"({{"file": "a.map", {}}})", keys), "scenario.json");
    SettingsContext context;
    WorldDefinition world{.dims = 3};
    levels::declare_level(Setting(value, context, "level"), files, world);
    return world;
  };

  EXPECT_EQ(boxes_of(world_with(R"("wall_height": 7)")).at(0), (Box{{0, 0, 0}, {1, 7, 1}}));
  EXPECT_TRUE(fails_with([&] { world_with(R"("solid": "Trees")"); }, "no layers or labels"));
}

TEST(Placement, AnIsometricMapIsSeenFromAbove) {
  // Half a diamond right and down on screen is one cell along x.
  const std::string map =
      "<map orientation='isometric' width='4' height='3' tilewidth='20' tileheight='10'>"
      "<layer name='L' offsetx='10' offsety='5'><data encoding='csv'>1,0,0,0, 0,0,0,0, "
      "0,0,0,0</data></layer>"
      "<objectgroup><object name='hut' x='20' y='10' width='10' height='10'/></objectgroup></map>";
  const WorldDefinition world = world_of_map(map, "", {.dims = 2});

  EXPECT_EQ(boxes_of(world), just({1, 2}, {2, 3}));
  EXPECT_EQ(world.markers.at(0).position, world.grid->centre({2, 1}));
}

TEST(LevelGrid, HasWallsCostsAndHoles) {
  const std::string map =
      tmx(csv_layer("Land", "1,1,2,2, 1,1,1,1, 1,1,1,0") +
          object_layer("Rocks", "<object><polygon points='0,0 18,0 0,18'/></object>"));
  const auto grid =
      world_of_map(map, R"("solid": "Rocks", "walkable": "Land", "costs": {"Land:2": 3})").grid;

  EXPECT_EQ(grid->cost({0, 0}), Grid::kWall);
  EXPECT_EQ(grid->cost({1, 0}), 1);
  EXPECT_EQ(grid->cost({2, 0}), 3);
  EXPECT_EQ(grid->cost({3, 2}), Grid::kWall);
}

}  // namespace
}  // namespace feelbench::test
