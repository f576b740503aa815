#include "level_support.hpp"

namespace feelbench::test {
namespace {

// The same twelve cells: a floor, and a flipped tile above its right end.
constexpr std::string_view kCsv = "0,0,0,0,\r\n0,0,0,2147483650,\r\n1,1,1,1\r\n";
constexpr std::string_view kBase64 =
    "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAIAAIABAAAAAQAAAAEAAAABAAAA";
constexpr std::string_view kZlib = "eJxjYMANmBgYGhiBNDIGAAkAAIc=";
constexpr std::string_view kGzip = "H4sIAAAAAAACA2NgwA2YGBgaGIE0MgYA9LQRwzAAAAA=";
constexpr std::string_view kZstd = "KLUv/QRYlQAAUAAAAgAAgAEAAAACADuO2wALU8dwHw==";

std::string packed_layer(std::string_view compression, std::string_view data, int width = 4) {
  return fmt::format(
      "<layer name='Floor' width='{}' height='3'><data encoding='base64' compression='{}'>\n "
      "{}\n</data></layer>",
      width, compression, data);
}

std::string json_map(std::string_view layer_keys) {
  return fmt::format(R"({{"width": 4, "height": 3, "tilewidth": 10, "tileheight": 10,
    "layers": [{{"type": "tilelayer", "name": "Floor", "width": 4, "height": 3, {}}}]}})",
                     layer_keys);
}

::testing::AssertionResult refused(const std::string& map, std::string_view message) {
  return fails_with([&] { world_of_map(map); }, message);
}

TEST(Tiled, EveryEncodingGivesTheSameSolids) {
  const std::vector<Box> expected{{{0, 0}, {40, 10}}, {{30, 10}, {40, 20}}};
  for (const std::string& map :
       {tmx(csv_layer("Floor", kCsv)), tmx(packed_layer("", kBase64)),
        tmx(packed_layer("zlib", kZlib)), tmx(packed_layer("gzip", kGzip)),
        tmx(packed_layer("zstd", kZstd)),
        tmx("<layer name='Floor'><data><tile/><tile/><tile/><tile/><tile/><tile/><tile gid='0'/>"
            "<tile gid='2147483650'/><tile gid='1'/><tile gid='1'/><tile gid='1'/><tile "
            "gid='1'/></data></layer>"),
        json_map(fmt::format(R"("data": [{}])", kCsv)),
        json_map(
            fmt::format(R"("encoding": "base64", "compression": "zstd", "data": "{}")", kZstd))}) {
    EXPECT_EQ(boxes_of(world_of_map(map)), expected) << map;
  }
}

TEST(Tiled, ALayerThatIsCutShortIsNamed) {
  const std::string_view message = "map:2: the layer 'Floor' is cut short";
  EXPECT_TRUE(refused(tmx(csv_layer("Floor", "1,1,1")), message));
  EXPECT_TRUE(refused(tmx(packed_layer("", kBase64.substr(0, 30))), message));
  EXPECT_TRUE(refused(tmx(packed_layer("zlib", kZlib.substr(0, 16))), message));
  EXPECT_TRUE(refused(tmx(packed_layer("zstd", kZstd.substr(0, 16))), message));
  EXPECT_TRUE(refused(tmx(packed_layer("gzip", kGzip, 5)), "it holds 12 of its 15 cells"));
  EXPECT_TRUE(refused(json_map(R"("data": [1, 1])"), "'Floor' is cut short"));
}

TEST(Tiled, DamagedLayersAreNamed) {
  EXPECT_TRUE(
      refused(tmx(packed_layer("zlib", kZlib, 3)), "'Floor' holds more than its 3 by 3 cells"));
  EXPECT_TRUE(refused(tmx(packed_layer("zlib", kZstd)), "'Floor' is damaged"));
  EXPECT_TRUE(refused(tmx(packed_layer("zstd", kZlib)), "'Floor' is damaged"));
  EXPECT_TRUE(refused(tmx(packed_layer("lzma", kZlib)), "the compression 'lzma'"));
  EXPECT_TRUE(refused(tmx(packed_layer("", "AA*A")), "not base64"));
  EXPECT_TRUE(refused(tmx(csv_layer("Floor", "1,x")), "'Floor' holds 'x'"));
}

TEST(Tiled, AHugeLayerIsRefusedBeforeItIsUnpacked) {
  EXPECT_TRUE(refused(tmx(packed_layer("zlib", kZlib, 900'000'000)), "limit of 256 MiB"));
}

TEST(Tiled, OtherFilesAreRefused) {
  EXPECT_TRUE(refused(R"({"width": 1, "height": 1, "tilewidth": 1, "tileheight": 1,
                          "layers": [{"name": "L", "type": "tiles"}]})",
                      "unknown type 'tiles'"));
  EXPECT_TRUE(refused("<tileset/>", "neither a Tiled map nor an LDtk project"));
  EXPECT_TRUE(refused("<map>\n<layer></map>", "map:2: invalid XML"));
  EXPECT_TRUE(refused(tmx("", "orientation='hexagonal'"), "is hexagonal"));
}

TEST(Tiled, DeepGroupsAreRefused) {
  std::string groups;
  for (int depth = 0; depth < 200; ++depth) groups = fmt::format("<group>{}</group>", groups);
  EXPECT_TRUE(refused(tmx(groups), "nesting is deeper"));
}

TEST(Tiled, AMissingTilesetOrTemplateIsNamed) {
  EXPECT_TRUE(refused(tmx("<tileset firstgid='1' source='art/gone.tsx'/>"),
                      "map:2: cannot read art/gone.tsx"));
  EXPECT_TRUE(
      refused(tmx(object_layer("A", "<object template='gone.tx'/>")), "cannot read gone.tx"));
}

TEST(Tiled, AnInstanceOverridesItsTemplate) {
  const WorldDefinition world = world_of(
      {{"map",
        tmx(object_layer("Solid", "<object template='parts/slab.tj' x='5' y='20' height='4'/>"))},
       {"parts/slab.tj", R"({"object": {"name": "slab", "width": 30, "height": 10}})"}});

  EXPECT_EQ(boxes_of(world), just({5, 6}, {35, 10}));
  EXPECT_EQ(world.markers.at(0).name, "slab");
}

TEST(Tiled, ATemplateHasItsOwnTileNumbers) {
  const WorldDefinition world = world_of(
      {{"map", tmx("<tileset firstgid='1' tilewidth='10' tileheight='10'/>" +
                   object_layer("Solid", "<object template='parts/rock.tx' x='0' y='30'/>"))},
       {"parts/rock.tx",
        "<template><tileset firstgid='1' source='../rocks.tsx'/><object gid='1'/></template>"},
       {"rocks.tsx", "<tileset tilewidth='7' tileheight='9'/>"}});

  EXPECT_EQ(boxes_of(world), just({0, 0}, {7, 9}));
}

TEST(Tiled, AnInstanceWithAnotherTileHasThatTilesProperties) {
  const WorldDefinition world = world_of(
      {{"map", tmx("<tileset firstgid='1' source='a.tsx'/>" +
                   object_layer("Things", "<object template='a.tx' gid='2' y='30'/>"))},
       {"a.tx", "<template><tileset firstgid='1' source='a.tsx'/><object gid='1'/></template>"},
       {"a.tsx",
        "<tileset tilewidth='10' tileheight='10'><tile id='0' type='hazard'/>"
        "<tile id='1' type='solid'/></tileset>"}});

  EXPECT_EQ(boxes_of(world), just({0, 0}, {10, 10}));
  EXPECT_TRUE(world.triggers.empty());
}

TEST(Tiled, TemplatesInACycleAreRefused) {
  const std::map<std::string, std::string> files{
      {"map", tmx(object_layer("A", "<object template='a.tx'/>"))},
      {"a.tx", "<template><tileset firstgid='1' source='b.tsx'/><object gid='1'/></template>"},
      {"b.tsx",
       "<tileset tilewidth='1' tileheight='1'><tile id='0'><objectgroup>"
       "<object template='a.tx'/></objectgroup></tile></tileset>"}};

  EXPECT_TRUE(fails_with([&] { world_of(files); }, "cycle: a.tx -> b.tsx -> a.tx"));
}

TEST(Tiled, OffsetsOfGroupsAndLayersAddUp) {
  const std::string map = tmx(
      "<group name='G' offsetx='1' offsety='2'><layer name='L' offsetx='0.1'><data encoding='csv'>"
      "0,0,0,0, 1,1,1,1, 1,1,1,1</data></layer></group>");

  EXPECT_EQ(boxes_of(world_of_map(map, R"("solid": "G/L")")), just({1.1, -2}, {41.1, 18}));
}

TEST(Tiled, ChunksOfAnInfiniteMapJoinAndMayLieOutsideIt) {
  const WorldDefinition world = world_of_map(
      tmx("<layer name='L'><data encoding='csv'><chunk x='0' y='2' width='2' height='1'>1,0</chunk>"
          "<chunk x='-2' y='2' width='2' height='1'>1,1</chunk></data></layer>",
          "infinite='1'"));

  EXPECT_EQ(boxes_of(world), just({-20, 0}, {10, 10}));
  EXPECT_EQ(world.grid->width(), 6);
  EXPECT_FALSE(world.grid->is_open(world.grid->cell_at({-15, 5})));
  EXPECT_TRUE(world.grid->is_open(world.grid->cell_at({15, 5})));
}

TEST(Tiled, AStoreParsesAFileOnce) {
  FileStore files(std::map<std::string, std::string>{{"map", tmx("")}});
  EXPECT_EQ(levels::load_level_file({"map", {}}, files),
            levels::load_level_file({"map", {}}, files));
}

TEST(Tiled, RefusesAnObjectWhosePlaceIsNull) {
  EXPECT_TRUE(refused(R"({"width": 4, "height": 3, "tilewidth": 10, "tileheight": 10, "layers": [
    {"type": "objectgroup", "objects": [{"x": null, "y": 0, "width": 4, "height": 4}]}]})",
                      "map:2:"));
}

TEST(Tiled, ReadsTheTablesOfATilesetFromBeforeVersion1Point2) {
  for (const char* tables :
       {R"("tileproperties": {"1": {"oneway": true}})", R"("tiles": {"1": {"type": "oneway"}})"}) {
    const std::string map = fmt::format(
        R"({{"tilesets": [{{"firstgid": 1, "tilewidth": 10, "tileheight": 10, {}}}], {})", tables,
        json_map(R"("data": [0,2,2,0, 0,0,0,0, 1,1,1,1])").substr(1));
    EXPECT_EQ(boxes_of(world_of_map(map), true), just({10, 20}, {30, 30})) << tables;
  }
}

}  // namespace
}  // namespace feelbench::test
