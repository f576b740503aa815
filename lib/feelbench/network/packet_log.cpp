#include "feelbench/network/packet_log.hpp"

#include <algorithm>

#include "feelbench/trace/table.hpp"

namespace feelbench::net {
namespace {

constexpr std::int64_t kMostRecordedPackets = 4'000'000;
constexpr double kLongestRecordedDelay = 600;
constexpr double kLongestRecording = 1e8;
/// Files round their times, often to the millisecond.
constexpr Ticks kRounding = kTicksPerSecond / 2000;

struct Columns {
  explicit Columns(const Table& table)
      : run(table.find("run")), seq(table.find("seq")), arrival(table.find("arrival_time")) {
    if (arrival) {
      sent = table.require("remote_time");
      return;
    }
    sent = table.find("send_ms");
    const std::optional<std::size_t> one_way = table.find("delay_ms");
    round_trip = !one_way;
    delay = one_way ? *one_way : table.require("rtt_ms");
  }

  std::optional<std::size_t> run;
  std::optional<std::size_t> seq;
  std::optional<std::size_t> arrival;
  std::optional<std::size_t> sent;
  std::size_t delay = 0;
  bool round_trip = false;
};

LoggedPacket read_logged_packet(const Table& table, const Columns& columns, std::size_t row) {
  LoggedPacket packet{.seq = static_cast<std::int64_t>(row), .line = table.place(row).line};
  if (columns.seq) {
    const double seq = table.number(row, *columns.seq);
    if (seq < 0 || seq > 0x1p53 || std::floor(seq) != seq) {
      fail(table.place(row), "seq must be a whole number from 0, but is {}", seq);
    }
    packet.seq = static_cast<std::int64_t>(seq);
  }
  const double sent = columns.sent ? table.number(row, *columns.sent) : 0;
  if (columns.arrival) {
    packet.sent = sent;
    if (const auto arrival = table.optional_number(row, *columns.arrival)) {
      packet.delay = *arrival - sent;
    }
  } else {
    if (columns.sent) packet.sent = sent / 1000;
    if (const auto delay = table.optional_number(row, columns.delay)) packet.delay = *delay / 1000;
  }
  return packet;
}

std::vector<LoggedRun> read_logged_runs(const Table& table, const Columns& columns) {
  std::vector<LoggedRun> runs;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (row == 0 ||
        (columns.run && table.cell(row, *columns.run) != table.cell(row - 1, *columns.run))) {
      runs.emplace_back();
    }
    runs.back().packets.push_back(read_logged_packet(table, columns, row));
  }
  return runs;
}

/// Seconds from the run's first packet.
double offset_in_run(const LoggedRun& run, const LoggedPacket& packet, const std::string& file) {
  const LoggedPacket& first = run.packets.front();
  if (packet.sent && first.sent) return *packet.sent - *first.sent;
  if (!run.interval) {
    fail(Place::in(file, packet.line),
         "nothing says when packets were sent; add a send_ms column, or set the recording's "
         "`interval`");
  }
  return static_cast<double>(packet.seq - first.seq) * *run.interval;
}

Ticks checked_delay(const LoggedPacket& packet, const std::string& file) {
  if (!packet.delay) return kNever;
  if (*packet.delay < 0) {
    fail(Place::in(file, packet.line),
         "the packet arrives {:g} ms before it is sent; leave the cell empty if it was lost",
         -1000 * *packet.delay);
  }
  if (*packet.delay > kLongestRecordedDelay) {
    fail(Place::in(file, packet.line), "a delay of {:g} s is over the limit of {} s", *packet.delay,
         kLongestRecordedDelay);
  }
  return to_ticks(*packet.delay);
}

}  // namespace

Recording Recording::parse(std::string_view text, const std::string& file, const Options& options) {
  Recording recording;
  std::vector<LoggedRun> runs;
  if (looks_like_ping(text)) {
    runs = parse_ping(text, file);
  } else {
    const Table table = Table::parse(text, file, {"rtt_ms", "delay_ms", "arrival_time"});
    const Columns columns(table);
    recording.round_trip_ = columns.round_trip;
    runs = read_logged_runs(table, columns);
  }
  if (runs.empty()) fail(Place::in(file), "the recording has no packets");
  if (options.run > std::ssize(runs)) {
    fail(Place::in(file), "there is no run {}; the recording has {}", options.run, runs.size());
  }
  int number = 0;
  for (LoggedRun& run : runs) {
    if (options.interval) run.interval = options.interval;
    if (++number == options.run || options.run == 0) recording.append(std::move(run), file);
  }
  return recording;
}

void Recording::append(LoggedRun run, const std::string& file) {
  // Logs made by the receiver are in order of arrival.
  std::stable_sort(run.packets.begin(), run.packets.end(),
                   [](const LoggedPacket& a, const LoggedPacket& b) { return a.seq < b.seq; });
  const std::size_t first = packets_.size();
  const LoggedPacket* previous = nullptr;
  for (const LoggedPacket& logged : run.packets) {
    const auto refuse = [&](std::string_view cause) {
      fail(Place::in(file, logged.line), "packet {} {}", logged.seq, cause);
    };
    const double offset = offset_in_run(run, logged, file);
    if (to_seconds(length_) + offset > kLongestRecording) refuse("is sent years after the first");
    const Packet packet{length_ + to_ticks(offset), checked_delay(logged, file)};
    if (packet.delay != kNever) longest_delay_ = std::max(longest_delay_, packet.delay);
    const std::int64_t step = previous != nullptr ? logged.seq - previous->seq : 1;
    const Ticks before = previous != nullptr ? packets_.back().sent : length_;
    previous = &logged;

    if (packet.sent < before) refuse("is sent earlier than the packet before it");
    if (std::ssize(packets_) + step > kMostRecordedPackets) {
      refuse(fmt::format("is past the limit of {} packets", kMostRecordedPackets));
    }
    if (step == 0) {
      if (packet.sent != before) refuse("is listed twice, with different send times");
      Packet& original = packets_.back();
      original.second_delay = std::min(original.second_delay, packet.delay);
      if (original.second_delay < original.delay) std::swap(original.delay, original.second_delay);
      continue;
    }
    // A gap in the numbering is a loss.
    for (std::int64_t i = 1; i < step; ++i) {
      packets_.push_back({before + (packet.sent - before) / step * i});
    }
    packets_.push_back(packet);
  }
  const auto gaps = static_cast<Ticks>(packets_.size() - first - 1);
  const Ticks span = packets_.back().sent - length_;
  const Ticks last_gap = gaps > 0 ? span / gaps : to_ticks(run.interval.value_or(1));
  length_ += span + std::max<Ticks>(last_gap, 1);
}

Recording::Packet Recording::at(Ticks time) const {
  const Ticks within = (time + kRounding) % length_;
  const auto after =
      std::upper_bound(packets_.begin(), packets_.end(), within,
                       [](Ticks wanted, const Packet& packet) { return wanted < packet.sent; });
  Packet packet = *(after - 1);
  packet.sent += time + kRounding - within;
  return packet;
}

}  // namespace feelbench::net
