#include <gtest/gtest.h>

#include "feelbench/scenario/spec.hpp"

namespace feelbench::test {
namespace {

/// Several seeds' runs of one study, each of which must meet its expectations.
class Study {
 public:
  Study(const std::string& name, const Override& change) {
    const Spec spec = Spec::load("scenarios/survival/" + name);
    for (int seed = 1; seed <= kSeeds; ++seed) {
      runs_.push_back(run(spec.bind({change, {"seed", seed}})));
      EXPECT_TRUE(runs_.back().passed()) << name << ", seed " << seed;
    }
  }

  [[nodiscard]] double mean(std::string_view measure) const {
    double sum = 0;
    for (const RunResult& result : runs_) sum += result.measure(measure);
    return sum / kSeeds;
  }

 private:
  static constexpr int kSeeds = 8;
  std::vector<RunResult> runs_;
};

TEST(Studies, LongRunsRiskAndLoseMoreThanShortOnes) {
  const Study brief("gathering_runs.json", {"load", 3});
  const Study greedy("gathering_runs.json", {"load", 48});

  EXPECT_GT(greedy.mean("gatherer.value_at_risk"), 4 * brief.mean("gatherer.value_at_risk"));
  EXPECT_GT(greedy.mean("gatherer.value_lost"), brief.mean("gatherer.value_lost"));
  EXPECT_GT(brief.mean("gatherer.value_banked"), 0);
}

TEST(Studies, InstantCraftingTradesWaitingForDanger) {
  const Study timed("crafting_time.json", {"instant", 0});
  const Study instant("crafting_time.json", {"instant", 1});

  EXPECT_GT(timed.mean("gatherer.queue_wait"), 3600 / 2);
  EXPECT_EQ(instant.mean("gatherer.queue_wait"), 0);
  EXPECT_GT(instant.mean("gatherer.deaths"), timed.mean("gatherer.deaths"));
  EXPECT_GT(timed.mean("kits"), 0);
}

}  // namespace
}  // namespace feelbench::test
