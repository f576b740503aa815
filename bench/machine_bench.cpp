#include <benchmark/benchmark.h>

#include "feelbench/kernel/step.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench {
namespace {

/// A ring of states. Each passes on to the next, and also listens for an event of its own.
Setup ring_of_states(std::int64_t count) {
  Json scenario = Json::parse(R"({"clock": {"frames": 1}})", "ring");
  Json& actor = scenario["actors"]["a"];
  Json& states = actor["machine"]["states"];
  actor["input"].push(Json::object({{"frame", 0}, {"event", "next.please"}}));
  for (std::int64_t i = 0; i < count; ++i) {
    const std::string own = fmt::format("own{}", i);
    actor["input"].push(Json::object({{"frame", 0}, {"event", own}}));
    states[fmt::format("s{}", i)]["transitions"] =
        Json::list({Json::object({{"on", own}, {"to", "s0"}}),
                    Json::object({{"on", "next"}, {"to", fmt::format("s{}", (i + 1) % count)}})});
  }
  return Spec::from_json(scenario, "ring").bind();
}

/// An item is one event that leaves a state and enters another.
void dispatch_event(benchmark::State& bench) {
  constexpr int kEvents = 1000;
  const Setup setup = ring_of_states(bench.range(0));
  const Machine& machine = setup.model->actors.front()->machine;
  const EventId next = machine.find_event("next.please").value_or(0);
  State state = setup.start;
  for ([[maybe_unused]] auto round : bench) {
    for (int event = 0; event < kEvents; ++event) {
      machine.begin_frame(state);
      machine.dispatch(state, next);
    }
  }
  bench.SetItemsProcessed(bench.iterations() * kEvents);
}
BENCHMARK(dispatch_event)->Arg(10)->Arg(1000);

/// Actors in rows of 32, each of whom hits a neighbour on every other frame.
Setup brawling_crowd(std::int64_t count) {
  const Json brawler = Json::parse(R"j({
    "body": {"box": [1, 2]}, "mover": {"model": "translate"}, "vars": {"taken": 0},
    "machine": {
      "enter": "play(saw)",
      "clips": {"saw": {"frames": 2, "loop": true,
                        "hitboxes": [{"offset": [2, 1], "size": [2, 1], "data": {"damage": 1}}]}},
      "transitions": [{"on": "damaged", "do": "taken += other.damage"}]}})j",
                                   "crowd");
  Json scenario = Json::parse(R"({"dims": 2, "clock": {"frames": 1}})", "crowd");
  for (std::int64_t i = 0; i < count; ++i) {
    Json& actor = scenario["actors"][fmt::format("a{}", i)] = brawler;
    actor["position"] = Json::list({3 * (i % 32), 4 * (i / 32)});
  }
  return Spec::from_json(scenario, "crowd").bind();
}

/// Whole frames. An item is one actor's frame.
void step_brawl(benchmark::State& bench) {
  constexpr int kFrames = 10;
  const Setup setup = brawling_crowd(bench.range(0));
  State state = setup.start;
  for ([[maybe_unused]] auto round : bench) {
    for (int frame = 0; frame < kFrames; ++frame) step(*setup.model, state);
  }
  bench.SetItemsProcessed(bench.iterations() * kFrames * bench.range(0));
}
BENCHMARK(step_brawl)->Arg(10)->Arg(100)->Arg(1000);

}  // namespace
}  // namespace feelbench
