#include "feelbench/machine/scxml/scxml.hpp"
#include "feelbench/scenario/machine_file.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

/// The contents begin on line 2.
Json chart_of(std::string_view contents, std::string_view attributes = "") {
  return machine_from_scxml(
      fmt::format("<scxml xmlns='http://www.w3.org/2005/07/scxml' {}>\n{}</scxml>", attributes,
                  contents),
      "m.scxml");
}

Json saved_and_read(const Json& machine) {
  return machine_from_scxml(format_machine(machine, "scxml"), "saved.scxml");
}

/// One second at 10 Hz of an actor `a`. Every machine that is played must also survive saving.
Played play_chart(const Json& machine, const std::vector<std::string>& events = {}) {
  EXPECT_EQ(saved_and_read(machine), machine) << format_machine(machine, "scxml");
  Json scenario = Json::parse(R"({"dims": 2, "clock": {"hz": 10, "seconds": 1}})", "test");
  Json& actor = scenario["actors"]["a"];
  actor["machine"] = machine;
  for (std::size_t frame = 0; frame < events.size(); ++frame)
    actor["input"].push(Json::object({{"frame", frame}, {"event", events[frame]}}));
  return Played(Spec::from_json(std::move(scenario), "test"));
}

std::string as_attribute(std::string_view text) {
  std::string out;
  for (const char c : text) out += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
  return out;
}

// Each value is Node.js's Number(expression), with `two = 2, yes = true, no = false`.
TEST(ScxmlExpressions, HaveEcmascriptsMeaning) {
  const std::vector<std::pair<std::string, double>> cases = {
      {"!2 == 1", 0},
      {"!two == 1", 0},
      {"!0 + 1", 2},
      {"3 > 2 > 1", 0},
      {"1 < 3 < 2", 1},
      {"2 == 2 == 2", 0},
      {"0 == 1 < 0", 1},
      {"-1 % 3 === -1", 1},
      {"5.5 % -two", 1.5},
      {"yes == !no", 1},
      {"yes === 1", 0},
      {"yes == 1", 1},
      {"no !== 0", 1},
      {"0 || two", 2},
      {"two && 5", 5},
      {"1 || 0 && 0", 1},
      {"no ? 1 : yes ? 2 : 3", 2},
      {"2 ** 3 ** two", 512},
      {"6 & 3 == 3", 0},
      {"5 ^ 1 | 8", 12},
      {"~two", -3},
      {"1 << 31", -2147483648.0},
      {"-8 >> 1", -4},
      {"-8 >>> 28", 15},
      {"0x10 + .5 + 1e1", 26.5},
      {"Math.round(2.5) + Math.round(-2.5)", 1},
      {"Math.trunc(-2.7)", -2},
      {"Math.max(1, two, 0)", 2},
      {"Math.sin(Math.PI / two)", 1},
      {"Math.atan2(1, 1)", 0.7853981633974483},
      {"two /* lives */ + 1;", 3}};
  for (const auto& [expression, value] : cases) {
    for (const char* model : {"", "datamodel='ecmascript'"}) {
      const Played run = play_chart(chart_of(fmt::format(R"(
        <datamodel><data id="two" expr="2"/><data id="yes" expr="true"/>
          <data id="no" expr="false"/><data id="result"/></datamodel>
        <state id="x"><onentry><assign location="result" expr="{0}"/></onentry>
          <transition cond="{0}" target="held"/></state><state id="held"/>)",
                                                         as_attribute(expression)),
                                             model));
      EXPECT_DOUBLE_EQ(run.last("a.result"), value) << expression;
      EXPECT_EQ(run.texts("a.state").back(), value != 0 ? "held" : "x") << expression;
    }
  }
}

TEST(ScxmlExpressions, KeepAScriptsMeaningWhenSavedAsEcmascript) {
  const Json machine = Json::parse(R"j({"scxml": {"datamodel": "ecmascript"}, "vars": {"n": -1},
    "states": {"x": {"enter": ["n = n % 3"], "transitions": [{"if": "3 > n > 1", "to": "y"}]},
               "y": {}}})j",
                                   "m");
  EXPECT_EQ(play_chart(machine).texts("a.state").back(), "y");
  const std::string saved = format_machine(machine, "scxml");
  EXPECT_NE(saved.find(R"(expr="(n % 3 + 3) % 3")"), std::string::npos) << saved;
}

TEST(ScxmlExpressions, AreScriptsInOurOwnFilesThatNameNoDataModel) {
  const Json machine =
      chart_of(R"(<state id="x"><transition cond="3 > 2 > 1" target="y"/></state><state id="y"/>)",
               "xmlns:fb='urn:feelbench:machine:1'");
  EXPECT_EQ(play_chart(machine).texts("a.state").back(), "y");
}

TEST(ScxmlData, TakeTheirValuesInOrderAtTheStartOrOnFirstEntryIfLate) {
  constexpr std::string_view kContents = R"(
    <datamodel><data id="base">3</data></datamodel>
    <state id="x"><transition event="go" target="y"><assign location="base" expr="5"/></transition>
    </state>
    <state id="y"><datamodel><data id="twice" expr="base * 2"/></datamodel>
      <onentry><assign location="twice" expr="twice + 1"/></onentry>
      <transition event="go" target="y"/></state>)";
  EXPECT_EQ(play_chart(chart_of(kContents), {"go", "go"}).last("a.twice"), 8);
  EXPECT_EQ(play_chart(chart_of(kContents, "binding='late'"), {"go", "go"}).last("a.twice"), 12);
}

TEST(ScxmlContent, TakesOneBranchOfEachIf) {
  const Json machine = chart_of(R"(<datamodel><data id="i" expr="0"/><data id="n"/></datamodel>
    <state id="x"><transition event="go">
      <if cond="i == 0"><assign location="n" expr="n * 10 + 1"/>
      <elseif cond="i &lt; 3"/>
        <if cond="i == 1"><log label="only a log" expr="_event.name"/>
        <else/><assign location="n" expr="n * 10 + 2"/></if>
      <else/><assign location="n" expr="n * 10 + 3"/></if>
      <assign location="i" expr="i + 1"/></transition></state>)");
  EXPECT_EQ(play_chart(machine, {"go", "go", "go", "go"}).last("a.n"), 123);
}

TEST(ScxmlContent, ReadsEveryWayOfWritingADelay) {
  const auto states = [](std::string_view delay) {
    return play_chart(chart_of(fmt::format(R"(<datamodel><data id="wait" expr="500"/></datamodel>
      <state id="x"><onentry><send event="go" {}/></onentry><transition event="go" target="y"/>
      </state><state id="y"/>)",
                                           delay)))
        .texts("a.state");
  };
  std::vector<std::string> expected(5, "x");
  expected.resize(11, "y");
  for (const char* delay : {"delay='500ms'", "delay='.5s'", "delay='0.5s' id='t' type='scxml'",
                            "delayexpr=\"'500ms'\"", "delayexpr=\"wait + 'ms'\""})
    EXPECT_EQ(states(delay), expected) << delay;
}

TEST(ScxmlContent, CancelsASendByItsId) {
  const Json machine = chart_of(R"(
    <state id="x"><onentry><send event="late" id="t.1" delay="0.5s"/></onentry>
      <transition event="stop"><cancel sendid="t.1"/></transition>
      <transition event="late" target="y"/></state><state id="y"/>)");
  EXPECT_EQ(play_chart(machine).texts("a.state").back(), "y");
  EXPECT_EQ(play_chart(machine, {"stop"}).texts("a.state").back(), "x");
}

TEST(ScxmlContent, SkipsWhatEditorsAddAndTypesThatChangeNothing) {
  const Json plain = chart_of(R"(<datamodel><data id="n"/></datamodel>
    <state id="p"><initial><transition target="x"/></initial>
      <history id="h"><transition target="x"/></history>
      <state id="x"><onentry><assign location="n" expr="1"/></onentry></state></state>)");
  const Json edited = chart_of(R"(<ed:info zoom="2"/><datamodel><data id="n" expr=""/></datamodel>
    <state id="p" ed:x="4"><initial><ed:info/>
        <transition type="internal" target="x"><ed:info/></transition></initial>
      <history id="h" type="shallow"><transition type="external" target="x"/></history>
      <state id="x" initial=""><onentry><ed:info/>
        <assign location="n" expr="1" type="replacechildren"/></onentry></state></state>)",
                               "xmlns:ed='urn:example' ed:version='4'");
  EXPECT_EQ(edited, plain);
}

TEST(ScxmlContent, RefusesWhatNeedsMoreByElementAndLine) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"<script>n = 1</script>", "the element <script>"},
      {"<foreach array='a' item='i'/>", "the element <foreach>"},
      {"<game:explode xmlns:game='urn:game'/>", "the element <game:explode>"},
      {"<send event='e'><param name='p' expr='1'/></send>", "the element <param>"},
      {"<send event='e' target='#_parent'/>", "the 'target' of <send>"},
      {"<send event='e' delay='5'/>", "in the 'delay' of <send>"},
      {"<assign location='n' expr=\"'text'\"/>", "in the 'expr' of <assign>"},
      {"<assign location='n' expr='[1]'/>", "in the 'expr' of <assign>"},
      {"<if cond='_event.data'/>", "in the 'cond' of <if>: '_event'"},
      {"<if cond='++n == 2'/>", "in the 'cond' of <if>: ++ is not supported"},
      {"<if cond='n // 2'/>", "in the 'cond' of <if>: // divides in scripts"},
      {"<if cond='1'><else/><else/></if>", "<else> cannot follow"}};
  for (const auto& entry : cases) {
    const std::string contents = fmt::format("<state><onentry>\n{}</onentry></state>", entry.first);
    EXPECT_TRUE(fails_with([&] { chart_of(contents); }, "m.scxml:3: " + entry.second));
  }
}

}  // namespace
}  // namespace feelbench::test
