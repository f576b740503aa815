// A frame among many solid actors, which should cost the same for each however many there are.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cstdint>
#include <utility>

#include "feelbench/kernel/step.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench::bench {
namespace {

constexpr int kFrames = 40;

/// They stand 2 m apart in rows of ten, and run and jump at random. Every fourth is pushable.
Spec crowd_of(std::int64_t count) {
  Json scenario = Json::parse(fmt::format(R"({{"dims": 3, "clock": {{"frames": {}}},
      "world": {{"solids": [{{"box": {{"min": [-50, -1, -50], "max": [9000, 0, 70]}}}}]}}}})",
                                          kFrames),
                              "crowd");
  const Json walker = Json::parse(R"json({"solid": true, "mover": {"model": "godot"},
      "body": {"capsule": {"radius": 0.5, "height": 2}}, "machine": {"update": [
        "if random() < 0.05: vel = vertical(vel) + direction(random(360)) * 4",
        "vel.y = 5 if grounded and random() < 0.01 else vel.y - 10 * dt"]}})json",
                                  "walker");
  for (std::int64_t index = 0; index < count; ++index) {
    Json& actor = scenario["actors"][fmt::format("a{}", index)] = walker;
    actor["position"] = Json::list({index / 10 * 2, 0, index % 10 * 2});
    actor["pushable"] = index % 4 == 0;
  }
  return Spec::from_json(std::move(scenario), "crowd");
}

/// An item is one frame of one actor.
void step_crowd(benchmark::State& timer) {
  const Setup setup = crowd_of(timer.range(0)).bind();
  State state = setup.start;
  for ([[maybe_unused]] auto iteration : timer) {
    state = setup.start;
    for (int frame = 0; frame < kFrames; ++frame) step(*setup.model, state);
  }
  timer.SetItemsProcessed(timer.iterations() * kFrames * timer.range(0));
}

BENCHMARK(step_crowd)->Arg(200)->Arg(2000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace feelbench::bench
