#include <filesystem>
#include <set>

#include "feelbench/check/coverage.hpp"
#include "feelbench/machine/scxml/scxml.hpp"
#include "feelbench/scenario/machine_file.hpp"
#include "feelbench/scenario/machine_trial.hpp"
#include "feelbench/scenario/presets.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

using IdSet = std::set<std::string>;

Json through_scxml(const Json& machine) {
  return machine_from_scxml(format_machine(machine, "scxml"), "saved.scxml");
}

Json scxml_of(std::string_view contents) {
  return machine_from_scxml(
      fmt::format("<scxml xmlns='http://www.w3.org/2005/07/scxml'>\n{}</scxml>", contents),
      "m.scxml");
}

IdSet ids_of(const Json& list) {
  IdSet ids;
  for (const Json& id : list.items()) ids.insert(id.text());
  return ids;
}

TEST(Scxml, PassesTheConformanceCasesAndSavesThemUnchanged) {
  REQUIRE_SHARED("reference/scxml");
  int cases = 0;
  for (const auto& entry : std::filesystem::directory_iterator(shared("reference/scxml"))) {
    std::filesystem::path path = entry.path();
    if (path.extension() != ".scxml") continue;
    SCOPED_TRACE(path.string());
    const HostedMachine hosted = HostedMachine::load(path.string());
    const Json script = Json::parse(read_text(path.replace_extension(".json").string()), "case");
    std::vector<std::string> events;
    std::vector<IdSet> expected = {ids_of(script.at("initialConfiguration"))};
    for (const Json& step : script.at("events").items()) {
      events.push_back(step.at("event").at("name").text());
      expected.push_back(ids_of(step.at("nextConfiguration")));
    }
    std::vector<IdSet> found;
    for (const MachineTrial::Row& row : try_machine(hosted, events).rows) {
      found.emplace_back(row.configuration.begin(), row.configuration.end());
    }
    EXPECT_EQ(found, expected);
    EXPECT_EQ(through_scxml(hosted.machine), hosted.machine);
    ++cases;
  }
  EXPECT_GT(cases, 0);
}

TEST(Scxml, CarriesEveryPresetThereAndBack) {
  for (const Preset& preset : presets()) {
    const Json machine = Json::parse(preset.text, "preset");
    EXPECT_EQ(through_scxml(machine), machine) << preset.name;
    EXPECT_EQ(read_chart(through_scxml(machine)).state_names(), read_chart(machine).state_names());
  }
}

TEST(Scxml, CarriesEveryFormAndAwkwardTextThereAndBack) {
  const Json machine = Json::parse(R"j({
    "$schema": "x", "description": "two\nlines <&> \"é\"", "initial": ["a<1>"],
    "scxml": {"name": "root", "datamodel": "ecmascript"},
    "params": {"item": {"value": 0.1, "unit": "12"}, "line": 1e-300, "xmlns": 2, "e": {}},
    "vars": {"v": [1, 2.5], "t": "true"}, "layout": {"a<1>": [10, -20]},
    "enter": "x = 1", "update": [], "transitions": [{"on": "any", "to": "z"}],
    "routines": {"r": ["if x:", "  raise(inner)", "", " ", "[odd"]},
    "clips": {"c": {"hurtboxes": [], "cues": [{"frame": 1, "raise": ["e"]}]}},
    "states": {
      "z": {"type": "state", "exit": null, "states": {}, "enter": "raise('odd-name')"},
      "a<1>": {"initial": {"to": "b", "do": ["send(e)", "# log {\"expr\":\"'a'\"}", "# log it"]},
        "transitions": [{}, {"on": ["e", "f.*"], "if": true, "after": 0.5, "internal": false},
                        {"to": ["z"], "if": "1", "after": "0.5", "do": "x = 2", "internal": "p"}],
        "states": {"h": {"type": "deep_history", "initial": "b"}, "b": {"type": "final"}}}}})j",
                                   "m");
  EXPECT_EQ(through_scxml(machine), machine) << format_machine(machine, "scxml");
}

TEST(Scxml, KeepsLogsAndRaisesAsStandardElements) {
  const std::string saved = format_machine(scxml_of(R"(<state id="a"><onentry>
    <log label="L" expr='"in"'/><raise event="x-1"/></onentry></state>)"),
                                           "scxml");
  EXPECT_NE(saved.find(R"(<log label="L" expr="&quot;in&quot;" />)"), std::string::npos) << saved;
  EXPECT_NE(saved.find(R"(<raise event="x-1" />)"), std::string::npos) << saved;
}

TEST(Scxml, RunsSendsConditionsOnStatesAndUnnamedStates) {
  const HostedMachine hosted{scxml_of(R"x(<parallel>
    <state id="l"><state id="l.1"><transition event="t" target="l-2"><send event="s"/></transition>
      </state><state id="l-2"/></state>
    <state id="r"><state id="r1"><transition event="s" cond="In('l-2')" target="r2"/></state>
      <state id="r2"/></state></parallel>)x")};
  EXPECT_EQ(try_machine(hosted, {"t"}).rows[1].configuration,
            (std::vector<std::string>{"l-2", "r2"}));
}

TEST(Scxml, RefusesWhatItLacksByNameAndLine) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"<state><invoke src='x'/></state>", "m.scxml:2: the element <invoke>"},
      {"<final><donedata/></final>", "<donedata>"},
      {"<state><onentry>vel.y = 5</onentry></state>", "m.scxml:2: text inside <onentry>"},
      {"<state xmlns:fb='urn:feelbench:machine:2' fb:update='x = 1'/>",
       "not urn:feelbench:machine:2"},
      {"<state>", "invalid XML"}};
  for (const auto& entry : cases) {
    EXPECT_TRUE(fails_with([&] { scxml_of(entry.first); }, entry.second));
  }
}

TEST(MachineTrial, TakesAScenariosNamesToBeZero) {
  const HostedMachine hosted{Json::parse(R"j({"states": {"a": {
    "enter": ["vel = vec(speed, 0, 0)", "aim.x = 1"], "update": "vel = main.forward"}}})j",
                                         "m")};
  EXPECT_EQ(try_machine(hosted, {}).assumed, (std::vector<std::string>{"aim", "speed"}));
}

std::vector<std::string> lint_kinds(std::string_view machine) {
  std::vector<std::string> kinds;
  for (const MachineFinding& finding : lint_machine(Json::parse(machine, "m"))) {
    kinds.push_back(fmt::format("{} {}", finding.place.line, finding.kind));
  }
  return kinds;
}

TEST(Lint, FindsEachKindOfMistakeAtItsLine) {
  EXPECT_EQ(
      lint_kinds(R"({"states": {"a": {"transitions": [
      {"on": "landed", "to": "trap"},
      {"on": "landed.hard jump.pressed", "to": "nowhere"},
      {"on": "landed", "if": "x", "to": "island"}]},
    "trap": {},
    "island": {}}})"),
      (std::vector<std::string>{"3 unraised_event", "3 unknown_target", "4 shadowed_transition",
                                "5 dead_end", "6 unreachable_state"}));
}

TEST(Lint, PassesSoundMachines) {
  EXPECT_TRUE(lint_kinds(R"j({"events": {"tap": "1"}, "states": {
    "p": {"type": "parallel", "states": {
      "l": {"states": {"l1": {"transitions": [{"on": "tap", "to": "l2"}]}, "l2": {}}},
      "r": {"update": "if x: raise(quit.now)", "transitions": [
        {"after": 1, "do": "x = 1"}, {"after": 2, "to": "end"}, {"on": "quit", "to": "end"}]}}},
    "end": {"type": "final"}}})j")
                  .empty());
  for (const Preset& preset : presets()) {
    EXPECT_EQ(lint_kinds(preset.text), std::vector<std::string>()) << preset.name;
  }
}

TEST(Diagrams, KeepUsersTextAsText) {
  const Json machine = Json::parse(R"({"states": {
    "a\"<b>": {"transitions": [{"on": "go", "if": "x < 1", "to": "idle"}]}, "idle": {}}})",
                                   "m");
  EXPECT_NE(format_machine(machine, "dot").find(R"("a\"<b>" -> "idle" [label="go [x < 1]"];)"),
            std::string::npos);
  const std::string mermaid = format_machine(machine, "mmd");
  EXPECT_NE(mermaid.find(R"(state "a#34;#60;b#62;" as _1)"), std::string::npos);
  EXPECT_NE(mermaid.find("_1 --> idle : go [x #60; 1]"), std::string::npos);
}

TEST(Coverage, MergesRunsOfOneMachineAndCountsStatesPassedThrough) {
  Coverage coverage;
  for (const char* event : {"left", "right"}) {
    const Played played = play(fmt::format(R"({{"clock": {{"frames": 1}}, "actors": {{"a": {{
      "input": [{{"frame": 0, "event": "{}"}}], "machine": {}}}}}}})",
                                           event, R"({"states": {
      "start": {"transitions": [{"on": "left", "to": "l"}, {"on": "right", "to": "brief"},
                                {"on": "up", "to": "u"}]},
      "l": {}, "brief": {"transitions": [{"to": "l"}]}, "u": {}}})"));
    CoverageObserver observer(coverage, *played.setup.model);
    run(played.setup, {&observer});
  }
  const Json machines = coverage.to_json();
  ASSERT_EQ(machines.items().size(), 1U);
  EXPECT_EQ(machines.items()[0].at("states").at("missed"), Json::list({"u"}));
  EXPECT_EQ(machines.items()[0].at("transitions").at("missed"), Json::list({"start -> u on up"}));
}

}  // namespace
}  // namespace feelbench::test
