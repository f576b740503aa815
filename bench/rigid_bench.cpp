// A rigid body's frame, on a floor of tiles between two walls. Loading is not timed.

#include <benchmark/benchmark.h>

#include "feelbench/kernel/step.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench {
namespace {

constexpr int kRigidFrames = 1000;

/// A capsule that a force runs to and fro, and that jumps every two seconds.
Setup runner_on_tiles(int dims, bool continuous) {
  Json scenario = Json::parse(R"json({
    "clock": {"hz": 50, "seconds": 20},
    "actors": {"hero": {"mover": {"model": "rigid", "gravity_scale": 2}, "machine": {"update": [
      "let wish = 7 if frame % 400 < 200 else -7",
      "add_force(ground(vec(wish - vel.x, 0)) * 12)",
      "if grounded and frame % 100 == 50: add_impulse(up * 8)"]}}}})json",
                              "rigid course");
  scenario["dims"] = dims;
  scenario["actors"]["hero"]["mover"]["continuous"] = continuous;
  const auto point = [&](int x, int y, int z) {
    return dims == 2 ? Json::list({x, y}) : Json::list({x, y, z});
  };
  for (int x = -4; x <= 20; ++x) {
    const int top = x == -4 || x == 20 ? 6 : 0;
    scenario["world"]["solids"].push(Json::object(
        {{"box", Json::object({{"min", point(x, -1, -5)}, {"max", point(x + 1, top, 5)}})}}));
  }
  return Spec::from_json(scenario, "rigid course").bind();
}

void rigid_frame(benchmark::State& timer) {
  const Setup setup = runner_on_tiles(static_cast<int>(timer.range(0)), timer.range(1) != 0);
  for ([[maybe_unused]] const auto pass : timer) {
    State state = setup.start;
    for (int frame = 0; frame < kRigidFrames; ++frame) step(*setup.model, state);
    benchmark::DoNotOptimize(state);
  }
  timer.counters["per_frame"] = benchmark::Counter(
      kRigidFrames, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert);
}
BENCHMARK(rigid_frame)
    ->ArgNames({"dims", "continuous"})
    ->ArgsProduct({{2, 3}, {0, 1}})
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace feelbench
