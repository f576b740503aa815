// Whole frames: input, script, move, events and measures. Loading is not timed.

#include "frame_bench.hpp"

#include "feelbench/base/random.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/scenario/spec.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench::bench {
namespace {

Setup load_jump() { return Spec::load("scenarios/jump.json").bind(); }

/// No two frames are alike, so no move can be reused.
Setup load_unsteady_jump() {
  Json scenario = Spec::load("scenarios/jump.json").document();
  scenario["actors"]["hero"]["machine"]["update"].push("vel.x += time / 10");
  return Spec::from_json(scenario, "unsteady jump").bind();
}

Setup load_speed_course() { return Spec::load("bench/courses/speed_course.json").bind(); }

/// A walled floor of 200 tiles, with a block on every 23rd and a ledge over every 31st.
Setup load_tile_course() {
  constexpr int kColumns = 200;
  constexpr int kSide = 16;
  Json scenario = Spec::load("bench/courses/tile_runner.json").document();
  const auto add_tile = [&](int column, int row) {
    const Json min = Json::list({column * kSide, row * kSide});
    const Json max = Json::list({(column + 1) * kSide, (row + 1) * kSide});
    scenario["world"]["solids"].push(
        Json::object({{"box", Json::object({{"min", min}, {"max", max}})}}));
  };
  for (int column = 0; column < kColumns; ++column) {
    add_tile(column, -1);
    if (column % 23 == 11) add_tile(column, 0);
    if (column % 31 >= 28) add_tile(column, 4);
    for (int row = 0; row < 14 && column % (kColumns - 1) == 0; ++row) add_tile(column, row);
  }
  for (int frame = 0; frame < scenario.at("clock").at("frames").integer(); frame += 45) {
    scenario["actors"]["hero"]["input"].push(
        Json::object({{"frame", frame}, {"jump", frame % 90 == 45}}));
  }
  // The stick never holds one value twice, so no move can be reused.
  Random tremor(1);
  for (int frame = 0; frame < scenario.at("clock").at("frames").integer(); ++frame) {
    const Json move = Json::list({(frame % 1800 < 900 ? 1 : -1) * tremor.uniform(0.9, 1), 0});
    scenario["actors"]["hero"]["input"].push(Json::object({{"frame", frame}, {"move", move}}));
  }
  return Spec::from_json(scenario, "tile course").bind();
}

Slot slot_of(const Setup& setup, std::string_view channel) {
  return setup.model->layout.find(channel)->slot;
}

PeerCourse course_for_peers(const Setup& setup) {
  const Model& model = *setup.model;
  const auto parameter = [&](std::string_view name) { return model.find_parameter(name)->value; };
  PeerCourse course{.solids = model.world->definition().solids,
                    .inputs = {},
                    .start = setup.start.get(model.actors[0]->body.pos),
                    .dt = 1 / model.clock.hz(),
                    .speed = parameter("speed"),
                    .gravity = parameter("gravity"),
                    .jump_velocity = parameter("jump_velocity")};
  const VecSlot move{slot_of(setup, "hero.input.move")};
  const Slot jump = slot_of(setup, "hero.input.jump");
  bool held = false;
  RowCallback record([&](const State& row) {
    if (row.moment.frame > 0) course.inputs.push_back({row.get(move), row.flag(jump) && !held});
    held = row.flag(jump);
  });
  run(setup, {&record});
  return course;
}

double path_length(const Setup& setup) {
  const VecSlot motion{slot_of(setup, "hero.motion")};
  double sum = 0;
  RowCallback add([&](const State& row) { sum += length(row.get(motion)) * row.moment.frame_dt; });
  run(setup, {&add});
  return sum;
}

void frame(benchmark::State& timer, Setup (*load)()) {
  const Setup setup = load();
  for ([[maybe_unused]] const auto pass : timer) benchmark::DoNotOptimize(run(setup));
  count_steps(timer, static_cast<std::size_t>(setup.model->clock.frames()), path_length(setup));
}
BENCHMARK_CAPTURE(frame, jump, load_jump)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(frame, unsteady_jump, load_unsteady_jump)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(frame, speed_course, load_speed_course)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(frame, tile_course, load_tile_course)->Unit(benchmark::kMillisecond);

}  // namespace

PeerCourse speed_course() { return course_for_peers(load_speed_course()); }
PeerCourse tile_course() { return course_for_peers(load_tile_course()); }

void count_steps(benchmark::State& timer, std::size_t steps, double path_length) {
  timer.SetItemsProcessed(timer.iterations() * static_cast<std::int64_t>(steps));
  timer.counters["path_length"] = path_length;
}

}  // namespace feelbench::bench
