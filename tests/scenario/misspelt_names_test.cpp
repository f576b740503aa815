#include "feelbench/base/spelling.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

TEST(Spelling, TellsTyposFromNamesThatAreMeantToBeAlike) {
  for (const auto& [written, meant] : Pairs{{"jmup", "jump"},
                                            {"jump_hieght", "jump_height"},
                                            {"jumpHeight", "jump_height"},
                                            {"jumpheight", "jump_height"},
                                            {"Gravity", "gravity"},
                                            {"gravety", "gravity"},
                                            {"gravit", "gravity"},
                                            {"sped", "speed"},
                                            {"jummp", "jump"},
                                            {"acceleraton", "acceleration"}})
    EXPECT_EQ(judge_typo(written, meant), Typo::sure) << written;
  for (const auto& [written, meant] : Pairs{{"junp", "jump"},
                                            {"jmp", "jump"},
                                            {"air_jump", "air_jumps"},
                                            {"speed_max", "max_speed"},
                                            {"acelleration", "acceleration"},
                                            {"jumphieght", "jump_height"}})
    EXPECT_EQ(judge_typo(written, meant), Typo::likely) << written;
  for (const auto& [written, meant] : Pairs{{"speed2", "speed"},
                                            {"speed_2", "speed_1"},
                                            {"bump", "jump"},
                                            {"speed_x", "speed_z"},
                                            {"velx", "vely"},
                                            {"speedx", "speed"},
                                            {"vspeed", "speed"},
                                            {"wall_speed", "walk_speed"},
                                            {"min_speed", "max_speed"},
                                            {"deceleration", "acceleration"},
                                            {"jump_weight", "jump_height"},
                                            {"spring", "sprint"},
                                            {"_speed", "speed"},
                                            {"G", "g"},
                                            {"jumped", "jump"},
                                            {"unlock", "lock"},
                                            {"attack_b", "attack_a"},
                                            {"old_speed", "speed"},
                                            {"", "jump"}})
    EXPECT_EQ(judge_typo(written, meant), Typo::none) << written;
}

void load_with(const std::string& assignment) {
  static const Spec spec = test::spec_of(R"json({
    "dims": 2, "clock": {"frames": 1}, "params": {"power": 1}, "items": {"wood": 1},
    "world": {"solids": [{"box": {"min": [0, 0], "max": [1, 1]}, "tags": ["hazard"]}]},
    "nodes": {"tree": {"position": [5, 5], "effects": [{"add": {"wood": {"default": 1}}}]}},
    "actors": {
      "hero": {"machine": "platformer", "input": [{"at": 0, "jump": true}]},
      "mage": {"class": "wizard", "vars": {"charge": 0, "charges": 0},
               "input": [{"at": 0, "cast": true}],
               "machine": {"routines": {"recharge": ["charge += power * input.cast"]},
                 "clips": {"swing": {"frames": 2, "hitboxes": [{"offset": [0, 0], "size": [1, 1]}]}},
                 "states": {
                   "idle": {"update": ["recharge()", "if touches(hazard): raise(burned)"],
                            "transitions": [{"on": "burned", "to": "hurting"}]},
                   "hurting": {"enter": ["play(swing)"]}}}}}})json");
  std::ignore = spec.bind({Override::parse(assignment)});
}

TEST(MisspeltNames, AreRefusedWithTheNameThatWouldAct) {
  for (const auto& [assignment, meant] :
       Pairs{{R"(params={"jump_hieght": 5})", "jump_height"},
             {R"(hero.params={"air_jump": 1})", "air_jumps"},
             {R"(hero.machine.params={"Speed": 1})", "speed"},
             {R"(hero.vars={"can_dahs": false})", "can_dash"},
             {R"(hero.vars={"jumpHeight": 2})", "jump_height"},
             {"hero.shaping.jmup.delay=0.5", "jump"},
             {"hero.shaping.jmup*.delay=0.5", "jump"},
             {"hero.input.0.dahs=true", "dash"},
             {"hero.input.0.goto=[1, 2]", "go_to"},
             {"hero.input.0.event=dahsed", "dashed"},
             {R"(hero.machine.routines.stere=["pass"])", "steer"},
             {R"(mage.machine.update=["charge = input.csat"])", "cast"},
             {R"j(mage.machine.update=["raise(bruned)"])j", "burned"},
             {R"j(mage.machine.update=["charge = is_class(wizzard)"])j", "wizard"},
             {R"(mage.machine.transitions=[{"on": "lnaded"}])", "landed"},
             {R"(mage.machine.states.idel={})", "idle"},
             {R"(mage.machine.clips.swnig={})", "swing"},
             {"mage.machine.clips.swing.hitboxes.0.data.damge=1", "damage"},
             {"nodes.tree.effects.0.add.wood.wizrad=2", "wizard"},
             {R"(world.solids.0.tags=["hazard", "hazrd"])", "hazard"}}) {
    EXPECT_TRUE(test::fails_with([&text = assignment] { load_with(text); },
                                 "did you mean '" + meant + "'?"))
        << assignment;
  }
}

TEST(MisspeltNames, OtherUnreadNamesStillLoad) {
  for (
      const std::string assignment :
      {R"(params={"speed2": 5, "note": 1, "_sped": 1})", "hero.input.0.bump=true",
       "hero.shaping.fire.delay=0.5", "hero.shaping.j*.delay=0.5", "hero.input.0.event=cheer",
       R"(mage.machine={"params": {"depth": 1, "depht": 2}, "update": ["vel.x = depth", "if dims == 3: vel.z = depht"]})"})
    EXPECT_NO_THROW(load_with(assignment)) << assignment;
}

TEST(MisspeltNames, AnEditorsChartKeepsItsOwnNamesButGuardsThemFromTheScenario) {
  const test::TempFolder folder;
  folder.write("chart.scxml", R"(<scxml xmlns="http://www.w3.org/2005/07/scxml">
    <state id="door.open">
      <onentry><send event="doorOpened"/></onentry>
      <transition event="door_opened Landed"/>
    </state>
    <state id="door-open"/>
  </scxml>)");
  const Spec spec = Spec::load(folder.write(
      "door.json", R"({"clock": {"frames": 1}, "actors": {"a": {"machine": "chart.scxml"}}})"));

  EXPECT_NO_THROW(std::ignore = spec.bind());
  EXPECT_TRUE(test::fails_with(
      [&] {
        std::ignore =
            spec.bind({Override::parse(R"(a.input=[{"at": 0, "event": "door_opneed"}])")});
      },
      "did you mean 'door_opened'?"));
}

TEST(MisspeltNames, ALocalHidesOnlyNamesFromOtherFiles) {
  const test::TempFolder folder;
  const std::string machine = R"({"update": ["let grip = 2", "vel.x = grip"]})";
  const auto scenario = [](const std::string& written) {
    return R"({"clock": {"frames": 1}, "params": {"grip": 1}, "actors": {"a": {"machine": )" +
           written + "}}}";
  };
  folder.write("walker.json", machine);
  const Spec apart = Spec::load(folder.write("apart.json", scenario("\"walker.json\"")));
  EXPECT_EQ(test::Played(apart).last("a.vel.x"), 2);
  for (const std::string name : {"together.json", "preset together"}) {
    const Spec spec = Spec::from_json(Json::parse(scenario(machine), name), name);
    EXPECT_TRUE(test::fails_with([&] { std::ignore = spec.bind(); }, "'grip' is already the name"));
  }
}

}  // namespace
}  // namespace feelbench
