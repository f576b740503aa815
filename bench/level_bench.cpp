// A frame costs the same in a level ten and a hundred times larger. Loading is timed apart.

#include <benchmark/benchmark.h>

#include "feelbench/base/random.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench {
namespace {

constexpr int kBaseColumns = 200;
constexpr int kRows = 40;
constexpr int kFrames = 1200;

/// A floor under scattered blocks. A larger one starts with the same columns, so the hero's run is
/// the same in all.
std::string scattered_map(int columns) {
  std::string cells;
  for (int row = 0; row < kRows; ++row) {
    Random random(static_cast<std::uint64_t>(row));
    for (int column = 0; column < columns; ++column) {
      const bool block = random.uniform() < 0.04 && column > 4;
      cells += row == kRows - 1 || block ? "1," : "0,";
    }
  }
  return fmt::format(
      "<map width='{}' height='{}' tilewidth='16' tileheight='16'>"
      "<layer name='Blocks'><data encoding='csv'>{}</data></layer></map>",
      columns, kRows, cells);
}

Setup runner_in(const std::string& map, const std::vector<Override>& overrides = {}) {
  const char* scenario = R"json({
    "dims": 2, "unit": "px", "clock": {"hz": 60, "seconds": 20},
    "world": {"level": "map.tmx"},
    "actors": {"hero": {"position": [32, 16], "machine": "platformer",
                        "input": [{"at": 0, "move": [1, 0], "jump": "frame % 50 < 30"}]}}})json";
  const auto files = std::make_shared<FileStore>(
      std::map<std::string, std::string>{{"run.json", scenario}, {"map.tmx", map}});
  return Spec::load("run.json", files).bind(overrides);
}

void frame_in_level(benchmark::State& timer) {
  const Setup setup = runner_in(scattered_map(kBaseColumns * static_cast<int>(timer.range(0))));
  for ([[maybe_unused]] const auto pass : timer) {
    State state = setup.start;
    for (int frame = 0; frame < kFrames; ++frame) step(*setup.model, state);
    benchmark::DoNotOptimize(state);
  }
  timer.counters["per_frame"] = benchmark::Counter(
      kFrames, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert);
}
BENCHMARK(frame_in_level)
    ->ArgName("size")
    ->Arg(1)
    ->Arg(10)
    ->Arg(100)
    ->Unit(benchmark::kMillisecond);

/// With measures, and a stick that never holds one value twice.
void varied_play(benchmark::State& timer) {
  const Json trembling = Json::list({"random(0.9, 1)", 0});
  const Setup setup = runner_in(scattered_map(kBaseColumns), {{"hero.input.0.move", trembling}});
  for ([[maybe_unused]] const auto pass : timer) benchmark::DoNotOptimize(run(setup));
  timer.SetItemsProcessed(timer.iterations() * kFrames);
}
BENCHMARK(varied_play)->Unit(benchmark::kMillisecond);

void load_level(benchmark::State& timer) {
  const std::string map = scattered_map(kBaseColumns * static_cast<int>(timer.range(0)));
  for ([[maybe_unused]] const auto pass : timer) benchmark::DoNotOptimize(runner_in(map));
}
BENCHMARK(load_level)->ArgName("size")->Arg(1)->Arg(10)->Arg(100)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace feelbench
