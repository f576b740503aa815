#include "feelbench/profile/profile.hpp"

#include <cmath>

#include "feelbench/profile/report.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench {
namespace {

using profiling::Role;

constexpr double kFrame = 1.0 / 60;

Spec preset(const std::string& name, const std::vector<Override>& overrides = {}) {
  return Spec::load("scenarios/presets/" + name + ".json").with(overrides);
}

double figure_of(const Spec& spec, Figure figure) {
  return take_profile(spec, {.figures = {figure}})[figure];
}

/// A box 1 m tall that Godot's mover moves by these lines, under a gravity of 30.
Spec scripted(const std::string& lines, const std::string& clock = "", int dims = 2) {
  return test::spec_of(fmt::format(
      R"json({{"dims": {}, "clock": {{"frames": 1{}}}, "actors": {{"hero": {{
        "body": {{"box": {}}}, "mover": {{"model": "godot", "safe_margin": 0.0001}},
        "vars": {{"left": 0, "timer": 0}},
        "machine": {{"fixed_update": ["vel.y -= 30 * dt", {}]}}}}}}}})json",
      dims, clock, dims == 2 ? "[0.5, 1]" : "[0.5, 1, 0.5]", lines));
}

/// The height of a jump whose first step has no gravity.
double stepped_height(double launch, double gravity, double hz = 60) {
  double height = 0;
  for (int step = 0; launch - gravity * step / hz > 0; ++step)
    height += (launch - gravity * step / hz) / hz;
  return height;
}

std::string control(const Profile& profile, Role role) {
  const auto& found = profile.controls[role];
  return found ? found->text() : "";
}

TEST(Profile, StandsARigidBodyOnTheMaterialThatItStartsOn) {
  const Spec stone = Spec::load("scenarios/ported/unity_rigidbody2d.json");
  const double gravity = 3 * 9.81;
  const Profile profile = take_profile(stone);
  const double speed = 7 - 0.4 * gravity / 12;
  EXPECT_NEAR(profile[Figure::top_speed], speed, 1e-3);
  EXPECT_NEAR(profile[Figure::stopping_time], speed / (0.4 * gravity), 0.03);
  EXPECT_NEAR(profile[Figure::jump_height], stepped_height(12 - gravity / 50, gravity, 50), 0.01);
  EXPECT_EQ(profile[Figure::air_jumps], 0);

  const Spec ice = stone.with({Override::parse("hero.position=[20, 0]")});
  EXPECT_NEAR(figure_of(ice, Figure::top_speed), 7 - std::sqrt(0.4 * 0.01) * gravity / 12, 1e-3);
}

TEST(Profile, GivesThePlatformersFiguresByFormula) {
  const Profile profile = take_profile(preset("platformer"));
  const double air_time = 0.4 * (1 + 1 / std::sqrt(1.5));
  const double launch = 2 * 3.5 / 0.4;
  const double gravity = launch / 0.4;
  const double cut = (launch - gravity * kFrame) / 2;

  EXPECT_NEAR(profile[Figure::top_speed], 8, 1e-9);
  EXPECT_NEAR(profile[Figure::time_to_top_speed], 8.0 / 80, 1.01 * kFrame);
  EXPECT_NEAR(profile[Figure::stopping_time], 8.0 / 100, 1.3 * kFrame);
  EXPECT_NEAR(profile[Figure::stopping_distance], 8.0 * 8 / (2 * 100), 1e-6);
  EXPECT_NEAR(profile[Figure::turn_around_time], 8.0 / 80, 1.01 * kFrame);
  EXPECT_NEAR(profile[Figure::jump_height], 3.5, 1e-3);
  EXPECT_NEAR(profile[Figure::time_to_apex], 0.4, 1e-9);
  EXPECT_NEAR(profile[Figure::air_time], air_time, kFrame);
  EXPECT_NEAR(profile[Figure::short_hop_height],
              (launch - gravity * kFrame / 2) * kFrame + cut * cut / (2 * gravity), 1e-3);
  EXPECT_NEAR(profile[Figure::jump_distance], 8 * air_time, 8 * kFrame);
  EXPECT_EQ(profile[Figure::air_jumps], 0);
  EXPECT_NEAR(profile[Figure::fall_speed], 25, 1e-6);
  EXPECT_NEAR(profile[Figure::coyote_time], 0.1, 1e-9);
  EXPECT_NEAR(profile[Figure::jump_buffer], 0.1, 1e-9);
  EXPECT_EQ(profile[Figure::input_latency], 1);
  EXPECT_EQ(profile.other_inputs, (std::vector<std::string>{"dash", "sprint"}));
}

TEST(Profile, SeesThroughWholePixelsToCelestesFigures) {
  const Profile profile = take_profile(preset("precision"));

  EXPECT_NEAR(profile[Figure::top_speed], 90, 1e-3);
  EXPECT_NEAR(profile[Figure::time_to_top_speed], 90.0 / 1000, kFrame);
  EXPECT_EQ(profile[Figure::jump_height], std::round(26.75));
  EXPECT_EQ(profile[Figure::short_hop_height], 7);
  EXPECT_NEAR(profile[Figure::fall_speed], 160, 1e-3);
  EXPECT_NEAR(profile[Figure::coyote_time], 5 * kFrame, 1e-9);
}

TEST(Profile, KeepsWithinTheFightersBlastZones) {
  const Profile profile = take_profile(preset("fighter"));

  EXPECT_NEAR(profile[Figure::jump_height], stepped_height(3.68, 0.23, 1), 0.01);
  EXPECT_NEAR(profile[Figure::short_hop_height], stepped_height(2.1, 0.23, 1), 0.01);
  EXPECT_NEAR(profile[Figure::fall_speed], 2.8 * 60, 1e-6);
  EXPECT_EQ(profile[Figure::air_jumps], 1);
  EXPECT_EQ(profile[Figure::coyote_time], 0);
}

TEST(Profile, AHeldButtonThatRepeatsIsNoBuffer) {
  const Profile profile = take_profile(preset("arena"));

  EXPECT_NEAR(profile[Figure::top_speed], 320, 1e-6);
  EXPECT_NEAR(profile[Figure::jump_height], 270.0 * 270 / (2 * 800), 0.05);
  EXPECT_EQ(profile[Figure::jump_buffer], 0);
  EXPECT_TRUE(std::isnan(profile[Figure::fall_speed]));
}

TEST(Profile, FlyingIsNoAirJump) { EXPECT_EQ(figure_of(preset("rpg"), Figure::air_jumps), 0); }

TEST(Profile, WalkersHaveASpeedAndNoJump) {
  const std::vector<std::pair<Spec, double>> walkers{{preset("top_down"), 6},
                                                     {preset("translate"), 5},
                                                     {preset("character"), 5},
                                                     {Spec::load("scenarios/grid_walk.json"), 2}};
  for (const auto& [spec, speed] : walkers) {
    const Profile profile = take_profile(spec);
    EXPECT_NEAR(profile[Figure::top_speed], speed, 1e-6) << spec.name();
    for (auto i = static_cast<int>(Figure::jump_height); i <= static_cast<int>(Figure::jump_buffer);
         ++i)
      EXPECT_TRUE(std::isnan(profile[static_cast<Figure>(i)])) << spec.name();
  }
}

TEST(Profile, FindsAssistsOfAnyLengthBesideAirJumps) {
  for (const auto& [frames, air_jumps] : {std::pair{0, 1}, {3, 2}, {29, 0}}) {
    const double seconds = (frames + 0.5) * kFrame;
    const Spec spec =
        preset("platformer",
               {{"coyote_time", seconds}, {"jump_buffer", seconds}, {"air_jumps", air_jumps}});
    const Profile profile = take_profile(
        spec, {.figures = {Figure::coyote_time, Figure::jump_buffer, Figure::air_jumps}});

    EXPECT_NEAR(profile[Figure::coyote_time], frames * kFrame, 1e-9);
    EXPECT_NEAR(profile[Figure::jump_buffer], frames * kFrame, 1e-9);
    EXPECT_EQ(profile[Figure::air_jumps], air_jumps);
  }
}

TEST(Profile, JumpsThatAreCountedFromTheGroundAreNoCoyoteTime) {
  const Profile profile = take_profile(scripted(R"json("vel.x = 4 * input.move.x",
      "if grounded: left = 2", "if pressed(jump) and left > 0: vel.y = 9; left -= 1")json"));

  EXPECT_EQ(profile[Figure::air_jumps], 1);
  EXPECT_EQ(profile[Figure::coyote_time], 0);
}

TEST(Profile, AirControlIsTheShareOfSteeringThatIsLeft) {
  const auto with = [](double share) {
    return figure_of(scripted(fmt::format(R"json("vel.x = input.move.x * (4 if grounded else {})",
        "if pressed(jump) and grounded: vel.y = 9")json",
                                          4 * share)),
                     Figure::air_control);
  };
  for (const double share : {0.0, 0.25, 1.0}) EXPECT_NEAR(with(share), share, 1e-6);
}

TEST(Controls, AreFoundByWhatTheyDoWhateverTheirNames) {
  const Profile profile = take_profile(scripted(R"json(
      "if pressed(right): timer = 0.2", "timer -= dt",
      "vel.x = 15 if timer > 0 else (input.b - input.c) * (6 if input.a else 3)",
      "if pressed(jump) and grounded: left = 1",
      "if pressed(e) and grounded: vel.y = 2", "if pressed(f) and grounded: vel.y = 9")json"));

  EXPECT_NEAR(profile[Figure::top_speed], 3, 1e-6);
  EXPECT_EQ(control(profile, Role::jump), "f");
  EXPECT_NEAR(profile[Figure::jump_height], stepped_height(9, 30), 1e-3);
}

TEST(Controls, ForwardIsWhereverItsControlLeadsIn3D) {
  const Profile profile = take_profile(
      scripted(R"json("vel.x = 5 * input.Vertical", "vel.z = -2 * input.Horizontal")json", "", 3));

  EXPECT_EQ(control(profile, Role::back), "Vertical -1");
  EXPECT_NEAR(profile[Figure::top_speed], 5, 1e-6);
}

TEST(Controls, APressThatWakesTheActorIsMade) {
  const Profile profile =
      take_profile(Spec::load("scenarios/walk_and_fly.json"), {.figures = {Figure::top_speed}});

  EXPECT_EQ(profile.controls.staging.wake.input, "toggle");
  EXPECT_NEAR(profile[Figure::top_speed], 5, 1e-6);
}

TEST(Controls, AJumpMayComeWhenTheButtonIsLetGo) {
  const Spec spec = scripted(R"json("if input.jump: timer = min(timer + dt, 0.5)",
      "if released(jump) and grounded: vel.y = 3 + 12 * timer; timer = 0")json");

  EXPECT_NEAR(figure_of(spec, Figure::jump_height), stepped_height(9, 30), 1e-3);
  EXPECT_NEAR(figure_of(spec, Figure::short_hop_height), stepped_height(3.2, 30), 1e-3);
}

TEST(Profile, SeesThroughAFixedStepThatIsNotTheFrame) {
  for (const char* clock : {R"(, "fixed_hz": 50)", R"(, "fixed_hz": 50, "interpolate": true)",
                            R"(, "fixed_hz": 50, "hz": 30)", R"(, "fixed_hz": 50, "hz": 144)"}) {
    const Profile profile = take_profile(scripted(R"json("vel.y = max(vel.y, -12)",
        "vel.x = move_toward(vel.x, 4 * input.move.x, 10 * dt)",
        "if input.jump and grounded: vel.y = 9")json",
                                                  clock));

    EXPECT_NEAR(profile[Figure::top_speed], 4, 1e-6) << clock;
    EXPECT_NEAR(profile[Figure::time_to_top_speed], 0.4, 0.04) << clock;
    EXPECT_NEAR(profile[Figure::short_hop_height], stepped_height(9, 30, 50), 0.01) << clock;
    EXPECT_NEAR(profile[Figure::fall_speed], 12, 1e-6) << clock;
    EXPECT_EQ(profile[Figure::air_jumps], 0) << clock;
  }
}

TEST(Profile, WaitsForASlowApproachAndCountsLatency) {
  const Spec spec = scripted(R"json("vel.x += (3 * input.move.x - vel.x) * 2 * dt")json")
                        .with({{"hero.shaping.move.delay", 3 * kFrame}});
  const Profile profile = take_profile(spec);
  const double frames = std::log(1e-3) / std::log(1 - 2 * kFrame);

  EXPECT_NEAR(profile[Figure::top_speed], 3, 3e-4);
  EXPECT_NEAR(profile[Figure::time_to_top_speed], frames * kFrame, 2 * kFrame);
  EXPECT_EQ(profile[Figure::input_latency], 4);
}

TEST(Profile, WhatNeverLevelsOffIsNullWithItsCause) {
  const Profile profile = take_profile(
      scripted(R"json("vel.x += input.move.x * dt", "if pressed(jump): vel.y = 9")json"));

  EXPECT_TRUE(std::isnan(profile[Figure::top_speed]));
  EXPECT_TRUE(std::isnan(profile[Figure::air_jumps]));
  EXPECT_EQ(profile.notes.size(), 4U);
}

TEST(Profile, AnActorThatFallsThroughTheFloorIsRefused) {
  const Spec spec =
      scripted(R"json("vel.x = input.move.x")json").with({{"hero.body.collides", false}});

  EXPECT_TRUE(test::fails_with([&] { take_profile(spec); }, "does not come to rest"));
}

TEST(Profile, ScriptsMayNameTheLevelAndOtherActors) {
  const Spec spec = test::spec_of(R"json({"dims": 2, "clock": {"frames": 1},
    "world": {"solids": [{"box": {"min": [-9, -1], "max": [9, 0]}, "tags": ["turf"]},
                         {"box": {"min": [1, 0], "max": [2, 9]}, "tags": ["glue"]}],
              "triggers": {"pool": {"box": {"min": [0, 0], "max": [1, 1]}}}},
    "actors": {"cat": {}, "hero": {"mover": {"model": "godot"}, "machine": {"update": [
      "vel.y -= 30 * dt", "let stuck = touches('glue') or overlaps('pool') or cat.pos.x > pos.x",
      "vel.x = 4 * input.move.x if touches('turf') and not stuck else 0"]}}}})json");

  EXPECT_NEAR(figure_of(spec, Figure::top_speed), 4, 1e-6);
}

TEST(Profile, PlaysOnlyTheTrialsThatAreNeeded) {
  const profiling::Findings first = find_how_to_play(preset("platformer"), "hero");
  const Profile again =
      take_profile(preset("platformer", {{"jump_height", 2}}),
                   {.figures = {Figure::jump_height, Figure::time_to_apex}, .findings = &first});

  EXPECT_EQ(again.trials, 1);
  EXPECT_NEAR(again[Figure::jump_height], 2, 1e-3);
}

TEST(Profile, ControlsThatNoLongerHoldAreFoundAnew) {
  const profiling::Findings grounded =
      find_how_to_play(preset("godot_template", {{"jump_velocity", 0}}), "hero");
  const Profile profile = take_profile(preset("godot_template"),
                                       {.figures = {Figure::jump_height}, .findings = &grounded});

  EXPECT_FALSE(grounded.controls[Role::jump]);
  EXPECT_NEAR(profile[Figure::jump_height], stepped_height(400, 980), 0.1);
}

TEST(Profile, DoesNotDependOnTheThreads) {
  const auto on = [](int threads) {
    return take_profile(preset("godot_template"), {.threads = threads}).to_json();
  };

  EXPECT_EQ(on(1), on(3));
}

TEST(Report, SaysHowTwoVersionsDiffer) {
  const Spec after = preset("godot_template", {{"gravity", 490}});
  const std::string text = ProfileReport::of(preset("godot_template"), &after, {}).to_text();

  EXPECT_NE(text.find("Floatier than before"), std::string::npos) << text;
  EXPECT_EQ(text.find("Faster"), std::string::npos) << text;
  EXPECT_EQ(text.find("controls:"), text.rfind("controls:")) << text;
}

}  // namespace
}  // namespace feelbench
