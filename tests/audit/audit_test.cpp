#include "feelbench/audit/audit.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "feelbench/scenario/merge.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench {
namespace {

const Json& twins() {
  static const Json file = [] {
    const std::string path = "tests/audit/twins.json";
    return Json::parse(FileStore().text(path), path);
  }();
  return file;
}

Spec on_the_base(const Json& scenario) {
  Json document = twins().at("base");
  merge(document, scenario, {});
  return Spec::from_json(document, "twin");
}

Spec faulty(std::string_view name) {
  return on_the_base(twins().at("cases").at(name).at("scenario"));
}

std::vector<std::string> kinds_of(const std::vector<Finding>& findings) {
  std::vector<std::string> kinds;
  kinds.reserve(findings.size());
  for (const Finding& finding : findings) kinds.emplace_back(name_of(finding.kind));
  return kinds;
}

void expect_clean(const Spec& spec) {
  const AuditReport report = audit(spec);
  EXPECT_TRUE(report.findings.empty() && report.notes.empty()) << report.to_json().dump(true);
}

void expect_flaw(const Json& found, const Json& wanted) {
  EXPECT_EQ(found.at("kind").text(), wanted.at("kind").text());
  for (const char* key : {"frame", "size"}) {
    if (wanted.find(key) == nullptr) continue;
    EXPECT_NEAR(found.at(key).number(), wanted.at(key).number(), 1e-3) << key;
  }
  if (const Json* fix = wanted.find("fix")) {
    EXPECT_NE(found.at("fix").text().find(fix->text()), std::string::npos);
  }
  if (wanted.find("says") == nullptr) return;
  for (const Json& part : wanted.at("says").items())
    EXPECT_NE(found.at("message").text().find(part.text()), std::string::npos) << part.text();
}

TEST(Audit, FindsEachFlawAndNothingElse) {
  std::set<std::string> kinds;
  for (const Json::Member& twin : twins().at("cases").members()) {
    const Json found = audit(faulty(twin.key)).to_json().at("findings");
    SCOPED_TRACE(twin.key + ": " + found.dump(true));
    const Json* count = twin.value.find("count");
    ASSERT_EQ(std::ssize(found.items()), count != nullptr ? count->integer() : 1);
    expect_flaw(found.items()[0], twin.value);
    EXPECT_TRUE(found.items()[0].at("line").is_number() ||
                found.items()[0].at("subject").text().empty());
    kinds.insert(twin.value.at("kind").text());
  }
  const Json others = Json::parse(FileStore().text("tests/audit/play_faults.json"), "");
  for (const Json::Member& other : others.at("cases").members())
    kinds.insert(other.value.at("kind").text());
  EXPECT_EQ(kinds.size(), kFlawNames.size());
}

TEST(Audit, FindsNothingInEachMendedTwin) {
  for (const Json::Member& twin : twins().at("cases").members()) {
    SCOPED_TRACE(twin.key);
    std::vector<Override> mend;
    for (const Json::Member& change : twin.value.at("mend").members())
      mend.push_back({change.key, change.value});
    expect_clean(faulty(twin.key).with(mend));
  }
}

TEST(Audit, RaisesNoFalseAlarms) {
  for (const Json::Member& scenario : twins().at("clean").members()) {
    SCOPED_TRACE(scenario.key);
    expect_clean(on_the_base(scenario.value));
  }
}

TEST(Audit, PresetsAreCleanOrSayWhyNot) {
  int presets = 0;
  for (const auto& entry : std::filesystem::directory_iterator("scenarios/presets")) {
    if (entry.path().extension() != ".json") continue;
    SCOPED_TRACE(entry.path().string());
    const AuditReport report = audit(Spec::load(entry.path().string()));
    EXPECT_TRUE(report.findings.empty() && report.advice.empty()) << report.to_json().dump(true);
    for (const Finding& finding : report.accepted) EXPECT_FALSE(finding.reason.empty());
    ++presets;
  }
  EXPECT_GE(presets, 9);
}

TEST(Audit, FindsOnlyWhatTheExamplesSayOfThemselves) {
  REQUIRE_SHARED("examples");
  const auto kinds_in = [](const std::string& name) {
    return kinds_of(audit(Spec::load(test::shared("examples/" + name + ".json"))).findings);
  };
  EXPECT_EQ(kinds_in("jump"), std::vector<std::string>{"frame_rate"});
  EXPECT_EQ(kinds_in("look_ahead"), std::vector<std::string>{"camera_feedback"});
  for (const char* name : {"grid_walk", "remote_player", "translate", "walk_and_fly"})
    EXPECT_EQ(kinds_in(name), std::vector<std::string>{}) << name;
}

TEST(Audit, AChaseThatOneFrameTipsOnAGridIsNoFinding) {
  for (const char* study : {"gathering_runs", "crafting_time"}) {
    const Spec spec = Spec::load(fmt::format("scenarios/survival/{}.json", study));
    for (const int seed : {1, 2}) expect_clean(spec.with({{"clock.seconds", 40}, {"seed", seed}}));
  }
}

TEST(Audit, AcceptsAKindByNameForTheScenarioOrOneActor) {
  const Spec spec = faulty("sixty_drawn_at_144")
                        .with({{"actors.twin", Json::parse(R"({"velocity": [1, 0]})", "")}});
  EXPECT_EQ(audit(spec).findings.size(), 2);
  EXPECT_EQ(audit(spec.with({{"audit.accept", Json::list({"judder"})}})).accepted.size(), 2);
  EXPECT_EQ(audit(spec.with({{"audit.accept", "off_screen"}})).findings.size(), 2);

  const AuditReport one = audit(spec.with({{"twin.audit.accept.judder", "Stop motion."}}));
  ASSERT_EQ(one.accepted.size(), 1);
  EXPECT_EQ(one.accepted[0].reason, "Stop motion.");
  ASSERT_EQ(one.findings.size(), 1);
  EXPECT_EQ(one.findings[0].subject, "hero");
}

TEST(Audit, WhatOnlyATrialShowsIsAdviceIfTheActorHasATimeline) {
  const Spec spec = faulty("jump_with_velocity_first");
  const Json never = Json::parse(R"([{"at": 0, "jump": false}])", "");
  const AuditReport played = audit(spec.with({{"hero.input", never}}));
  EXPECT_TRUE(played.findings.empty());
  EXPECT_EQ(kinds_of(played.advice), std::vector<std::string>{"frame_rate"});
  EXPECT_EQ(kinds_of(audit(spec.with({{"hero.input", Json()}})).findings),
            std::vector<std::string>{"frame_rate"});
}

/// The case's hero, and idle actors far from it.
Spec in_a_crowd(std::string_view name) {
  Json crowd = Json::object();
  for (int i = 0; i < 12; ++i)
    crowd[fmt::format("extra{}", i)]["position"] = Json::list({100 + 2 * i, 0});
  return faulty(name).with({{"actors", crowd}});
}

TEST(Audit, FindsInACrowdWhatItFindsAlone) {
  for (const char* name :
       {"jump_just_before_landing", "stick_not_normalised", "lerp_by_rate_times_dt"}) {
    const AuditReport report = audit(in_a_crowd(name));
    EXPECT_EQ(report.findings.size(), 1) << name;
    EXPECT_EQ(report.to_json(), audit(faulty(name)).to_json()) << name;
  }
}

TEST(Audit, SaysHowManyOfAJostlingCrowdItLeftOut) {
  Json actors = Json::object();
  const Json pusher = Json::parse(
      R"({"solid": true, "body": {"box": [1, 1]}, "mover": {"model": "godot", "motion_mode": "floating"}})",
      "");
  constexpr int kPushers = 12;
  for (int i = 0; i < kPushers; ++i) {
    Json& actor = actors[fmt::format("pusher{}", i)] = pusher;
    actor["position"] = Json::list({10 + 1.5 * i, 1});
    actor["velocity"] = Json::list({i % 2 == 0 ? 2 : -2, 0});
  }
  const AuditReport report =
      audit(on_the_base(Json::object({{"actors", actors}})).with({{"clock.seconds", 0.5}}));
  // The first of the design is tried, and eight more.
  ASSERT_EQ(report.notes.size(), 1);
  EXPECT_TRUE(report.notes[0].starts_with(fmt::format("{} actors", kPushers - 9)))
      << report.notes[0];
}

TEST(Audit, NamesEachOfTheReportedFaultsAndNoneOfTheirTwins) {
  REQUIRE_SHARED("reference/audit");
  const std::string folder = test::shared("reference/audit");
  const Json expected = Json::parse(FileStore().text(folder + "/expected.json"), "");
  for (const auto& [name, kind, place] : expected.members()) {
    const AuditReport report = audit(Spec::load(fmt::format("{}/{}.json", folder, name)));
    SCOPED_TRACE(name + ": " + report.to_json().dump(true));
    const auto count_in = [](const std::vector<Finding>& raised, const Json* wanted) {
      return wanted == nullptr ? 0 : std::ranges::count(kinds_of(raised), wanted->text());
    };
    if (kind.is_null()) {
      EXPECT_TRUE(report.findings.empty());
      EXPECT_EQ(count_in(report.advice, expected.find(name.substr(0, name.rfind('_')))), 0);
    } else {
      EXPECT_EQ(count_in(report.findings, &kind) + count_in(report.advice, &kind), 1);
    }
  }
}

TEST(Audit, RefusesAnUnknownKind) {
  const Spec spec = faulty("sixty_drawn_at_144");
  for (const Json& accept : {Json::list({"juder"}), Json::object({{"juder", "Why."}})}) {
    EXPECT_TRUE(test::fails_with(
        [&] {
          audit(spec.with({{"audit.accept", accept}}));
        },
        "did you mean 'judder'"));
  }
}

TEST(Audit, TriesOnlyTheRatesAskedFor) {
  const Json locked = Json::object({{"rates", Json::list({60})}, {"jitter", 0}, {"hitch", 0}});
  const AuditReport report = audit(faulty("jump_with_velocity_first").with({{"audit", locked}}));
  EXPECT_TRUE(report.findings.empty());
  EXPECT_EQ(report.variations, std::vector<std::string>{"at 60 Hz"});
}

TEST(Audit, AFailureAsWrittenIsAnErrorUnlessSmoothingExplainsIt) {
  EXPECT_TRUE(test::fails_with(
      [] {
        audit(faulty("failing_at_another_rate").with({{"clock.hz", 30}}));
      },
      "finite"));
  const Spec diverging =
      faulty("lerp_by_rate_times_dt").with({{"clock.hz", 5}, {"clock.seconds", 100}});
  EXPECT_EQ(kinds_of(audit(diverging).findings), std::vector<std::string>{"unstable_smoothing"});
}

}  // namespace
}  // namespace feelbench
