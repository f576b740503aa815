#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/error.hpp"
#include "feelbench/base/time.hpp"

namespace feelbench::net {

/// One line of a recording, before gaps are filled.
struct LoggedPacket {
  std::int64_t seq = 0;
  std::optional<double> sent{};   ///< Seconds, if the file tells.
  std::optional<double> delay{};  ///< Seconds; none if it was lost.
  int line = 0;
};

struct LoggedRun {
  std::vector<LoggedPacket> packets;
  std::optional<double> interval;  ///< Seconds between packets that have no time of their own.
};

/// The runs in the output of `ping` on Linux, macOS, BusyBox or Windows.
std::vector<LoggedRun> parse_ping(std::string_view text, const std::string& file);
bool looks_like_ping(std::string_view text);

/// What happened to real packets, on a timeline that starts at 0 and repeats.
class Recording {
 public:
  struct Packet {
    Ticks sent = 0;
    Ticks delay = kNever;         ///< `kNever` if it was lost.
    Ticks second_delay = kNever;  ///< Of a duplicate.
  };

  struct Options {
    int run = 0;  ///< Counted from 1; 0 plays them all in turn.
    std::optional<double> interval{};
  };

  /// Tells `ping` output, a table of delays and a packet log apart by their content.
  static Recording parse(std::string_view text, const std::string& file, const Options& options);

  /// The last packet sent by `time`, with `sent` moved to the repetition that `time` falls in.
  [[nodiscard]] Packet at(Ticks time) const;

  [[nodiscard]] const std::vector<Packet>& packets() const { return packets_; }
  [[nodiscard]] bool round_trip() const { return round_trip_; }
  [[nodiscard]] Ticks longest_delay() const { return longest_delay_; }
  [[nodiscard]] Ticks length() const { return length_; }

 private:
  void append(LoggedRun run, const std::string& file);

  std::vector<Packet> packets_;
  bool round_trip_ = true;
  Ticks longest_delay_ = 0;
  Ticks length_ = 0;
};

}  // namespace feelbench::net
