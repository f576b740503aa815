// Godot 4 on the tile course, headless and as fast as it will go. The script reports the processor
// time that its frames took, so starting the engine and building the level are not counted.

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "../frame_bench.hpp"
#include "feelbench/base/files.hpp"

namespace feelbench::bench {
namespace {

/// With y down, as Godot has it.
Json course_for_godot(const PeerCourse& course) {
  Json json = Json::object({{"start", Json::list({course.start.x, -course.start.y})},
                            {"speed", course.speed},
                            {"gravity", course.gravity},
                            {"jump_velocity", course.jump_velocity}});
  for (const SolidDefinition& solid : course.solids) {
    const Box& box = solid.outline.box;
    json["tiles"].push(Json::list({box.centre().x, -box.centre().y, box.size().x, box.size().y}));
  }
  for (const PeerCourse::Input& input : course.inputs) {
    json["moves"].push(input.move.x);
    json["jumps"].push(input.jump_pressed);
  }
  return json;
}

void godot(benchmark::State& timer) {
  if (std::getenv("GODOT") == nullptr) return timer.SkipWithError("GODOT names no Godot 4");
  namespace fs = std::filesystem;
  const PeerCourse course = tile_course();
  const fs::path folder = fs::temp_directory_path() / fmt::format("feelbench-godot-{}", getpid());
  fs::create_directory(folder);
  fs::copy_file("bench/peers/godot.gd", folder / "runner.gd");
  std::ofstream(folder / "project.godot") << "config_version=5\n";
  std::ofstream(folder / "course.json") << course_for_godot(course).dump();
  const std::string command = fmt::format(
      R"(HOME='{0}' "$GODOT" --headless --path '{0}' --fixed-fps 60 -s runner.gd >/dev/null)",
      folder.string());

  double path = 0;
  for ([[maybe_unused]] const auto pass : timer) {
    // NOLINTNEXTLINE(bugprone-command-processor): the command holds no text of a user's.
    if (std::system(command.c_str()) != 0) {
      timer.SkipWithError("Godot failed");
      break;
    }
    const Json result = Json::parse(read_text((folder / "result.json").string()), "result.json");
    timer.SetIterationTime(result.at("seconds").number());
    path = result.at("path_length").number();
  }
  fs::remove_all(folder);
  count_steps(timer, course.inputs.size(), path);
}
BENCHMARK(godot)->Name("godot/tile_course")->UseManualTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace feelbench::bench
