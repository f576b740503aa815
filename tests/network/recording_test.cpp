#include "feelbench/network/packet_log.hpp"

#include <algorithm>

#include "scenes.hpp"

namespace feelbench::test {
namespace {

using net::Recording;

/// "send:delay" for each packet, in milliseconds.
std::string timeline_of(std::string_view text, const Recording::Options& options = {}) {
  const Recording recording = Recording::parse(text, "log", options);
  std::string out;
  for (const Recording::Packet& packet : recording.packets()) {
    out += fmt::format("{}{:g}:", out.empty() ? "" : " ", to_seconds(packet.sent) * 1000);
    out += packet.delay == kNever ? "lost" : fmt::format("{:g}", to_seconds(packet.delay) * 1000);
    if (packet.second_delay != kNever) out += "+dup";
  }
  return out;
}

TEST(Recording, PlaysRunsInTurnOrAlone) {
  const char* csv = "run,seq,send_ms,rtt_ms\n1,1,0,80\n1,2,200,\n2,1,0,60\n2,3,400,70\n";

  EXPECT_EQ(timeline_of(csv), "0:80 200:lost 400:60 600:lost 800:70");
  EXPECT_EQ(timeline_of(csv, {.run = 2}), "0:60 200:lost 400:70");
  EXPECT_TRUE(fails_with([&] { timeline_of(csv, {.run = 3}); }, "no run 3"));
}

TEST(Recording, APacketLogMayBeInOrderOfArrival) {
  EXPECT_EQ(timeline_of("seq,remote_time,arrival_time\n1,10.1,10.15\n0,10,10.2\n1,10.1,10.3\n"),
            "0:200 100:50+dup");
}

TEST(Recording, ReadsLinuxPing) {
  EXPECT_EQ(timeline_of(R"(PING host (192.0.2.1) 56(84) bytes of data.
no answer yet for icmp_seq=2
64 bytes from 192.0.2.1: icmp_seq=3 ttl=48 time=20.5 ms
64 bytes from 192.0.2.1: icmp_seq=2 ttl=48 time=700 ms
64 bytes from 192.0.2.1: icmp_seq=3 ttl=48 time=30 ms (DUP!)
From 192.0.2.9 icmp_seq=4 Destination Host Unreachable

--- host ping statistics ---
5 packets transmitted, 2 received, +1 duplicates, +1 errors, 60% packet loss, time 2005ms
)"),
            "0:lost 500:700 1000:20.5+dup 1500:lost 2000:lost");
}

TEST(Recording, ARoutersComplaintLosesOnlyAPacketThatGetsNoReply) {
  EXPECT_EQ(timeline_of(R"(64 bytes from 192.0.2.1: icmp_seq=1 ttl=48 time=20 ms
From 192.0.2.9: icmp_seq=2 Redirect Host(New nexthop: 192.0.2.8)
64 bytes from 192.0.2.1: icmp_seq=2 ttl=48 time=30 ms
From 192.0.2.9 icmp_seq=3 Destination Net Prohibited
)"),
            "0:20 1000:30 2000:lost");
}

TEST(Recording, ReadsMacAndWindowsPing) {
  EXPECT_EQ(timeline_of(R"(PING host (192.0.2.1): 56 data bytes
Request timeout for icmp_seq 0
64 bytes from 192.0.2.1: icmp_seq=1 ttl=48 time=14.250 ms
3 packets transmitted, 1 packets received, 66.7% packet loss
)"),
            "0:lost 1000:14.25 2000:lost");
  EXPECT_EQ(timeline_of("Pinging 192.0.2.1 with 32 bytes of data:\r\n"
                        "Reply from 192.0.2.1: bytes=32 time=14ms TTL=48\r\nRequest timed out.\r\n"
                        "Reply from 192.0.2.1: bytes=32 time<1ms TTL=48\r\n"),
            "0:14 1000:lost 2000:1");
}

TEST(Recording, PingTimestampsGiveTheIntervalAcrossAWrap) {
  const char* ping =
      "[100.02] 64 bytes from h: icmp_seq=65535 ttl=48 time=20 ms\n"
      "[100.54] 64 bytes from h: icmp_seq=1 ttl=48 time=40 ms\n";

  EXPECT_EQ(timeline_of(ping), "0:20 250:lost 500:40");
  EXPECT_EQ(timeline_of(ping, {.interval = 0.1}), "0:20 100:lost 200:40");
}

TEST(Recording, DamageIsAnErrorWithItsLine) {
  const std::string csv = "seq,send_ms,rtt_ms\n1,0,50\n";
  const std::string ping = "\n64 bytes from h: icmp_seq=1 ttl=48 time=20 ms\n";
  for (const std::string& damaged :
       {csv + "2,200,fast\n", csv + "2,200,-5\n", csv + "2,-200,50\n", csv + "1,200,50\n",
        csv + "2.5,200,50\n", csv + "999999999,200,50\n", csv + "2,200,1e300\n",
        csv + "2,1e300,5\n", ping + "64 bytes from h: icmp_seq=2 ttl=48 time=2x ms\n",
        ping + "64 bytes from h: icmp_se", ping + "64 bytes from h: icmp_seq=x ttl=48 time=2 ms\n",
        ping + "#$%" + ping}) {
    EXPECT_TRUE(fails_with([&] { timeline_of(damaged); }, "log:3")) << damaged;
  }
  EXPECT_TRUE(fails_with([] { timeline_of("seq,send_ms,rtt_ms\n"); }, "no packets"));
  EXPECT_TRUE(
      fails_with([] { timeline_of("Antwort von h: Bytes=32 Zeit=14ms TTL=48\n"); }, "English"));
  EXPECT_TRUE(fails_with([] { timeline_of("rtt_ms\n50\n"); }, "send_ms"));
}

TEST(Recording, ALinkTakesHalfOfEachRoundTripAndRepeats) {
  const TempFolder folder;
  const Json path = folder.write("trip.csv", "send_ms,rtt_ms\n0,100\n500,\n1000,200\n");
  const auto age = NetScene{.link = R"("recording": )" + path.dump(), .sender = R"("send_hz": 60)"}
                       .play()
                       .column("ghost.age");

  EXPECT_NEAR(age[20], 0.05, 1e-9);
  EXPECT_NEAR(age[60], 31 * kFrame, 1e-9);
  EXPECT_NEAR(age[80], 0.1, 1e-9);
  EXPECT_NEAR(age[110], 0.05, 1e-9);
}

TEST(Recording, RealRecordingsHaveTheirPublishedFigures) {
  REQUIRE_SHARED("reference/network");
  struct Published {
    const char* file;
    std::size_t packets;
    std::size_t lost;
    double median_ms;
    double max_ms;
  };
  for (const Published& facts : {Published{"cellular_drive_a.csv", 7047, 31, 77.3, 920},
                                 {"cellular_drive_b.csv", 7782, 247, 61.7, 6803},
                                 {"cellular_ping.txt", 150, 10, 103, 229},
                                 {"5g_urban.csv", 6710, 0, 15, 332},
                                 {"5g_rural_outage.csv", 2042, 0, 28, 10241}}) {
    const std::string path = shared(fmt::format("reference/network/{}", facts.file));
    const Recording recording = Recording::parse(read_text(path), path, {});
    std::vector<Ticks> delays;
    for (const Recording::Packet& packet : recording.packets()) {
      if (packet.delay != kNever) delays.push_back(packet.delay);
    }
    std::sort(delays.begin(), delays.end());

    EXPECT_EQ(recording.packets().size(), facts.packets) << path;
    EXPECT_EQ(delays.size(), facts.packets - facts.lost) << path;
    EXPECT_NEAR(to_seconds(delays[delays.size() / 2]) * 1000, facts.median_ms, 1e-6) << path;
    EXPECT_NEAR(to_seconds(recording.longest_delay()) * 1000, facts.max_ms, 1e-6) << path;
  }
}

}  // namespace
}  // namespace feelbench::test
