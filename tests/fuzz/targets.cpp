// An input is a few files, each under a line "--- NAME", of which the first is the one to load.
// Their store is closed to the disk, so a mutated path leads nowhere.

#include "targets.hpp"

#include <algorithm>
#include <cstdlib>

#include "feelbench/base/text.hpp"
#include "feelbench/grid/path/pathfinder.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/scenario/machine_file.hpp"
#include "feelbench/scenario/machine_trial.hpp"
#include "feelbench/trace/diff.hpp"
#include "feelbench/trace/trace_hash.hpp"
#include "feelbench/world/levels/level_facts.hpp"
#include "feelbench/world/meshes/mesh_facts.hpp"
#include "feelbench/world/meshes/mesh_level.hpp"
#include "feelbench/world/movingai.hpp"

namespace feelbench::fuzz {
namespace {

constexpr std::int64_t kSteps = 40;

struct Files {
  explicit Files(std::string_view input) {
    std::map<std::string, std::string> texts;
    std::string* text = nullptr;
    for (const std::string_view line : split(input, '\n')) {
      if (line.starts_with("--- ")) {
        if (text == nullptr) first = line.substr(4);
        text = &texts[std::string(line.substr(4))];
      } else if (text != nullptr) {
        text->append(text->empty() ? "" : "\n").append(line);
      }
    }
    store = std::make_shared<FileStore>(std::move(texts), FileStore::Disk::closed);
  }

  [[nodiscard]] const std::string& text() const { return store->text(first); }

  std::string first;
  std::shared_ptr<FileStore> store;
};

/// Lets the next use of an input go ahead where one has refused it.
void attempt(FunctionRef<void()> use) {
  try {
    use();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

/// A short scenario is run and measured, and a long one only begun.
void play(const Spec& spec) {
  const Setup setup = spec.bind();
  const Model& model = *setup.model;
  TraceHash hash(model.layout);
  std::ignore = trace_columns(model.layout, model.trace);
  if (model.clock.frames() <= kSteps) {
    RowCallback observer([&](const State& state) { hash.add_row(state); });
    std::ignore = run(setup, {&observer}).to_json().dump(true);
    return;
  }
  State state = setup.start;
  for (std::int64_t frame = 0; frame < kSteps; ++frame) step(model, state);
  hash.add_row(state);
}

void play(Json scenario, const Files& files) {
  play(Spec::from_json(std::move(scenario), "fuzz.json", files.store));
}

Json parse(std::string_view text) { return Json::parse(text, "fuzz.json"); }

/// The file's lines are an actor's script, and the last is also a measure.
void fuzz_script(std::string_view input) {
  static const Json host = parse(R"({
    "dims": 2, "clock": {"frames": 3}, "params": {"speed": 4, "gravity": 30},
    "world": {"solids": [{"box": {"min": [-9, -1], "max": [9, 0]}, "tags": ["floor"]}]},
    "actors": {"hero": {
      "body": {"box": [1, 1]}, "mover": {"model": "godot"},
      "vars": {"a": 2, "b": 3, "out": 0, "v": [1, 2]},
      "machine": {"routines": {"twice": ["let step = 2", "if out > 10: return", "out += step"]},
                  "clips": {"swing": {}}, "states": {"idle": {}, "run": {}}},
      "input": [{"frame": 1, "move": [1, 0], "jump": true}]}}})");
  const Files files(input);
  Json lines = Json::list();
  for (const std::string_view line : split_lines(files.text())) lines.push(line);
  if (lines.items().empty()) return;
  Json scenario = host;
  if (extension_of(files.first) == ".measure") {
    scenario["measures"]["result"] = lines.items().back();
    scenario["expect"] = std::move(lines);
  } else {
    scenario["actors"]["hero"]["machine"]["update"] = std::move(lines);
  }
  play(std::move(scenario), files);
}

void fuzz_scenario(std::string_view input) {
  const Files files(input);
  const Spec spec = Spec::load(files.first, files.store);
  attempt([&] {
    spec.check_keys();
    std::ignore = spec.is_whole();
  });
  // Half of the inputs are cut short, so that their measures are taken too.
  play(input.size() % 2 == 0 ? spec : spec.with({{"clock.frames", kSteps / 4}}));
}

void fuzz_machine(std::string_view input) {
  const Files files(input);
  const HostedMachine hosted{.machine = load_machine({files.first, {}}, *files.store),
                             .files = files.store};
  std::ignore = lint_machine(hosted.machine);
  for (const std::string_view format : {"json", "dot", "mmd", "scxml"})
    attempt([&] { std::ignore = format_machine(hosted.machine, format); });
  std::ignore = try_machine(hosted, {"go", "jump.pressed", "landed", "damaged", "go"});
}

void fuzz_level(std::string_view input) {
  const Files files(input);
  std::ignore = levels::level_facts(*levels::load_level_file({files.first, {}}, *files.store));
  Json scenario = parse(R"({"clock": {"frames": 2}, "actors": {"hero": {"machine": {}}}})");
  scenario["world"]["level"] = files.first;
  scenario["dims"] = input.size() % 2 == 0 ? 2 : 3;
  play(std::move(scenario), files);
}

void fuzz_mesh(std::string_view input) {
  const Files files(input);
  if (!meshes::is_mesh_file(files.first)) return;
  std::ignore = meshes::mesh_facts({.file = {files.first, {}}}, *files.store);
  Json scenario = parse(R"json({"dims": 3, "clock": {"frames": 3}, "actors": {"hero": {
    "position": [0, 0.1, 0], "machine": {"update": ["vel = vec(3, -9, 1)"]}}}})json");
  scenario["world"]["level"] = files.first;
  scenario["actors"]["hero"]["mover"]["model"] = input.size() % 2 == 0 ? "godot" : "unity";
  play(std::move(scenario), files);
}

void fuzz_map(std::string_view input) {
  const Files files(input);
  const Grid grid = movingai::parse_map(files.text(), files.first);
  const auto queries = movingai::parse_queries(files.store->text("a.scen"), "a.scen", grid);
  for (const std::string_view name : {"astar", "jps", "jps+"}) {
    const path::Pathfinder finder(grid, {}, path::algorithm_named(name));
    for (const movingai::Query& query : queries)
      finder.find(query.start, query.goal, path::thread_workspace(finder.map()));
  }
}

/// A stored trace is read from disk, so it goes through a file of a fixed name.
void compare_as_trace(const Files& files) {
  const std::string path = extension_of(files.first) == ".jsonl" ? "trace.jsonl" : "trace.csv";
  write_text(path, files.text());
  TraceReader old(path);
  TraceReader fresh(path);
  const TraceDifference difference = diff_traces(old, fresh, 0);
  if (difference.first_frame) std::abort();
}

void fuzz_recording(std::string_view input) {
  static const std::vector<Json> hosts = parse(R"([
    {"dims": 2, "actors": {"hero": {"recording": "take.csv"}}},
    {"dims": 3, "clock": {"hz": 50, "frames": 20}, "actors": {"hero": {"recording": "take.csv"}}},
    {"dims": 2, "actors": {"hero": {"recorded_input": "take.csv",
                                    "machine": {"update": ["vel = input.move"]}}}},
    {"dims": 2, "clock": {"frame_times": "take.csv"}, "actors": {"hero": {"machine": {}}}},
    {"dims": 2, "clock": {"hz": 10, "frames": 30},
     "actors": {"hero": {"machine": {"update": ["vel.x = 1"]}}},
     "links": {"line": {"recording": "take.csv"}},
     "replicas": {"ghost": {"of": "hero", "link": "line"}}}])")
                                             .items();
  const Files files(input);
  attempt([&] { compare_as_trace(files); });
  const Files renamed("--- take.csv\n" + files.text());
  for (const Json& host : hosts) attempt([&] { play(host, renamed); });
}

}  // namespace

Target target_named(std::string_view kind) {
  const std::map<std::string_view, Target> targets{
      {"script", fuzz_script},      {"scenario", fuzz_scenario}, {"machine", fuzz_machine},
      {"level", fuzz_level},        {"mesh", fuzz_mesh},         {"map", fuzz_map},
      {"recording", fuzz_recording}};
  if (!targets.contains(kind))
    fail({}, "give --kind=script, scenario, machine, level, mesh, map or recording");
  return targets.at(kind);
}

}  // namespace feelbench::fuzz
