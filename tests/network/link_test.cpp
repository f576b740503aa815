#include "feelbench/network/link.hpp"

#include <algorithm>
#include <set>

#include "feelbench/kernel/model.hpp"
#include "feelbench/kernel/scene.hpp"
#include "scenes.hpp"

namespace feelbench::test {
namespace {

/// What a link does to packets sent 10 ms apart.
struct Crossing {
  explicit Crossing(std::string_view settings, int count = 100'000) {
    const Json json = Json::parse(settings, "link.json");
    SettingsContext context;
    Setting setting(json, context);
    net::Link link;
    link.declare(setting);
    net::Link::Memory memory{Random(7)};
    Ticks latest = 0;
    bool was_lost = false;
    for (int n = 0; n < count; ++n) {
      const Ticks now = occurrence(n, 100);
      const net::Link::Arrivals arrivals = link.carry(memory, now);
      const bool is_lost = arrivals[0] == kNever;
      bursts += is_lost && !was_lost;
      was_lost = is_lost;
      lost += is_lost;
      if (is_lost) continue;
      EXPECT_LE(arrivals[0] - now, link.longest_delay());
      delays.insert(arrivals[0] - now);
      duplicated += arrivals[1] != kNever;
      overtaking += arrivals[0] < latest;
      latest = std::max(latest, arrivals[0]);
    }
  }

  [[nodiscard]] double delay_at(double share) const {
    return to_seconds(
        *std::next(delays.begin(), std::lround(share * static_cast<double>(delays.size() - 1))));
  }

  std::multiset<Ticks> delays;
  double lost = 0;
  double bursts = 0;
  double duplicated = 0;
  double overtaking = 0;
};

TEST(Link, JitterIsEvenEitherSideOfTheLatency) {
  const Crossing crossing(R"({"latency": 0.1, "jitter": 0.04})");

  for (const double share : {0.0, 0.25, 0.5, 1.0}) {
    EXPECT_NEAR(crossing.delay_at(share), 0.06 + 0.08 * share, 5e-4);
  }
  EXPECT_GT(crossing.overtaking, 0);
}

TEST(Link, NormalJitterIsAStandardDeviationAndNoDelayIsNegative) {
  const Crossing crossing(R"({"latency": 0.03, "jitter": 0.02, "jitter_shape": "normal"})");

  EXPECT_NEAR(crossing.delay_at(0.8413), 0.05, 5e-4);
  EXPECT_EQ(crossing.delay_at(0), 0);
}

TEST(Link, InOrderPacketsNeverOvertake) {
  EXPECT_EQ(Crossing(R"({"latency": 0.1, "jitter": 0.04, "in_order": true})", 5000).overtaking, 0);
}

TEST(Link, IndependentLossComesInShortBursts) {
  const Crossing crossing(R"({"loss": 0.2})");

  EXPECT_NEAR(crossing.lost, 20'000, 400);
  EXPECT_NEAR(crossing.lost / crossing.bursts, 1 / (1 - 0.2), 0.02);
}

TEST(Link, BurstLossKeepsItsShareAndItsLength) {
  const Crossing crossing(R"({"loss": 0.1, "burst_length": 5})");

  EXPECT_NEAR(crossing.lost, 10'000, 800);
  EXPECT_NEAR(crossing.lost / crossing.bursts, 5, 0.3);
}

TEST(Link, GilbertElliottLossIsTheMeanOfItsTwoStates) {
  const Crossing crossing(
      R"({"loss": 0.01, "gilbert_elliott": {"p": 0.04, "r": 0.3, "loss": 0.5}})");

  const double bad = 0.04 / (0.04 + 0.3);
  EXPECT_NEAR(crossing.lost / 1e5, bad * 0.5 + (1 - bad) * 0.01, 0.004);
}

TEST(Link, DuplicatesAndHoldsBackTheSharesAskedFor) {
  const Crossing crossing(R"({"duplicate": 0.1, "reorder": 0.05, "reorder_delay": 0.015})");

  EXPECT_NEAR(crossing.duplicated, 10'000, 300);
  EXPECT_NEAR(crossing.overtaking, 1e5 * 0.05 * 0.95, 220);
}

TEST(Link, AnOutageLosesWhatIsSentWithinIt) {
  EXPECT_EQ(Crossing(R"({"outages": [{"at": 0.1, "seconds": 0.05}]})", 100).lost, 5);
}

TEST(Link, APresetDrawsWholeMillisecondsAsUnityDoes) {
  const Crossing crossing(R"("Mobile4G")");

  EXPECT_EQ(std::set(crossing.delays.begin(), crossing.delays.end()).size(), 40U);
  EXPECT_DOUBLE_EQ(crossing.delay_at(0), 0.080);
  EXPECT_DOUBLE_EQ(crossing.delay_at(1), 0.119);
  EXPECT_NEAR(crossing.lost, 4000, 200);
  EXPECT_EQ(Crossing(R"({"preset": "Mobile4G", "loss": 0})", 1000).lost, 0);
}

TEST(Link, ImpossibleSettingsAreRefused) {
  EXPECT_TRUE(fails_with([] { Crossing(R"("Mobile4g")"); }, "did you mean 'Mobile4G'"));
  EXPECT_TRUE(
      fails_with([] { Crossing(R"({"loss": 0.9, "burst_length": 2})"); }, "bursts this short"));
}

TEST(Link, LuckDependsOnTheSeedAndNotOnOtherReplicas) {
  NetScene scene{.link = R"("latency": 0.1, "jitter": 0.05, "loss": 0.2)"};
  const std::vector<double> alone = scene.play().column("ghost.pos.x");
  scene.replicas = R"("double": {"of": "hero", "link": "wan", "send_hz": 30},)";
  const Played together = scene.play();
  scene.top = R"("seed": 99,)";

  EXPECT_EQ(together.column("ghost.pos.x"), alone);
  EXPECT_EQ(together.column("double.pos.x"), alone);
  EXPECT_NE(scene.play().column("ghost.pos.x"), alone);
}

TEST(Link, TellsPicturesItsMeanLossAndItsReplicas) {
  const Played run = NetScene{.smoothing = R"("model": "buffered", "delay": 0.2)",
                              .link = R"("loss": 0.1, "burst_length": 5)"}
                         .play();
  const Json scene = describe_scene(*run.setup.model);

  EXPECT_NEAR(scene.at("links").items().at(0).at("loss").number(), 0.1, 1e-12);
  EXPECT_EQ(scene.at("replicas").items().at(0).at("delay").number(), 0.2);
}

TEST(Link, AtMostOnePacketLeavesAFrameAndAllHaveRoomInFlight) {
  const Played run =
      NetScene{.link = R"("latency": 1, "duplicate": 1)", .sender = R"("send_hz": 1000)"}.play();

  EXPECT_EQ(run.last("ghost.sent"), 241);
  EXPECT_EQ(run.last("ghost.received"), 2 * 181);
}

}  // namespace
}  // namespace feelbench::test
