#include "preset_support.hpp"

namespace feelbench::test {
namespace {

Stage before_a_wall(std::string preset, std::string input, double hz = 60) {
  return {.preset = std::move(preset),
          .input = std::move(input),
          .hz = hz,
          .dims = 3,
          .start_y = 0.08,
          .solids = R"({"box": {"min": [3, 0, -99], "max": [4, 9, 99]}})"};
}

TEST(Walkers, TranslateIgnoresAWallAndCharacterSlidesAlongIt) {
  const std::string diagonal = R"({"at": 0, "move": [1, 1]})";
  const Played ghost = before_a_wall("translate", diagonal).play();
  const Played solid = before_a_wall("character", diagonal).play();

  EXPECT_NEAR(ghost.last("hero.pos.x"), 10 * std::sqrt(0.5), 1e-9);
  EXPECT_NEAR(solid.last("hero.pos.x"), 3 - 0.5 - 0.08, 0.03);
  EXPECT_NEAR(solid.last("hero.pos.z"), ghost.last("hero.pos.z"), 1e-3);
}

TEST(Walkers, CharacterFallsOnlyIfGivenGravity) {
  Stage drop{.preset = "character", .dims = 3, .start_y = 50};
  EXPECT_NEAR(drop.play().last("hero.pos.y"), 50, 1e-9);
  drop.params = R"("gravity": 10)";
  EXPECT_NEAR(drop.play().last("hero.pos.y"), 50 - 10 * 2 * 2 / 2.0, 1e-4);
}

TEST(Rpg, TurnsRightRoundInFifteenFrames) {
  const std::vector<double> facing =
      before_a_wall("rpg", R"({"at": 0, "move": [-1, 0]})").play().column("hero.facing");

  EXPECT_NEAR(std::abs(facing[14]), 168, 1e-9);
  EXPECT_NEAR(std::abs(facing[15]), 180, 1e-9);
}

TEST(Rpg, WalksJumpsAndFliesTheSameAtAnyFrameRate) {
  for (const double hz : {30, 60, 144}) {
    Stage stage = before_a_wall("rpg", R"({"at": 0.5, "move": [0, 1]}, {"at": 1, "jump": true},
        {"at": 1.2, "jump": false}, {"at": 1.5, "jump": true}, {"at": 2.5, "jump": false, "move": [0, 0]})",
                                hz);
    stage.seconds = 4;
    const Played run = stage.play();
    std::vector<std::string> states = run.texts("hero.state");
    states.erase(std::unique(states.begin(), states.end()), states.end());

    EXPECT_EQ(states, (std::vector<std::string>{"idle", "walk", "jump", "fly", "jump", "idle"}));
    EXPECT_NEAR(value_at(run, "hero.pos.y", 1.5) - value_at(run, "hero.pos.y", 1), 1.25, 1e-4);
    EXPECT_NEAR(value_at(run, "hero.pos.y", 2.5) - value_at(run, "hero.pos.y", 1.5), 2 / 2.0, 1e-4);
    EXPECT_NEAR(run.last("hero.pos.z"), 10, 1e-4);
  }
}

TEST(TopDown, CoversTheSameGroundAtAnyFrameRate) {
  for (const double hz : {30, 60, 144}) {
    const Played run = Stage{.preset = "top_down",
                             .input = R"({"at": 0, "move": [0, 1]}, {"at": 1, "move": [0, 0]})",
                             .hz = hz,
                             .start_y = 1}
                           .play();
    EXPECT_NEAR(run.last("hero.pos.y"), 1 + 6 - 6.0 * 6 / (2 * 40) + 6.0 * 6 / (2 * 60), 1e-9);
  }
}

TEST(TopDown, FacesTheMouseAndSlidesAlongWalls) {
  const Played run =
      before_a_wall("top_down", R"({"at": 0, "move": [1, 1], "mouse": [-0.5, 0.5]})").play();

  EXPECT_NEAR(run.last("hero.facing"), 135, 1e-9);
  EXPECT_NEAR(run.last("hero.pos.x"), 3 - 0.375, 0.01);
  EXPECT_NEAR(run.last("hero.vel.x"), 0, 1e-9);
  EXPECT_NEAR(run.last("hero.vel.z"), 6 * std::sqrt(0.5), 1e-9);
}

TEST(Presets, KeepTheirLocalsApartFromTheScenariosParameters) {
  const Stage stage{.preset = "rpg",
                    .input = R"({"at": 0, "move": [1, 0]})",
                    .params = R"("pace": 0, "heading": 0)"};
  EXPECT_NEAR(stage.play().last("hero.vel.x"), 5, 1e-9);
}

TEST(Variants, MergeFromTheGeneralToTheParticular) {
  const auto value_in = [](int dims, const char* unit) {
    return play(
               fmt::format(
                   R"({{"dims": {}, "unit": "{}", "clock": {{"frames": 1}}, "actors": {{"a": {{"machine": {}}}}}}})",
                   dims, unit,
                   R"({"vars": {"n": 0, "kept": 10}, "update": "n += kept", "variants": {
          "2d px": {"vars": {"n": 3}}, "px": {"vars": {"n": 2}}, "2d": {"vars": {"n": 1}}}})"))
        .last("a.n");
  };

  EXPECT_EQ(value_in(3, "m"), 10);
  EXPECT_EQ(value_in(2, "m"), 11);
  EXPECT_EQ(value_in(3, "px"), 12);
  EXPECT_EQ(value_in(2, "px"), 13);
}

TEST(Variants, CanRefuseAScenario) {
  const Stage stage{.preset = "precision", .dims = 3};
  EXPECT_TRUE(fails_with([&] { std::ignore = stage.play(); }, R"(needs "dims": 2)"));
}

TEST(Presets, RunInEachUnitAndNumberOfDimensions) {
  for (const char* preset :
       {"translate", "character", "rpg", "platformer", "top_down", "godot_template", "arena"}) {
    for (const int dims : {2, 3}) {
      for (const char* unit : {"m", "px"}) {
        const Played run = Stage{.preset = preset,
                                 .input = R"({"at": 0, "move": [1, 0]})",
                                 .dims = dims,
                                 .unit = unit,
                                 .start_y = 2}
                               .play();
        EXPECT_GT(run.last("hero.pos.x"), std::string_view(unit) == "m" ? 9 : 150)
            << preset << dims << unit;
        EXPECT_GT(run.last("hero.pos.y"), -0.1) << preset << dims << unit;
      }
    }
  }
}

}  // namespace
}  // namespace feelbench::test
