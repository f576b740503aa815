#include "feelbench/kernel/model.hpp"
#include "preset_support.hpp"

namespace feelbench::test {
namespace {

TEST(Centimetres, TheGeneralPresetsGoAHundredTimesAsFarAsInMetres) {
  for (const char* preset : {"translate", "character", "rpg", "platformer", "top_down",
                             "godot_template", "unreal_template"}) {
    for (const int dims : {2, 3}) {
      const auto in = [&](const char* unit, double metre) {
        return Stage{.preset = preset,
                     .input = R"({"at": 0.3, "move": [1, 0]}, {"at": 0.5, "jump": true})",
                     .dims = dims,
                     .unit = unit,
                     .start_y = 0.1 * metre}
            .play();
      };
      const Played metres = in("m", 1);
      const Played centimetres = in("cm", 100);
      EXPECT_NEAR(centimetres.last("hero.pos.x"), 100 * metres.last("hero.pos.x"), 0.1) << preset;
      EXPECT_NEAR(highest(centimetres, "hero.pos.y"), 100 * highest(metres, "hero.pos.y"), 0.1)
          << preset;
    }
  }
}

TEST(Centimetres, ALevelOfMeshesIsInMetres) {
  const TempFolder folder;
  const Played run = play(fmt::format(
      R"({{"unit": "cm", "clock": {{"seconds": 1}}, "world": {{"level": {}}},
           "actors": {{"hero": {{"position": [0, 210, 0], "mover": {{"model": "unreal"}}}}}}}})",
      Json(folder.write("floor.obj", "v -9 2 9\nv 9 2 9\nv 0 2 -9\nf 1 2 3\n")).dump()));

  EXPECT_NEAR(run.last("hero.pos.y"), 200 + 2.15, 1e-6);
}

TEST(Centimetres, DefaultLengthsKeepTheirSize) {
  const Played run = play(R"j({"dims": 2, "unit": "cm", "clock": {"seconds": 1},
    "world": {"solids": [{"box": {"min": [-500, -100], "max": [500, 0]}, "waypoints": [[900, 0]]}]},
    "actors": {"hero": {"position": [0, 8], "mover": {"model": "unity"}, "vars": {"height": 0},
                        "machine": {"update": ["vel.y = -200", "height = body.height"]}}}})j");

  EXPECT_EQ(run.setup.model->unit(), "cm");
  EXPECT_EQ(run.last("hero.height"), 200);
  EXPECT_NEAR(run.last("hero.pos.y"), 8, 1e-6);
  EXPECT_NEAR(run.last("hero.pos.x"), 100, 2);
}

}  // namespace
}  // namespace feelbench::test
