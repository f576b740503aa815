#include <gtest/gtest.h>

#include <map>
#include <string>

#include "feelbench/base/random.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/scenario/spec.hpp"
#include "feelbench/world/world.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

using MeshFiles = std::map<std::string, std::string>;

std::string yard_file(const std::string& extension) {
  return FileStore().bytes("tests/world/meshes/yard." + extension);
}

/// `level` is the JSON of `world.level`.
std::shared_ptr<const World> mesh_world(MeshFiles files, const std::string& level, int dims = 3) {
  files["run.json"] = fmt::format(
      R"({{"dims": {}, "clock": {{"frames": 1}}, "world": {{"level": {}}},
      "actors": {{"hero": {{"machine": {{}}}}}}}})",
      dims, level);
  const auto store = std::make_shared<FileStore>(std::move(files), FileStore::Disk::closed);
  return Spec::load("run.json", store).bind().model->world;
}

std::shared_ptr<const World> world_of_file(const std::string& name, std::string bytes) {
  return mesh_world({{name, std::move(bytes)}}, '"' + name + '"');
}

std::shared_ptr<const World> yard_with(const std::string& keys) {
  return mesh_world({{"a.glb", yard_file("glb")}}, R"({"file": "a.glb", )" + keys + "}");
}

/// -1 where there is nothing.
double top_at(const World& world, double x, double z) {
  const std::optional<RayHit> hit = world.raycast({x, 50, z}, {0, -100, 0}, 0);
  return hit ? std::round(hit->point.y * 1e6) / 1e6 : -1;
}

std::string yard_but(std::string_view from, std::string_view to) {
  std::string text = yard_file("gltf");
  return text.replace(text.find(from), from.size(), to);
}

// The file's wing stands at x = 5 and is turned a quarter, so its +x is the file's -z: our +z.
TEST(MeshLevels, EachFormatGivesTheSameYardInOurAxes) {
  for (const std::string extension : {"gltf", "glb", "obj"}) {
    SCOPED_TRACE(extension);
    const auto world = world_of_file("a." + extension, yard_file(extension));
    EXPECT_EQ(world->solids().size(), 3U);
    EXPECT_EQ(top_at(*world, 19, -19), 0);
    EXPECT_EQ(top_at(*world, 21, 0), -1);
    EXPECT_EQ(top_at(*world, 5, 4), 2) << "the crate";
    EXPECT_EQ(top_at(*world, 5, -4), 3) << "the shelf, which is mirrored but still faces up";
    EXPECT_EQ(top_at(*world, -5, 0), 0) << "the bush, which has no suffix";
    if (extension != "obj") {
      EXPECT_EQ(world->find_marker("start"), (Vec3{1, 0.5, -2}));
    }
  }
}

TEST(MeshLevels, TheScenarioCanScaleMoveAndTurnTheFile) {
  EXPECT_EQ(top_at(*yard_with(R"("scale": 2, "origin": [100, 1, 0])"), 110, 8), 5);
  const auto upright = mesh_world({{"a.obj", "v 0 0 2\nv 4 0 2\nv 0 4 2\nf 1 2 3"}},
                                  R"({"file": "a.obj", "z_up": true})");
  EXPECT_EQ(top_at(*upright, 1, 1), 2);
  EXPECT_FALSE(yard_with(R"("two_sided": false)")->raycast({0, -1, 0}, {0, 2, 0}, 0));
  EXPECT_TRUE(yard_with(R"("two_sided": true)")->raycast({0, -1, 0}, {0, 2, 0}, 0));
}

TEST(MeshLevels, TheScenarioCanPickNodesByName) {
  const auto world = yard_with(R"("solid": ["B*", "Wing"], "ignore": "Shelf", "triggers": "Goal")");
  EXPECT_EQ(top_at(*world, -5, 0), 2);
  EXPECT_EQ(top_at(*world, 5, 4), 2);
  EXPECT_EQ(top_at(*world, 5, -4), -1);
  EXPECT_EQ(world->trigger_names(), std::vector<std::string>{"Goal"});
  EXPECT_EQ(world->triggers()[0].bounds, (Box{{-1, 0, 9}, {1, 2, 11}}));
  EXPECT_TRUE(fails_with([] { yard_with(R"("solid": "Bushh")"); }, "has no node 'Bushh'"));
  EXPECT_TRUE(fails_with([] { yard_with(R"("wall_height": 2)"); }, "only for a level of tiles"));
}

TEST(MeshLevels, WithoutSuffixesAllCollidesBarWhatAStandInReplaces) {
  const auto plate = [](const std::string& name, int x, int y) {
    return fmt::format("o {0}\nv {1} {2} 0\nv {3} {2} 0\nv {1} {2} -2\nf -3 -2 -1\n", name, x, y,
                       x + 2);
  };
  const auto world = world_of_file("a.obj", plate("Rock", 0, 5) + plate("UCX_Rock_01", 0, 4) +
                                                plate("Path", 10, 1) + plate("Guide-noimp", 20, 1) +
                                                plate("Map-navmesh", 30, 1));
  EXPECT_EQ(top_at(*world, 0.5, 0.5), 4);
  EXPECT_EQ(top_at(*world, 10.5, 0.5), 1);
  EXPECT_EQ(world->solids().size(), 2U);
}

TEST(MeshLevels, AFaceWithANotchKeepsIt) {
  const auto world = world_of_file(
      "a.obj", "v 0 0 0\r\nv 4 0 0\r\nv 1 0 -1\r\nv 0 0 -4\r\nf 2 3 4 1 # a dart\r\n");
  EXPECT_EQ(top_at(*world, 2, 0.3), 0);
  EXPECT_EQ(top_at(*world, 0.3, 2), 0);
  EXPECT_EQ(top_at(*world, 1.8, 1.8), -1);
}

TEST(MeshLevels, ABufferMayBeAFileBesideIt) {
  std::string text = yard_file("gltf");
  const std::size_t uri = text.find("data:");
  text.replace(uri, text.find('"', uri) - uri, "my%20yard.bin");
  const std::string glb = yard_file("glb");
  const std::string data = glb.substr(glb.find(std::string("BIN\0", 4)) + 4);
  EXPECT_EQ(
      top_at(*mesh_world({{"in/a.gltf", text}, {"in/my yard.bin", data}}, R"("in/a.gltf")"), 5, 4),
      2);
  EXPECT_TRUE(fails_with([&] { world_of_file("a.gltf", text); }, "my yard.bin"));
}

TEST(MeshLevels, ABrokenFileIsRefusedWithItsCause) {
  const auto refused = [](const std::string& name, const std::string& bytes,
                          std::string_view cause) {
    EXPECT_TRUE(fails_with([&] { world_of_file(name, bytes); }, cause));
  };
  refused("a.obj", "v 0 0 0\nv 1,5 0 0\n", "a.obj:2:1: a vertex needs three finite numbers");
  refused("a.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\n\nf 1 2 4\n", "a.obj:5:1: a face uses vertex 4");
  refused("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2", "a face needs from 3");
  refused("a.obj", "v 0 0 0\nv 1e30 0 0\nv 0 0 1\nf 1 2 3", "not within the limit");
  refused("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3", "it has no area");
  refused("a.obj", "hello", "no triangles");
  refused("a.glb", yard_file("glb").substr(0, 900), "cut short");
  refused("a.glb", "version https://git-lfs", "not a glTF file");
  refused("a.gltf", yard_but(R"("count": 4)", R"("count": 4000000000)"), "runs past the end");
  refused("a.gltf", yard_but(R"("count": 4)", R"("count": 3)"), "uses vertex 3");
  refused("a.gltf", yard_but("[2, 3]", "[2, 1]"), "its own ancestor");
  refused("a.gltf", yard_but(R"("mesh": 0)", R"("mesh": 7)"), "refers to mesh 7");
  refused("a.gltf",
          yard_but(R"("scene": 0)", R"("extensionsRequired": ["KHR_draco_mesh_compression"])"),
          "export the file without it");
  EXPECT_TRUE(fails_with([] { mesh_world({{"a.obj", ""}}, R"("a.obj")", 2); }, "is a 3D level"));
}

TEST(MeshLevels, ASmallFileThatRepeatsAMeshPastTheLimitIsRefused) {
  Json document = Json::parse(yard_file("gltf"), "a.gltf");
  const Json primitive = document.at("meshes").items()[1].at("primitives").items()[0];
  Json mesh;
  document["nodes"] = Json::list();
  Json scene;
  for (int copy = 0; copy < 600; ++copy) {
    mesh["primitives"].push(primitive);
    document["nodes"].push(Json::object({{"mesh", 0}}));
    scene["nodes"].push(copy);
  }
  document["meshes"] = Json::list({mesh});
  document["scenes"] = Json::list({scene});
  EXPECT_TRUE(
      fails_with([&] { world_of_file("a.gltf", document.dump()); }, "limit of 4000000 triangles"));
}

TEST(MeshLevels, AnObjPastTheLimitIsRefusedBeforeItsFacesAreRead) {
  std::string face = "f";
  for (int corner = 0; corner < 1002; ++corner) face += " 9";
  std::string text;
  for (int copy = 0; copy < 4001; ++copy) text += face + " # and no more\n";
  EXPECT_TRUE(fails_with([&] { world_of_file("a.obj", text); }, "has 4001000 triangles, over"));
}

TEST(MeshLevels, ADamagedFileIsReadOrRefused) {
  Random random(1, "damage");
  int refusals = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const std::string extension = trial % 2 == 0 ? "glb" : "obj";
    std::string bytes = yard_file(extension);
    char& byte = bytes[random.below(bytes.size())];
    byte = static_cast<char>(std::isdigit(static_cast<unsigned char>(byte)) != 0
                                 ? '0' + random.below(10)
                                 : random.below(256));
    try {
      EXPECT_GT(world_of_file("a." + extension, bytes)->solids().size(), 0U);
    } catch (const Error&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 50);
}

}  // namespace
}  // namespace feelbench::test
