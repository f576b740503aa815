#include "feelbench/sweep/sweep.hpp"

#include <filesystem>
#include <set>

#include "feelbench/base/text.hpp"
#include "feelbench/sweep/sweep_file.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench {
namespace {

/// Goes `speed` times `boost` metres, and draws one random number.
Spec walker() {
  return test::spec_of(R"json({
    "dims": 2, "seed": 5, "clock": {"hz": 8, "seconds": 1},
    "params": {"speed": {"value": 1, "min": 0, "max": 100}, "boost": 1},
    "actors": {"hero": {"vars": {"luck": 0}, "mover": {"model": "translate"},
      "machine": {"enter": ["luck = random()"], "update": ["vel.x = speed * boost"]}}},
    "measures": {"far": "final(hero.pos.x)", "luck": "final(hero.luck)"},
    "expect": ["far > 2"]})json");
}

std::string lines_of(const Sweep& sweep, int threads = 1, std::int64_t first = 0) {
  std::string text;
  sweep.run(first, sweep.plan().runs(), threads, [&](std::string_view lines) { text += lines; });
  return text;
}

std::vector<SweepRow> rows_of(const SweepSettings& settings) {
  const Sweep sweep(walker(), settings);
  const std::string text = lines_of(sweep);
  std::vector<SweepRow> rows;
  for (const std::string_view line : split_lines(text))
    rows.push_back(sweep.decode(std::ssize(rows), line).value());
  return rows;
}

std::vector<double> varied(const std::vector<SweepRow>& rows, std::size_t axis) {
  std::vector<double> values;
  for (const SweepRow& row : rows) values.push_back(row.values[axis].value.number());
  return values;
}

TEST(Sweep, WritesAGridWithTheLastAxisFastest) {
  const Sweep sweep(walker(), {.vary = {"speed=1:2:3", "boost=1,4"}, .measures = {"far"}});
  EXPECT_EQ(sweep.header() + lines_of(sweep),
            "speed,boost,far,passed,error\n"
            "1,1,1,0,\n1,4,4,1,\n1.5,1,1.5,0,\n1.5,4,6,1,\n2,1,2,0,\n2,4,8,1,\n");
}

TEST(Sweep, SpacesValuesAsTheyWouldBeTyped) {
  EXPECT_EQ(varied(rows_of({.vary = {"boost=-0.3:0.4:8"}}), 0),
            (std::vector{-0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3, 0.4}));
}

TEST(Sweep, GivesTheSameTableOnAnyNumberOfThreads) {
  const Sweep sweep(walker(), {.vary = {"speed", "clock.hz=8,30"}, .samples = 40, .seeds = 3});
  EXPECT_EQ(sweep.plan().runs(), 240);
  EXPECT_EQ(lines_of(sweep, 5), lines_of(sweep, 1));
}

TEST(Sweep, PutsOneLatinSampleInEachStratumOfEachRange) {
  for (const int samples : {1, 7, 64, 100}) {
    const auto rows = rows_of({.vary = {"speed", "boost=0:100"}, .samples = samples});
    for (const std::size_t axis : {0U, 1U}) {
      std::set<int> strata;
      for (const double value : varied(rows, axis))
        strata.insert(static_cast<int>(value / 100 * samples));
      EXPECT_EQ(std::ssize(strata), samples);
    }
  }
}

TEST(Sweep, DrawsEachRangeOnItsOwn) {
  for (const char* sampling : {"latin", "random"}) {
    const auto rows =
        rows_of({.vary = {"speed=0:1", "boost=0:1"}, .samples = 2000, .sampling = sampling});
    double mean = 0;
    for (const SweepRow& row : rows) mean += row.measures[0] / 2000;
    // Independent uniforms multiply to 1/4, with a standard error of 0.005; equal ones, to 1/3.
    EXPECT_NEAR(mean, 0.25, 0.015) << sampling;
  }
}

TEST(Sweep, RepeatsOverSeedsFromTheScenariosOwn) {
  const auto rows = rows_of({.seeds = 3});
  EXPECT_EQ(varied(rows, 0), (std::vector{5.0, 6.0, 7.0}));
  EXPECT_EQ(rows[2].measures[1], test::Played(walker(), {{"seed", 7}}).measure("luck"));
  EXPECT_NE(rows[0].measures[1], rows[1].measures[1]);
}

TEST(Sweep, KeepsLargeSeedsApart) {
  const double first = 1700000000000001;
  EXPECT_EQ(varied(rows_of({.vary = {"seed=1700000000000001:1700000000000004:4"}}), 0),
            (std::vector{first, first + 1, first + 2, first + 3}));
}

TEST(Sweep, TakesVectorsAndTextsAsValues) {
  const Sweep sweep(
      walker(), {.vary = {"hero.position=[1,0],[5,0]", "clock.hz=max(4, 8)"}, .measures = {"far"}});
  const std::string text = lines_of(sweep);
  EXPECT_EQ(sweep.decode(1, split_lines(text)[1]).value().measures[0], 6);
}

TEST(Sweep, TurnsAFailingRunIntoARow) {
  const auto rows = rows_of({.vary = {"speed=500,3"}});
  EXPECT_NE(rows[0].error.find("must be from 0 to 100, but is 500"), std::string::npos);
  EXPECT_TRUE(std::isnan(rows[0].measures[0]));
  EXPECT_EQ(rows[1].measures[0], 3);
}

TEST(Sweep, RefusesWhatCannotRunBeforeItBegins) {
  const std::vector<std::pair<SweepSettings, std::string>> cases{
      {{.vary = {"sped=1,2"}}, "did you mean 'speed'"},
      {{.vary = {"speed=1:2"}}, "give a count"},
      {{.vary = {"speed=1:2:0"}}, "whole number from 1"},
      {{.vary = {"speed=1:x:3"}}, "is not LOW:HIGH:COUNT"},
      {{.vary = {"speed=1,,2"}}, "is empty"},
      {{.vary = {"speed=1", "speed=2"}}, "varied twice"},
      {{.vary = {"boost"}, .samples = 3}, "give its values"},
      {{.vary = {"speed=1,2"}, .samples = 3}, "no range"},
      {{.vary = {"speed=0:1:100000", "boost=0:1:100000"}}, "past the limit"},
      {{.vary = {"speed=1"}, .measures = {"fra"}}, "no measure matches"},
      {{}, "nothing to vary"}};
  for (const auto& bad : cases)
    EXPECT_TRUE(test::fails_with([&] { Sweep(walker(), bad.first); }, bad.second));
}

TEST(Sweep, AbandonsALongRunWhenTheCallerGivesUp) {
  const Sweep sweep(walker(), {.vary = {"clock.seconds=1e8"}});
  EXPECT_TRUE(test::fails_with(
      [&] { sweep.run(0, 1, 1, [](std::string_view) { fail({}, "enough"); }); }, "enough"));
}

/// Resumes the table, and gives how many rows were kept.
std::int64_t finish_table(const std::string& path, const Sweep& sweep) {
  std::int64_t kept = 0;
  SweepFile file(path, sweep);
  file.resume(1, [&](std::string_view line) { kept += line.empty() ? 0 : 1; });
  file.append(lines_of(sweep, 1, kept));
  return kept;
}

void write_table(const std::string& path, const Sweep& sweep, std::int64_t rows) {
  SweepFile file(path, sweep);
  file.start();
  sweep.run(0, rows, 1, [&](std::string_view lines) { file.append(lines); });
}

TEST(SweepFile, ResumesFromWhereverTheFileWasCut) {
  const Sweep sweep(walker(), {.vary = {"speed=1,500,3"}, .measures = {"far", "luck"}});
  const std::string whole = sweep.header() + lines_of(sweep);
  const test::TempFolder folder;
  for (std::size_t cut = 0; cut <= whole.size(); ++cut) {
    const std::string path = folder.write("table.csv", whole.substr(0, cut));
    finish_table(path, sweep);
    ASSERT_EQ(read_text(path), whole) << cut;
  }
}

TEST(SweepFile, HeedsAndKeepsAnEarlierTablesPermissions) {
  using std::filesystem::perms;
  const Sweep sweep(walker(), {.vary = {"speed=1,2"}});
  const test::TempFolder folder;
  const std::string path = folder.write("table.csv", "earlier\n");
  std::filesystem::permissions(path, perms::owner_read);
  EXPECT_TRUE(test::fails_with([&] { write_table(path, sweep, 2); }, "read-only"));
  EXPECT_EQ(read_text(path), "earlier\n");

  const perms private_file = perms::owner_read | perms::owner_write;
  std::filesystem::permissions(path, private_file);
  write_table(path, sweep, 2);
  EXPECT_EQ(read_text(path), sweep.header() + lines_of(sweep));
  EXPECT_EQ(std::filesystem::status(path).permissions(), private_file);
}

TEST(SweepFile, LeavesTheTableOfAnotherSweepAlone) {
  const Sweep sweep(walker(), {.vary = {"speed=1,2"}});
  const std::string whole = sweep.header() + lines_of(sweep);
  const test::TempFolder folder;
  const std::string path = folder.write("table.csv", whole);
  const auto resume_fails = [&](const Sweep& other, std::string_view cause) {
    return test::fails_with([&] { finish_table(path, other); }, cause);
  };
  EXPECT_TRUE(resume_fails({walker(), {.vary = {"boost=1,2"}}}, "other columns"));
  EXPECT_TRUE(resume_fails({walker(), {.vary = {"speed=1,3,4"}}}, "table.csv:3: cannot resume"));
  EXPECT_TRUE(resume_fails({walker().with({{"boost", 2}}), {.vary = {"speed=1,2,3"}}},
                           "no longer gives this row"));
  EXPECT_EQ(read_text(path), whole);
}

/// A scenario in which only a speed of 2 shows the value that its other file gives `bump`.
Sweep bumpy(const test::TempFolder& folder, int bump, std::string_view comment = "") {
  folder.write("bump.json", fmt::format(R"({{"params": {{"bump": {}}}}})", bump));
  const std::string path = folder.write("a.json", std::string(comment) + R"j(
    {"extends": "bump.json", "clock": {"frames": 1}, "params": {"speed": 1},
     "actors": {"hero": {}}, "measures": {"seen": "bump * (speed == 2)"}})j");
  return {Spec::load(path), {.vary = {"speed=1:5:5"}, .measures = {"seen"}}};
}

TEST(SweepFile, RefusesToMixRowsFromBeforeAndAfterAChange) {
  const test::TempFolder folder;
  const std::string path = folder.path("table.csv");
  write_table(path, bumpy(folder, 1), 3);
  const std::string begun = read_text(path);
  EXPECT_TRUE(test::fails_with([&] { finish_table(path, bumpy(folder, 2)); }, "has changed"));
  EXPECT_EQ(read_text(path), begun);

  const std::string copy = folder.write("without_checkpoint.csv", begun);
  EXPECT_TRUE(test::fails_with([&] { finish_table(copy, bumpy(folder, 2)); }, "csv:3: cannot"));
  EXPECT_EQ(finish_table(copy, bumpy(folder, 1)), 3);
  EXPECT_EQ(finish_table(path, bumpy(folder, 1, "// A new comment.")), 3);
}

TEST(SweepFile, DoubtsRowsThatItsCheckpointHasNotSeen) {
  const test::TempFolder folder;
  write_table(folder.path("other.csv"), bumpy(folder, 2), 3);
  write_table(folder.path("table.csv"), bumpy(folder, 1), 3);
  const std::string path = folder.write("table.csv", read_text(folder.path("other.csv")));
  EXPECT_TRUE(test::fails_with([&] { finish_table(path, bumpy(folder, 1)); }, "no longer gives"));
}

TEST(SweepFile, HasTheTableToItselfUnderAnyName) {
  const Sweep sweep(walker(), {.vary = {"speed=1,2"}});
  const test::TempFolder folder;
  std::filesystem::create_symlink("table.csv", folder.path("link.csv"));
  {
    SweepFile first(folder.path("table.csv"), sweep);
    first.start();
    for (const char* name : {"table.csv", "link.csv"})
      EXPECT_TRUE(
          test::fails_with([&] { finish_table(folder.path(name), sweep); }, "another sweep"));
  }
  EXPECT_EQ(finish_table(folder.path("link.csv"), sweep), 0);
}

}  // namespace
}  // namespace feelbench
