// What one camera or one replica adds to a frame, measures included. Each benchmark runs a shipped
// scenario with all but one of them taken out; `none` has none left.

#include <benchmark/benchmark.h>

#include <string>

#include "feelbench/scenario/spec.hpp"

namespace feelbench::bench {
namespace {

void watch(benchmark::State& state, const Spec& spec) {
  const Setup setup = spec.bind();
  std::int64_t frames = 0;
  for ([[maybe_unused]] auto iteration : state) frames += run(setup).frames;
  state.SetItemsProcessed(frames);
}

Spec with_only(const std::string& path, std::string_view group, std::string_view kept) {
  Json document = Spec::load(path).document();
  for (const char* key : {"measures", "expect", "trace"}) document.erase(key);
  std::erase_if(document[group].members(),
                [&](const Json::Member& member) { return member.key != kept; });
  return Spec::from_json(std::move(document), path);
}

void camera(benchmark::State& state, const char* name) {
  watch(state, with_only("scenarios/cameras/smoothers.json", "cameras", name));
}

void replica(benchmark::State& state, const char* name) {
  watch(state, with_only("scenarios/network/compare.json", "replicas", name));
}

BENCHMARK_CAPTURE(camera, none, "");
BENCHMARK_CAPTURE(camera, lerp, "lerp");
BENCHMARK_CAPTURE(camera, cinemachine, "cinemachine");
BENCHMARK_CAPTURE(replica, none, "");
BENCHMARK_CAPTURE(replica, snap, "snap");
BENCHMARK_CAPTURE(replica, buffered, "buffered");
BENCHMARK_CAPTURE(replica, mirror, "mirror");
BENCHMARK_CAPTURE(replica, prediction, "prediction");
BENCHMARK_CAPTURE(replica, rollback, "rollback");

}  // namespace
}  // namespace feelbench::bench
