// A frame costs the same on a mesh of 10,000 triangles and of 1,000,000. Loading is timed apart.

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "feelbench/kernel/step.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench {
namespace {

constexpr int kFrames = 1200;

template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// Hills of 1 m squares. Larger ones have the same middle, so the hero's run is the same on all.
std::map<std::string, std::string> hills(std::int64_t triangles) {
  const auto half = static_cast<int>(std::ceil(std::sqrt(static_cast<double>(triangles) / 8)));
  const auto side = static_cast<std::uint32_t>(2 * half + 1);
  std::vector<float> vertices;
  std::vector<std::uint32_t> indices;
  for (int z = -half; z <= half; ++z) {
    for (int x = -half; x <= half; ++x) {
      const auto here = static_cast<std::uint32_t>(vertices.size() / 3);
      for (const double part : {1.0 * x, std::sin(x * 0.4) * std::cos(z * 0.3), 1.0 * z}) {
        vertices.push_back(static_cast<float>(part));
      }
      if (x == -half || z == -half) continue;
      indices.insert(indices.end(),
                     {here, here - side, here - side - 1, here, here - side - 1, here - 1});
    }
  }
  const std::string data = bytes_of(vertices) + bytes_of(indices);
  const std::string document = fmt::format(
      R"({{"asset": {{"version": "2.0"}}, "nodes": [{{"mesh": 0}}],
      "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "indices": 1}}]}}],
      "accessors": [{{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": {0}}},
        {{"bufferView": 0, "byteOffset": {1}, "componentType": 5125, "type": "SCALAR", "count": {2}}}],
      "bufferViews": [{{"buffer": 0, "byteLength": {3}}}],
      "buffers": [{{"uri": "hills.bin", "byteLength": {3}}}]}})",
      vertices.size() / 3, vertices.size() * sizeof(float), indices.size(), data.size());
  return {{"hills.gltf", document}, {"hills.bin", data}};
}

/// The hero runs and jumps round a circle of 20 m.
Setup runner_on(std::map<std::string, std::string> files, const char* mover) {
  files["run.json"] = fmt::format(R"json({{
    "dims": 3, "clock": {{"hz": 60, "seconds": 20}}, "world": {{"level": "hills.gltf"}},
    "actors": {{"hero": {{"position": [0, 2, -20], "mover": {{"model": "{}"}}, "machine": {{"update": [
      "let along = normalize(vec(-pos.z, 0, pos.x)) * 6",
      "vel = vec(along.x, -2 if grounded else vel.y - 20 * dt, along.z)",
      "if grounded and frame % 90 == 0: vel.y = 6"]}}}}}}}})json",
                                  mover);
  return Spec::load("run.json", std::make_shared<FileStore>(std::move(files))).bind();
}

void frame_on_mesh(benchmark::State& timer, const char* mover) {
  const Setup setup = runner_on(hills(timer.range(0)), mover);
  for ([[maybe_unused]] const auto pass : timer) {
    State state = setup.start;
    for (int frame = 0; frame < kFrames; ++frame) step(*setup.model, state);
    benchmark::DoNotOptimize(state);
  }
  timer.counters["per_frame"] = benchmark::Counter(
      kFrames, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert);
}

double bytes_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

void load_mesh(benchmark::State& timer) {
  const std::map<std::string, std::string> files = hills(timer.range(0));
  for ([[maybe_unused]] const auto pass : timer) {
    const double before = bytes_in_use();
    const Setup setup = runner_on(files, "godot");
    timer.counters["bytes_held"] = bytes_in_use() - before;
  }
}

void at_both_sizes(benchmark::internal::Benchmark* runs) {
  runs->ArgName("triangles")->Arg(10'000)->Arg(1'000'000)->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(frame_on_mesh, godot, "godot")->Apply(at_both_sizes);
BENCHMARK_CAPTURE(frame_on_mesh, unity, "unity")->Apply(at_both_sizes);
BENCHMARK(load_mesh)->Apply(at_both_sizes);

}  // namespace
}  // namespace feelbench
