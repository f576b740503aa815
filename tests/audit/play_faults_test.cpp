#include <algorithm>

#include "feelbench/audit/audit.hpp"
#include "feelbench/base/text.hpp"
#include "support/support.hpp"

namespace feelbench {
namespace {

constexpr const char* kFaultsFile = "tests/audit/play_faults.json";

const Json& play_faults() {
  static const Json file = Json::parse(FileStore().text(kFaultsFile), kFaultsFile);
  return file;
}

Spec spec_of_case(const Json& written) {
  Json document = written.at("scenario");
  if (const Json* world = written.find("world"))
    document["world"] = play_faults().at("worlds").at(world->text());
  return Spec::from_json(document, "case");
}

std::vector<Finding> all_raised(const AuditReport& report) {
  std::vector<Finding> all = report.findings;
  all.insert(all.end(), report.advice.begin(), report.advice.end());
  return all;
}

std::string text_at(const Place& place) {
  if (!place.file || place.line == 0) return "";
  const std::string file = FileStore().text(*place.file);
  const std::string_view line = split_lines(file).at(static_cast<std::size_t>(place.line) - 1);
  const std::string_view rest = line.substr(static_cast<std::size_t>(place.column) - 1);
  return std::string(rest.substr(rest.starts_with('"') ? 1 : 0));
}

void expect_as_written(const Finding& found, const Json& wanted) {
  if (const Json* size = wanted.find("size")) {
    const Json* within = wanted.find("within");
    EXPECT_NEAR(found.size, size->number(),
                size->number() * (within != nullptr ? within->number() : 1e-6));
  }
  EXPECT_GT(found.place.line, 0);
  if (const Json* text = wanted.find("at")) {
    EXPECT_EQ(text_at(found.place).substr(0, text->text().size()), text->text());
  }
  if (wanted.find("trial") != nullptr) {
    EXPECT_TRUE(found.variation.starts_with("in a trial")) << found.variation;
  }
}

std::vector<std::string> keys_in(std::string_view section) {
  std::vector<std::string> keys;
  for (const Json::Member& member : play_faults().at(section).members()) keys.push_back(member.key);
  return keys;
}

class PlayFault : public testing::TestWithParam<std::string> {
 protected:
  [[nodiscard]] static const Json& written() { return play_faults().at("cases").at(GetParam()); }
  [[nodiscard]] static bool is_its_kind(const Finding& finding) {
    return name_of(finding.kind) == written().at("kind").text();
  }
};

TEST_P(PlayFault, IsNamedWithItsSizeAndLine) {
  const AuditReport report = audit(spec_of_case(written()));
  const std::vector<Finding> raised = all_raised(report);
  const auto found = std::find_if(raised.begin(), raised.end(), is_its_kind);
  ASSERT_NE(found, raised.end()) << report.to_json().dump(true);
  expect_as_written(*found, written());
}

TEST_P(PlayFault, IsGoneOnceMended) {
  std::vector<Override> mend;
  for (const Json::Member& change : written().at("mend").members())
    mend.push_back({change.key, change.value});
  const AuditReport report = audit(spec_of_case(written()).with(mend));
  EXPECT_TRUE(report.findings.empty() && report.notes.empty() &&
              std::none_of(report.advice.begin(), report.advice.end(), is_its_kind))
      << report.to_json().dump(true);
}

class SoundPlay : public testing::TestWithParam<std::string> {};

TEST_P(SoundPlay, IsNotTakenForTheFaultThatItLooksLike) {
  const Json& written = play_faults().at("sound").at(GetParam());
  const AuditReport report = audit(spec_of_case(written));
  for (const Finding& finding : all_raised(report))
    EXPECT_NE(name_of(finding.kind), written.at("like").text()) << finding.symptom;
  EXPECT_EQ(report.notes, std::vector<std::string>{});
}

std::string name_of_case(const testing::TestParamInfo<std::string>& each) { return each.param; }

INSTANTIATE_TEST_SUITE_P(Audit, PlayFault, testing::ValuesIn(keys_in("cases")), name_of_case);
INSTANTIATE_TEST_SUITE_P(Audit, SoundPlay, testing::ValuesIn(keys_in("sound")), name_of_case);

}  // namespace
}  // namespace feelbench
