// vectors/ holds three made-up packet logs, and what Mirror 96.11's and Netcode for GameObjects
// 1.11's own code made of them.

#include "feelbench/base/files.hpp"
#include "feelbench/trace/table.hpp"
#include "scenes.hpp"

namespace feelbench::test {
namespace {

Played replay_log(std::string_view log, const std::string& smoothing) {
  return NetScene{
      .smoothing = smoothing,
      .link = fmt::format(R"("recording": "tests/network/vectors/net_{}_packets.csv")", log),
      .hero = hero_doing("pos.x = 5 * sin(1.5 * time * 57.29577951308232)"),
      .clock = R"("hz": 60, "seconds": 6)"}
      .play();
}

void expect_vector(const Played& run, std::string_view name, std::string_view column) {
  const std::string path = fmt::format("tests/network/vectors/net_{}.csv", name);
  const Table table = Table::parse(read_text(path), path, {"frame"});
  const auto ours = run.column(column == "x" ? "ghost.pos.x" : fmt::format("ghost.{}", column));
  ASSERT_GT(table.rows(), 350U);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto frame = static_cast<std::size_t>(table.number(row, table.require("frame")));
    ASSERT_NEAR(ours[frame], table.number(row, table.require(column)), 1e-5)
        << name << ", " << column << ", frame " << frame;
  }
}

TEST(Vectors, AWholeScenarioReproducesMirror) {
  // The counts are of rows whose recorded timeline is past the newest packet. Two more rows of
  // `jitter` are exactly on it.
  for (const auto& [log, starved] : {std::pair{"steady", 0}, {"jitter", 5}, {"burst", 58}}) {
    const Played run = replay_log(log, R"("model": "mirror", "timeline_offset": false)");
    for (const char* column : {"timeline", "timescale", "buffer_time", "x"}) {
      expect_vector(run, fmt::format("{}_mirror", log), column);
    }
    EXPECT_EQ(run.measure("ghost.starved_frames"), starved) << log;
  }
}

TEST(Vectors, AWholeScenarioReproducesNetcode) {
  const Played run = replay_log("burst", R"("model": "netcode", "clock_lag": 0.1023)");

  expect_vector(run, "burst_ngo", "server_time");
  expect_vector(run, "burst_ngo", "x");
}

}  // namespace
}  // namespace feelbench::test
