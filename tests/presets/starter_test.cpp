#include "feelbench/scenario/starter.hpp"

#include "feelbench/kernel/model.hpp"
#include "feelbench/scenario/presets.hpp"
#include "preset_support.hpp"

namespace feelbench::test {
namespace {

TEST(Starters, PassAndRunTheSameWhenExpanded) {
  for (const Preset& preset : presets()) {
    const std::string expanded = starter_scenario(preset.name, true);
    const Played named = play(starter_scenario(preset.name, false));

    EXPECT_TRUE(named.result.passed()) << preset.name;
    EXPECT_TRUE(named.setup.model->warnings.empty()) << preset.name;
    EXPECT_TRUE(Json::parse(expanded, "").at("actors").at("hero").at("machine").is_object());
    EXPECT_EQ(play(expanded).column("hero.pos.x"), named.column("hero.pos.x")) << preset.name;
  }
}

TEST(Starters, ExplainEachParameterInTheScenariosUnit) {
  const std::string text = starter_scenario("godot_template", false);
  EXPECT_NE(text.find("(0 to 3000 px/s)\n    \"speed\": 300,"), std::string::npos) << text;
}

TEST(Starters, AMisspeltPresetGetsTheNearest) {
  EXPECT_TRUE(
      fails_with([] { starter_scenario("platfomer", false); }, "did you mean 'platformer'"));
}

}  // namespace
}  // namespace feelbench::test
