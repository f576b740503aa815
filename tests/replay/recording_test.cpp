#include "feelbench/base/text.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/trace/trace_writer.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench {
namespace {

using test::Played;

/// A scenario whose hero replays `csv`. `keys` go in the recording, and `top` in the scenario.
Spec replaying(const std::string& csv, std::string_view keys = "", std::string_view top = "") {
  const std::string json = fmt::format(
      R"({{"dims": 2, {} "actors": {{"hero": {{"recording": {{{} "file": "take.csv"}}}}}}}})", top,
      keys);
  return Spec::from_json(
      Json::parse(json, "real.json"), "real.json",
      std::make_shared<FileStore>(std::map<std::string, std::string>{{"take.csv", csv}}));
}

/// At 20 Hz, a run at 2 m/s with a jump from 0.5 s to 1.5 s that peaks at 4 m.
std::string jump_rows(FunctionRef<std::string(double t, double x, double y, int grounded)> row) {
  std::string text;
  for (int frame = 0; frame <= 40; ++frame) {
    const double t = frame / 20.0;
    const double y = std::max(0.0, 4 - 16 * (t - 1) * (t - 1));
    text += row(t, 2 * t, y, y == 0 ? 1 : 0) + "\n";
  }
  return text;
}

/// `pattern` takes time, x, y, grounded, -32 y, 32 x, milliseconds and a frame number.
std::string jump_csv(const std::string& header, std::string_view pattern = "{0},{1},{2},{3}") {
  return header + "\n" + jump_rows([&](double t, double x, double y, int grounded) {
           return fmt::format(fmt::runtime(pattern), t, x, y, grounded, -32 * y, 32 * x,
                              std::round(t * 1000 + 5000), std::round(t * 20 + 100));
         });
}

void expect_the_jump(const Played& played) {
  EXPECT_EQ(played.result.frames, 40);
  EXPECT_NEAR(played.measure("hero.jump_height"), 4, 1e-9);
  EXPECT_NEAR(played.measure("hero.time_to_apex"), 0.5, 1e-9);
  EXPECT_NEAR(played.measure("hero.jump_distance"), 2, 1e-9);
  EXPECT_NEAR(played.measure("hero.top_speed"), 2, 1e-9);
}

std::string warnings_of(const Spec& spec) { return join(spec.bind().model->warnings, "\n"); }

TEST(Recording, GivesItsOwnClockAndTheBuiltInMeasures) {
  const Spec spec = replaying(jump_csv("time,x,y,grounded"));
  const Played played(spec);
  expect_the_jump(played);
  EXPECT_EQ(played.setup.model->clock.hz(), 20);
  EXPECT_EQ(played.texts("hero.events")[30], "landed");
  EXPECT_EQ(warnings_of(spec), "");
}

TEST(Recording, ReadsTheSameHoweverItWasSaved) {
  std::string european = jump_csv("Time;X;Y;Grounded", "{0};{1};{2};{3}");
  std::replace(european.begin(), european.end(), '.', ',');
  const std::vector<std::pair<std::string, std::string>> files{
      {european, ""},
      {jump_csv("Take 3, level 1\n\nTIME\tPOS.X\tPOS.Y\tGROUNDED\r", "{0}\t{1}\t{2}\t{3}\r"), ""},
      {jump_csv("Time (ms),Position X (m),Position Y (m),grounded", "{6},{1},{2},{3}"), ""},
      {jump_csv("time,x,y,grounded", "{6},{1},{2},{3}"), R"("time_unit": "ms",)"},
      {jump_csv("time,x,y,grounded", "{0},{5},{4},{3}"), R"("y_down": true, "scale": "1 / 32",)"},
      {jump_csv("tick,x,y,grounded", "{7},{1},{2},{3}"), R"("hz": 20,)"},
      {jump_csv("time,player.pos.x,player.pos.y,player.grounded"), ""},
      {jump_csv("t,a,b,floor"),
       R"("columns": {"time": "t", "x": "a", "pos.y": "b", "grounded": "floor"},)"},
      {jump_csv("time,x,y", "{0},{1},{2}"), ""}};
  for (const auto& [csv, keys] : files) {
    SCOPED_TRACE(csv.substr(0, 60));
    expect_the_jump(Played(replaying(csv, keys)));
  }
}

TEST(Recording, NamesWhatItCannotRead) {
  const std::vector<std::pair<std::string, std::string>> files{
      {jump_csv("time,x,y,grounded", "{0},{5},{4},{3}"), "\"y_down\": true"},
      {jump_csv("time,x,y,grounded", "{6},{1},{2},{3}"), "`time_unit`"},
      {jump_csv("time,x (px),y (px),grounded"), "`scale`"},
      {jump_csv("time,a,b,grounded"), "no column `x` or `y`"},
      {jump_csv("time,x,pos.x,grounded"), "both stand for pos.x"},
      {jump_csv("time,a.pos.y,b.pos.y,grounded"), "say whose to take"},
      {"x,y\n0,0\n", "no header line"},
      {"time,x\n0,0\n", "two rows or more"},
      {"time,x\n0,0\n0.2,1\n0.1,2\n", "take.csv:4: 'time' must grow"},
      {"time,x\n0,0\n0.1,far\n", "take.csv:3: 'far' in column 'x' is not a number"},
      {"time,x\n0,0\n#N/A,1\n0.2,2\n", "take.csv:3: '#N/A' in column 'time'"},
      {"time,x\n0,0\n0,1,2,5\n", "decimal commas"},
      {"time,x,input.move.x\n0,0,0\n0.1,0,127\n", "from -1 to 1"}};
  for (const auto& file : files)
    EXPECT_TRUE(test::fails_with([&] { Played played(replaying(file.first)); }, file.second));
}

TEST(Recording, NotesTheColumnsThatItIgnores) {
  EXPECT_NE(warnings_of(replaying("time,x,mood\n0,0,fine\n0.1,1,good\n")).find("'mood'"),
            std::string::npos);
}

TEST(Recording, DoesNotGuessThatASlopeIsAJump) {
  const Played played(replaying("time,y\n0,0\n0.2,0\n0.4,1\n0.6,2\n0.8,2\n1,3.5\n1.2,2\n1.4,2\n"));
  EXPECT_EQ(played.column("hero.grounded"), (std::vector<double>{1, 1, 1, 1, 1, 0, 1, 1}));
}

TEST(Recording, TakesAnEnginesCreepForStandingStill) {
  const Played played(
      replaying("time,x,input.move.x\n0,0,0\n0.1,0.00001,0\n0.2,0.00003,0\n0.3,0.5,1\n"));
  EXPECT_NEAR(played.measure("hero.time_to_top_speed"), 0.1, 1e-12);
  EXPECT_EQ(played.measure("hero.input_to_motion"), 1);
}

TEST(Recording, KeepsUnevenFrameTimes) {
  const Played played(replaying("time,x\n7,0\n7.01,0.03\n7.06,0.18\n7.08,0.24\n"));
  EXPECT_EQ(played.column("time"), (std::vector{0.0, 0.01, 0.06, 0.08}));
  EXPECT_NEAR(played.measure("hero.top_speed"), 3, 1e-9);
}

TEST(Recording, TakesRoundedTimesForTheRateThatTheyCameFrom) {
  std::string csv = "time,x\n";
  for (int frame = 0; frame <= 90; ++frame) csv += fmt::format("{:.3f},{}\n", frame / 60.0, frame);
  EXPECT_NEAR(Played(replaying(csv)).measure("hero.top_speed"), 60, 1e-9);
}

TEST(Recording, IsSampledAtTheScenariosRateIfItHasOne) {
  const Played played(replaying(jump_csv("time,x,y,grounded"), "", R"("clock": {"hz": 50},)"));
  EXPECT_EQ(played.result.frames, 100);
  EXPECT_NEAR(played.column("hero.pos.x")[7], 2 * 7 / 50.0, 1e-12);
  EXPECT_NEAR(played.measure("hero.jump_height"), 4, 1e-9);
}

/// A row a frame, of a body that `speed_at` moves in steps at `physics_hz`.
std::string drawn_csv(double fps, double physics_hz, FunctionRef<double(double t)> speed_at) {
  std::string csv = "time,x,y,grounded,input.move.x\n";
  double x = 0;
  int steps = 0;
  for (int frame = 0; frame <= 3 * fps; ++frame) {
    const double t = frame / fps;
    for (; (steps + 0.7) / physics_hz <= t; ++steps) x += speed_at(steps / physics_hz) / physics_hz;
    csv += fmt::format("{:.9f},{:.6f},0,1,{}\n", t, x, t > 0.5 && t <= 2 ? 1 : 0);
  }
  return csv;
}

TEST(Recording, HasTheSpeedOfItsPhysicsAtAnyFrameRate) {
  const auto at_once = [](double t) { return t >= 0.5 && t < 2 ? 5.0 : 0.0; };
  // Up to 5 in half a second, and down in a quarter.
  const auto eased = [](double t) {
    return std::clamp(std::min(10 * (t - 0.5), 5 - 20 * (t - 2)), 0.0, 5.0);
  };
  for (const double fps : {30, 45, 60, 75, 144, 240}) {
    for (const double physics_hz : {30, 50, 60}) {
      SCOPED_TRACE(fmt::format("{} fps, {} Hz", fps, physics_hz));
      const Played sudden(replaying(drawn_csv(fps, physics_hz, at_once)));
      EXPECT_NEAR(sudden.measure("hero.top_speed"), 5, 1e-3);
      const Played gentle(replaying(drawn_csv(fps, physics_hz, eased)));
      EXPECT_NEAR(gentle.measure("hero.top_speed"), 5, 1e-3);
      // The first step after the release is still at full speed. A slow frame hides steps.
      EXPECT_NEAR(gentle.measure("hero.stopping_time"),
                  (1 + std::ceil(physics_hz / 4)) / physics_hz, fps < physics_hz ? 1 / fps : 1e-6);
    }
  }
}

TEST(Recording, MeasuresNothingAcrossARespawn) {
  for (const bool marked : {true, false}) {
    const std::string csv = jump_rows([&](double t, double x, double y, int grounded) {
      const bool back = t > 1.22;
      return fmt::format("{},{},{},{}{}", t, back ? x - 30 : x, back ? y + 6 : y, grounded,
                         marked ? t == 1.25 ? ",1" : ",0" : "");
    });
    const Played played(
        replaying((marked ? "time,x,y,grounded,teleported\n" : "time,x,y,grounded\n") + csv));
    EXPECT_NEAR(played.measure("hero.jump_height"), 4, 1e-9);
    EXPECT_NEAR(played.measure("hero.top_speed"), 2, 1e-9);
    EXPECT_TRUE(std::isnan(played.measure("hero.jump_distance")));
  }
}

TEST(Recording, LeavesOutALastLineThatIsCutAnywhere) {
  const std::string whole = jump_csv("time,grounded,y,x", "{0:.3f},{3},{2:.6f},{1:.6f}");
  const std::string next = "2.050,1,0.000000,4.100000";
  for (std::size_t size = 0; size < next.size(); ++size)
    expect_the_jump(Played(replaying(whole + next.substr(0, size))));
  EXPECT_EQ(Played(replaying(whole + next)).result.frames, 41);
}

TEST(Recording, StandsStillOnceItHasEnded) {
  const Spec spec = replaying(jump_csv("time,x,y,grounded"), "", R"("clock": {"seconds": 3},)");
  EXPECT_EQ(Played(spec).last("hero.pos.x"), 4);
  EXPECT_NE(warnings_of(spec).find("ends at 2 s"), std::string::npos);
}

TEST(Recording, LetsMeasuresAskForItsStates) {
  const Played played(replaying("frame,x,state\n0,0,idle\n1,1,run\n2,2,run\n3,2,idle\n", "",
                                R"json("clock": {"hz": 10},
                                "measures": {"running": "duration(in_state(run))"},)json"));
  EXPECT_EQ(played.texts("hero.state")[1], "run");
  EXPECT_NEAR(played.measure("running"), 0.2, 1e-12);
}

/// A simulated jump with a camera and a replica, and its trace on disk.
class RecordedTrace : public ::testing::Test {
 protected:
  RecordedTrace() {
    TraceWriter writer(path, simulated.setup.model->layout, {});
    for (const State& row : simulated.rows) writer.add_row(row);
    writer.commit();
  }

  const Spec spec = test::spec_of(R"json({
    "dims": 2, "clock": {"hz": 60, "seconds": 2},
    "world": {"solids": [{"box": {"min": [-10, -1], "max": [99, 0]}}]},
    "actors": {"hero": {"body": {"box": [1, 2]}, "mover": {"model": "godot"},
      "machine": {"update": ["if pressed(jump) and grounded: vel.y = 12", "vel.y -= 40 * dt",
                             "vel.x = move_toward(vel.x, input.move.x * 6, 30 * dt)"]},
      "input": [{"at": 0.1, "move": [1, 0]}, {"at": 0.5, "jump": true}, {"at": 0.6, "jump": false},
                {"at": 1.5, "move": [0, 0]}]}},
    "cameras": {"main": {"follow": "hero", "smoothing": {"model": "lerp", "rate": 5}}},
    "links": {"net": {"latency": 0.05}},
    "replicas": {"ghost": {"of": "hero", "link": "net", "send_hz": 20}}})json");
  const Played simulated{spec};
  const test::TempFolder folder;
  const std::string path = folder.path("trace.csv");
};

TEST_F(RecordedTrace, GetsTheMeasuresCameraAndReplicaOfTheRunThatItRecords) {
  const Played replayed(spec, {{"hero.input", Json()}, {"hero.recording", path}});
  for (const MeasureResult& measure : simulated.result.measures)
    EXPECT_EQ(Json(replayed.measure(measure.name)), Json(measure.value)) << measure.name;
  for (const char* channel : {"main.pos.x", "ghost.pos.y", "hero.vel.y", "hero.input.jump"})
    EXPECT_EQ(replayed.column(channel), simulated.column(channel)) << channel;
}

TEST_F(RecordedTrace, DrivesASimulatedActorAlongTheSamePath) {
  const Played driven(spec, {{"hero.input", Json()}, {"hero.recorded_input", path}});
  EXPECT_EQ(driven.column("hero.pos.x"), simulated.column("hero.pos.x"));
  EXPECT_EQ(driven.column("hero.pos.y"), simulated.column("hero.pos.y"));
}

TEST_F(RecordedTrace, LosesNoShortPressAtALowerRate) {
  const std::string tap =
      folder.write("tap.csv", "time,Input Jump\n0,0\n0.51,0\n0.52,1\n0.53,0\n2,0\n");
  const Played driven(spec, {{"clock.hz", 10}, {"hero.recorded_input", tap}});
  EXPECT_NEAR(driven.measure("hero.jump_height"), (8 + 4) * 0.1, 0.01);
}

TEST(Recording, MeasuresARealGodotJumpAsItsRuleGives) {
  REQUIRE_SHARED("reference/godot/2d_jumps.csv");
  const Played played(replaying(read_text(test::shared("reference/godot/2d_jumps.csv")), "",
                                R"("unit": "px", "clock": {"hz": 60},)"));
  // 25 rising frames, the first at 400 px/s and each 980 / 60 slower.
  EXPECT_NEAR(played.measure("hero.jump_height"), (25 * 400 - 980 / 60.0 * 300) / 60, 0.1);
}

}  // namespace
}  // namespace feelbench
