// What an audit costs as the actors grow in number. Each runs and jumps, and an item is one actor,
// so equal rates mean that the time is linear.

#include <benchmark/benchmark.h>

#include "feelbench/audit/audit.hpp"

namespace feelbench::bench {
namespace {

Spec runners(std::int64_t count) {
  Json document = Json::parse(R"({
    "dims": 2, "clock": {"hz": 60, "seconds": 3},
    "world": {"solids": [{"box": {"min": [-900, -1], "max": [900, 0]}}]}})",
                              "runners");
  Json actor = Json::parse(R"({"machine": "platformer", "input": [
    {"at": 0.2, "move": [1, 0]}, {"at": 1, "jump": true}, {"at": 1.3, "jump": false}]})",
                           "runner");
  for (std::int64_t i = 0; i < count; ++i) {
    actor["position"] = Json::list({3 * i, 0});
    document["actors"][fmt::format("runner{}", i)] = actor;
  }
  return Spec::from_json(document, "runners");
}

void audit_of(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(audit(runners(state.range(0))));
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

BENCHMARK(audit_of)->Arg(10)->Arg(40)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace feelbench::bench
