// What a level's own labels make of it, and when they are not enough.

#include <algorithm>

#include "feelbench/world/levels/level_facts.hpp"
#include "level_support.hpp"

namespace feelbench::test {
namespace {

// A floor of tile 1, under a ledge of tile 2.
constexpr std::string_view kLedgeCells = "0,2,2,0, 0,0,0,0, 1,1,1,1";
constexpr std::string_view kOnlyFloor = "0,0,0,0, 0,0,0,0, 1,1,1,1";
constexpr std::string_view kOnlyLedge = "0,1,1,0, 0,0,0,0, 0,0,0,0";
// Tile 2 leads up to a step.
constexpr std::string_view kRampCells = "0,0,0,0, 0,2,1,1, 1,1,1,1";
constexpr Box kFloorBox{{0, 0}, {40, 10}};
constexpr Box kLedgeBox{{10, 20}, {30, 30}};

std::string properties(std::initializer_list<std::string_view> assignments) {
  std::string text = "<properties>";
  for (const std::string_view assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    text += fmt::format("<property name='{}' value='{}'/>", assignment.substr(0, equals),
                        assignment.substr(equals + 1));
  }
  return text + "</properties>";
}

std::string two_tiles(std::string_view second, std::string_view first = "") {
  return fmt::format(
      "<tileset firstgid='1' tilewidth='10' tileheight='10'><tile id='0'>{}</tile>"
      "<tile id='1'>{}</tile></tileset>",
      first, second);
}

WorldDefinition with_second_tile(std::string_view tile, std::string_view keys = "",
                                 std::string_view cells = kLedgeCells) {
  return world_of_map(tmx(two_tiles(tile) + csv_layer("Ground", cells)), keys);
}

/// The points of its one solid that is no box, in order.
std::vector<Vec3> slope_of(const WorldDefinition& world) {
  std::vector<Vec3> points;
  for (const SolidDefinition& solid : world.solids)
    points.insert(points.end(), solid.outline.points.begin(), solid.outline.points.end());
  std::sort(points.begin(), points.end(),
            [](Vec3 a, Vec3 b) { return std::pair(a.x, a.y) < std::pair(b.x, b.y); });
  return points;
}

Json facts_of(const std::string& map) {
  FileStore files(std::map<std::string, std::string>{{"map", map}});
  return levels::level_facts(*levels::load_level_file({"map", {}}, files)).at("levels").items()[0];
}

TEST(Conventions, OneWayIsReadHoweverItIsSpeltAndWhateverElseTheTileSays) {
  for (const std::string& tile :
       {properties({"unisolid=true"}), properties({"collides=true", "oneWay=true"}),
        properties({"nez:isOneWayPlatform=1"}), properties({"solid=false", "jump_through=Yes"}),
        properties({"collision=one-way"}), properties({"semisolid="}),
        properties({"type=OneWayTopPlatform"}),
        std::string("<properties><property name='physics' type='class'>") +
            properties({"one_way=true"}) + "</property></properties>",
        std::string("<objectgroup><object type='one-way' width='10' height='10'/></objectgroup>"),
        "<objectgroup>" + properties({"one_way=true"}) +
            "<object width='10' height='10'/></objectgroup>"}) {
    for (const char* keys : {"", R"("solid": "Ground")"}) {
      const WorldDefinition world = with_second_tile(tile, keys);
      EXPECT_EQ(boxes_of(world), std::vector{kFloorBox}) << tile;
      EXPECT_EQ(boxes_of(world, true), std::vector{kLedgeBox}) << tile;
    }
  }
}

TEST(Conventions, ATileThatSaysItIsNotSolidOverrulesItsLayer) {
  for (const char* denial : {"solid=false", "collides=0", "collision=none", "passable=True"}) {
    for (const char* keys : {"", R"("solid": "Ground")"})
      EXPECT_EQ(with_second_tile(properties({denial}), keys).solids.size(), 1) << denial;
  }
}

TEST(Conventions, ATileFallsBackOnItsTilesetAndALayerOnItsGroup) {
  const std::string tileset = "<tileset firstgid='1' tilewidth='10' tileheight='10'>" +
                              properties({"solid=true"}) + "<tile id='1'>" +
                              properties({"solid=false"}) + "</tile></tileset>";
  EXPECT_EQ(boxes_of(world_of_map(tmx(tileset + csv_layer("A", kLedgeCells) +
                                      csv_layer("B", "2,0,0,0, 0,0,0,0, 0,0,0,0")))),
            std::vector{kFloorBox});

  const std::string art = "<layer name='B'>" + properties({"collides=false"}) +
                          fmt::format("<data encoding='csv'>{}</data></layer>", kOnlyLedge);
  EXPECT_EQ(boxes_of(world_of_map(
                tmx("<group name='Collision'>" + csv_layer("A", kOnlyFloor) + art + "</group>"))),
            std::vector{kFloorBox});
}

TEST(Conventions, AnEmptyPropertyIsUnsetIfOtherTilesFillItIn) {
  const std::string tiles = two_tiles(properties({"solid="}), properties({"solid=true"}));
  EXPECT_EQ(boxes_of(world_of_map(tmx(tiles + csv_layer("L", kLedgeCells)))),
            std::vector{kFloorBox});
}

TEST(Conventions, OnlyAPropertyThatNamesAKindGivesARole) {
  EXPECT_EQ(with_second_tile(properties({"sound=water"})).solids.size(), 2);
  EXPECT_EQ(with_second_tile(properties({"kind=water"})).triggers.at(0).name, "water");
}

TEST(Conventions, EachShapeOfATileHasItsOwnRole) {
  const WorldDefinition world = with_second_tile(
      "<objectgroup><object y='6' width='10' height='4'/>"
      "<object type='spikes' width='10' height='6'/></objectgroup>");

  EXPECT_EQ(world.triggers.at(0).name, "spikes");
  EXPECT_EQ(boxes_of(world), just({10, 20}, {30, 24}));
  EXPECT_EQ(world.triggers.at(0).outline.box, (Box{{10, 24}, {30, 30}}));
}

TEST(Conventions, HazardsAndLaddersAreTaggedTriggers) {
  const auto trigger = [](std::string_view label, std::string_view keys = "") {
    const TriggerDefinition found = with_second_tile(properties({label}), keys).triggers.at(0);
    return found.name + " " + found.tags.back();
  };
  EXPECT_EQ(trigger("deadly=true"), "deadly hazard");
  EXPECT_EQ(trigger("type=spike_up"), "spike_up hazard");
  EXPECT_EQ(trigger("type=WoodenLadder", R"("solid": "Ground")"), "WoodenLadder ladder");
  EXPECT_EQ(trigger("type=thorn", R"("triggers": {"hazard": "thorn"})"), "hazard hazard");
}

TEST(Conventions, ASolidHazardHasATriggerThatStandsOutFromIt) {
  const WorldDefinition world = with_second_tile(properties({"collides=true", "hazard=true"}));

  EXPECT_EQ(world.solids.size(), 2);
  EXPECT_EQ(world.triggers.at(0).outline.box, kLedgeBox.grown({1.25, 1.25}));
}

TEST(Selectors, PickPropertiesByNameValueOrBoth) {
  for (const char* selector : {"material", "plank", "material=pl*", "Ground:material=plank"}) {
    const WorldDefinition world = with_second_tile(properties({"material=plank"}),
                                                   fmt::format(R"("one_way": "{}")", selector));
    EXPECT_EQ(boxes_of(world, true), std::vector{kLedgeBox}) << selector;
  }
}

TEST(Selectors, AValueDoesNotJoinALayerOfTheSameName) {
  const std::string map = tmx(two_tiles(properties({"sound=Ground"})) +
                              csv_layer("Ground", kOnlyFloor) + csv_layer("Art", kLedgeCells));
  EXPECT_EQ(boxes_of(world_of_map(map, R"("solid": "Ground")")), std::vector{kFloorBox});
}

TEST(Selectors, NamingATileOverrulesItsLabels) {
  EXPECT_EQ(boxes_of(with_second_tile(properties({"one_way=true"}), R"("solid": [1, 2])")).size(),
            2);
  EXPECT_EQ(boxes_of(with_second_tile(properties({"one_way=true", "collides=true"}),
                                      R"("solid": "collides")"),
                     true),
            std::vector{kLedgeBox});
}

TEST(Slopes, TakeTheReadingOfTheirNumbersThatMeetsTheGround) {
  const std::vector<Vec3> rising{{10, 10}, {20, 10}, {20, 20}};
  for (const std::string& tile :
       {properties({"slope=0_1"}), properties({"slope=1_0"}), properties({"slope=[0, 10]"}),
        properties({"type=Slope", "LeftTop=0", "RightTop=10"}),
        properties({"nez:isSlope=true", "nez:slopeTopLeft=10", "nez:slopeTopRight=0"})}) {
    const WorldDefinition world = with_second_tile(tile, "", kRampCells);
    EXPECT_EQ(slope_of(world), rising) << tile;
    EXPECT_EQ(boxes_of(world).size(), 2) << tile;
  }
}

TEST(Slopes, AreRefusedUntilTheyHaveAShape) {
  const auto lone = [](std::string_view keys) {
    return with_second_tile(properties({"slope=0_1"}), keys, "0,0,0,0, 0,2,0,0, 1,1,1,1");
  };
  EXPECT_TRUE(fails_with([&] { lone(""); }, R"("slopes": {"slope=0_1": [LEFT, RIGHT]})"));
  EXPECT_TRUE(fails_with([] { with_second_tile(properties({"type=ramp"}), "", kRampCells); },
                         R"({"Ground:2": [LEFT, RIGHT]})"));
  EXPECT_EQ(slope_of(lone(R"("slopes": {"slope=0_1": [0.5, 1]})")),
            (std::vector<Vec3>{{10, 10}, {10, 15}, {20, 10}, {20, 20}}));
  EXPECT_EQ(boxes_of(lone(R"("tiles": "cell")")).size(), 2);
}

TEST(Slopes, ThatShareALabelButDifferAreAskedForOneByOne) {
  const std::string tiles =
      two_tiles(properties({"slope=0.5", "offset=2"}), properties({"slope=0.5", "offset=1"}));
  EXPECT_TRUE(fails_with([&] { world_of_map(tmx(tiles + csv_layer("Ground", kRampCells))); },
                         R"({"Ground:1": [LEFT, RIGHT], "Ground:2": [LEFT, RIGHT]})"));
}

TEST(Slopes, FlipWithTheirTiles) {
  const std::string cells = fmt::format("0,0,0,0, 0,{},0,0, 1,1,1,1", 2 | levels::kFlipX);
  EXPECT_EQ(slope_of(with_second_tile("", R"("slopes": {"2": [0, 1]})", cells)),
            (std::vector<Vec3>{{10, 10}, {10, 20}, {20, 10}}));
}

TEST(Slopes, ThatAloneHaveShapesLeaveTheGroundSolid) {
  const std::string tiles =
      two_tiles("<objectgroup><object><polygon points='0,10 10,0 10,10'/></object></objectgroup>");
  const WorldDefinition world =
      world_of_map(tmx(tiles + csv_layer("Back", kOnlyLedge) + csv_layer("Main", kRampCells)));

  EXPECT_EQ(boxes_of(world), (std::vector<Box>{kFloorBox, {{20, 10}, {40, 20}}}));
}

TEST(Unclear, ALayerOfPlatformsIsRefusedUnlessItPicturesTheSolids) {
  const std::string map =
      tmx(csv_layer("Collision", kOnlyFloor) + csv_layer("Platforms", kOnlyLedge));

  EXPECT_TRUE(fails_with(
      [&] { world_of_map(map); },
      R"("one_way": "Platforms"; "ignore": "Platforms"; or "solid": ["Collision", "Platforms"])"));
  EXPECT_EQ(boxes_of(world_of_map(map, R"("one_way": "Platforms")"), true), std::vector{kLedgeBox});
  EXPECT_EQ(world_of_map(map, R"("ignore": "Platforms")").solids.size(), 1);
  const std::string pictured =
      tmx(csv_layer("Platforms", kOnlyLedge) +
          object_layer("Collision", "<object x='10' width='20' height='2'/>"));
  EXPECT_EQ(boxes_of(world_of_map(pictured)), just({10, 28}, {30, 30}));
}

TEST(Unclear, SoIsALabelThatCouldMeanSeveralThings) {
  for (const char* label : {"collision=2", "collision=top", "one_way=left"})
    EXPECT_TRUE(fails_with([&] { with_second_tile(properties({label})); }, label));
  EXPECT_TRUE(fails_with([] { with_second_tile(properties({"type=platform"})); },
                         R"("one_way": "platform")"));
}

TEST(Unclear, GroundIsNotDroppedForACrateThatIsSolid) {
  const std::string tiles = two_tiles(properties({"solid=true"}));
  const std::string crate = csv_layer("Props", "0,0,0,0, 0,2,0,0, 0,0,0,0");

  EXPECT_TRUE(
      fails_with([&] { world_of_map(tmx(tiles + csv_layer("Ground", kOnlyFloor) + crate)); },
                 "whether the layer 'Ground'"));
  // Seen from above, the crate stands on it.
  EXPECT_EQ(
      boxes_of(world_of_map(tmx(tiles + csv_layer("Ground", "1,1,1,1, 1,1,1,1, 1,1,1,1") + crate))),
      just({10, 10}, {20, 20}));
}

TEST(Unclear, ObjectsCalledGroundAreNotDroppedForTheOnlyTileLayer) {
  const std::string ground = object_layer("Ground", "<object y='20' width='40' height='10'/>");

  EXPECT_EQ(boxes_of(world_of_map(tmx(csv_layer("Background", kOnlyLedge) + ground))),
            std::vector{kFloorBox});
  EXPECT_TRUE(fails_with([&] { world_of_map(tmx(csv_layer("Art", kOnlyLedge) + ground)); },
                         R"("solid": ["Ground"])"));
}

TEST(Unclear, NorAreTheShapesOfALayerForPhysics) {
  const std::string map =
      tmx(two_tiles("") + csv_layer("Art", kOnlyFloor) +
          "<objectgroup name='Physics'><object y='25' width='40' height='5'/></objectgroup>");
  EXPECT_TRUE(fails_with([&] { world_of_map(map); }, R"("solid": ["Physics"])"));
}

TEST(Conventions, ALayerNamedForCollisionInSeveralWordsBeatsTheArt) {
  const auto beside_art = [](std::string_view name) {
    return boxes_of(
        world_of_map(tmx(csv_layer("Art", kLedgeCells) +
                         object_layer(name, "<object y='20' width='40' height='10'/>"))));
  };
  for (const char* name : {"CollisionMap", "collision_mask", "Ground Collision", "Wall Colliders",
                           "SolidBlocks", "Blocking"})
    EXPECT_EQ(beside_art(name), std::vector{kFloorBox}) << name;
  EXPECT_EQ(beside_art("Enemy Collision").size(), 2);
  EXPECT_EQ(with_second_tile(properties({"collision_mask=0"})).solids.size(), 2);
}

TEST(Conventions, ATileThatCollidesOnlyOnTopIsOneWay) {
  for (const std::string& tile :
       {properties({"topOnly=true"}), properties({"collideUp=true", "collideDown=false"})})
    EXPECT_EQ(boxes_of(with_second_tile(tile), true), std::vector{kLedgeBox}) << tile;
  EXPECT_TRUE(fails_with([] { with_second_tile(properties({"solid_top=true"})); }, "'solid_top'"));
  EXPECT_TRUE(fails_with(
      [] {
        with_second_tile(properties({"solid=true", "passthrough=true"}));
      },
      R"("one_way": "passthrough")"));
}

TEST(Conventions, DecorationAndTheStartAreNotSolidForBeingInASolidLayer) {
  for (const char* label : {"type=decoration", "type=air", "can_collide=false"})
    EXPECT_EQ(boxes_of(with_second_tile(properties({label}))), std::vector{kFloorBox}) << label;
  EXPECT_EQ(
      boxes_of(world_of_map(tmx(object_layer("Collision",
                                             "<object y='20' width='40' height='10'/>"
                                             "<object name='Player' width='10' height='10'/>")))),
      std::vector{kFloorBox});
}

TEST(Unclear, AFloorThatSaysNothingIsNotDroppedWhateverItsLayerIsCalled) {
  const std::string crate = two_tiles(properties({"solid=true"}));
  const auto row = [](std::string_view name, std::string_view cells) {
    return fmt::format(
        "<layer name='{}' width='8' height='2'><data encoding='csv'>{}</data></layer>", name,
        cells);
  };
  const std::string floor = row("Main", "0,0,0,0,0,0,0,0, 1,1,1,1,1,1,1,1");
  for (const std::string& layers :
       {row("Main", "0,2,0,0,0,0,0,0, 1,1,1,1,1,1,1,1"),
        floor + row("Props", "0,2,0,0,0,0,0,0, 0,0,0,0,0,0,0,0"),
        floor + object_layer("Collision", ""),
        row("Coins", "0,1,0,0,0,0,0,0, 0,0,0,0,0,0,0,0") +
            object_layer("Main", "<object y='10' width='80' height='10'/>")}) {
    const std::string map = tmx(crate + layers);
    EXPECT_TRUE(fails_with([&] { world_of_map(map); }, "whether the layer 'Main'")) << layers;
    EXPECT_NO_THROW(world_of_map(map, R"("solid": "Main")"));
  }
  // Flowers on a floor that says it is solid raise no doubt.
  EXPECT_EQ(boxes_of(world_of_map(tmx(crate + row("Main", "1,1,1,1,1,1,1,1, 2,2,2,2,2,2,2,2")))),
            just({0, 10}, {80, 20}));
}

TEST(Unclear, NorIsAWallBesideTilesThatAreCalledSolid) {
  const std::string tiles = two_tiles(properties({"type=wall"}), properties({"collides=true"}));
  EXPECT_TRUE(fails_with([&] { world_of_map(tmx(tiles + csv_layer("Main", kLedgeCells))); },
                         R"("solid": ["Main:collides", "Main:wall"])"));
  EXPECT_TRUE(fails_with(
      [] {
        world_of_map(
            tmx(csv_layer("Solid", kOnlyFloor) + csv_layer("Floating Platforms", kOnlyLedge)));
      },
      R"("one_way": "Floating Platforms")"));
}

TEST(Unclear, NorIsGroundBesideALayerForOnePartOfTheCollision) {
  const std::string map =
      tmx(csv_layer("Ground", kOnlyFloor) + csv_layer("Solid Platforms", kOnlyLedge));
  EXPECT_TRUE(fails_with([&] { world_of_map(map); }, R"(["Ground", "Solid Platforms"])"));
}

TEST(Unclear, SolidTilesInABackdropMayBeScenery) {
  const std::string map = tmx(two_tiles("", properties({"collides=true"})) +
                              csv_layer("Background", kOnlyLedge) + csv_layer("Main", kOnlyFloor));

  EXPECT_TRUE(fails_with([&] { world_of_map(map); }, R"("ignore": "Background")"));
  EXPECT_EQ(boxes_of(world_of_map(map, R"("ignore": "Background")")), std::vector{kFloorBox});
}

TEST(Unclear, AnInfiniteMapMayHaveATileInEveryCellToo) {
  std::string cells = "2";
  for (int i = 1; i < 16 * 16; ++i) cells += ",1";
  const std::string layer =
      "<layer name='L'><data encoding='csv'><chunk x='0' y='0' width='16' height='16'>" + cells +
      "</chunk></data></layer>";
  EXPECT_TRUE(fails_with([&] { world_of_map(tmx(layer, "infinite='1'")); }, "in every cell"));
}

TEST(LevelFacts, SayWhatWasTakenAndWhatOnlyLooksLikeIt) {
  const Json level =
      facts_of(tmx(two_tiles(properties({"unisolid=true"})) + csv_layer("Solid", kLedgeCells) +
                   object_layer("Things", "<object type='MovingPlatform' width='9' height='2'/>")));

  EXPECT_EQ(level.at("taken").at("ground").dump(),
            R"([{"layer": "Solid", "label": null, "cells": 4, "objects": 0}])");
  EXPECT_EQ(level.at("taken").at("one_way").dump(),
            R"([{"layer": "Solid", "label": "unisolid", "cells": 2, "objects": 0}])");
  EXPECT_EQ(level.at("unused").dump(),
            R"([{"looks_like": "one_way", "taken_as": null, "layer": "Things", )"
            R"("label": "MovingPlatform", "cells": 0, "objects": 1}])");
}

}  // namespace
}  // namespace feelbench::test
