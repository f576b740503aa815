#include <algorithm>
#include <array>

#include "feelbench/base/text.hpp"
#include "feelbench/network/packet_log.hpp"

namespace feelbench::net {
namespace {

constexpr std::int64_t kPingSequenceWrap = 65536;

bool mentions(std::string_view line, std::string_view part) {
  return line.find(part) != std::string_view::npos;
}

/// Whether the line tells of trouble with a packet. A reply to it may still come.
bool reports_failure(std::string_view line) {
  constexpr std::array kWords{"timeout",    "timed out", "unreachable", "no answer",
                              "exceeded",   "expired",   "failure",     "filtered",
                              "prohibited", "redirect",  "frag needed", "ping:"};
  return std::any_of(kWords.begin(), kWords.end(),
                     [&](std::string_view word) { return mentions(line, word); });
}

/// The number after `label`, which must be followed by `unit`, or else by a space or the end.
std::optional<double> number_after(std::string_view line, std::string_view label,
                                   std::string_view unit = {}) {
  const std::size_t found = line.find(label);
  if (found == std::string_view::npos) return {};
  const std::string_view rest = line.substr(found + label.size());
  const std::size_t end = unit.empty() ? rest.find(' ') : rest.find(unit);
  if (!unit.empty() && end == std::string_view::npos) return {};
  return parse_number(rest.substr(0, end));
}

/// The seconds in a leading "[1684079061.2]" or "[2023-05-14 11:44:21.3]".
std::optional<double> ping_timestamp(std::string_view line) {
  const std::size_t close = line.find(']');
  if (!line.starts_with('[') || close == std::string_view::npos) return {};
  const std::string_view stamp = line.substr(1, close - 1);
  double seconds = 0;
  for (const std::string_view part : split(stamp.substr(stamp.find_last_of(" t") + 1), ':')) {
    const std::optional<double> number = parse_number(part);
    if (!number) return {};
    seconds = seconds * 60 + *number;
  }
  return seconds;
}

/// `ping` runs a little slower than it was asked to, so two digits recover what was asked.
std::optional<double> nominal_interval(double measured) {
  if (!(measured > 1e-6 && measured < 1e4)) return {};
  double scale = 1;
  while (measured * scale < 10) scale *= 10;
  return std::round(measured * scale) / scale;
}

class PingReader {
 public:
  explicit PingReader(const std::string& file) : file_(file) {}

  std::vector<LoggedRun> read(std::string_view text) {
    for (const std::string_view line : split_lines(text)) {
      ++line_;
      read_line(lower_case(trim(line)));
    }
    end_run();
    return std::move(runs_);
  }

 private:
  struct Sighting {
    std::int64_t seq = 0;
    double sent = 0;
  };

  /// What is known of the run being read.
  struct Progress {
    LoggedRun run;
    std::int64_t last_seq = 0;
    bool numbered = false;
    bool counts_from_zero = false;  ///< As on macOS and BusyBox.
    bool after_reply = false;
    int stray_line = 0;
    std::optional<Sighting> first;
    std::optional<Sighting> last;
  };

  void read_line(const std::string& line) {
    const bool windows = mentions(line, "reply from ");
    if (reports_failure(line)) {
      read_failure(line, windows);
    } else if (mentions(line, " bytes of data") || mentions(line, " data bytes")) {
      end_run();
    } else if (mentions(line, " packets transmitted")) {
      read_summary(line);
    } else if (mentions(line, "ttl=") && !mentions(line, " from ") && !mentions(line, "time")) {
      fail(Place::in(file_, line_), "only ping's English output can be read, and this is not");
    } else if (windows || mentions(line, " bytes from ") || mentions(line, "seq=")) {
      read_reply(line, windows);
    } else if (!line.empty() && now_.after_reply && now_.stray_line == 0) {
      now_.stray_line = line_;
    }
  }

  void read_reply(std::string_view line, bool windows) {
    if (now_.stray_line != 0) {
      fail(Place::in(file_, now_.stray_line), "this line, between two replies, is not ping output");
    }
    const std::optional<double> ms =
        number_after(line, mentions(line, "time<") ? "time<" : "time=", "ms");
    if (!ms) fail(Place::in(file_, line_), "the reply has no time, as in 'time=12.3 ms'");
    const std::int64_t seq = windows ? ++now_.last_seq : unwrapped(number_after(line, "seq="));
    now_.run.packets.push_back({.seq = seq, .delay = *ms / 1000, .line = line_});
    now_.after_reply = true;
    if (const std::optional<double> stamp = ping_timestamp(line)) {
      now_.last = Sighting{seq, *stamp - *ms / 1000};
      if (!now_.first) now_.first = now_.last;
    }
  }

  void read_failure(std::string_view line, bool windows) {
    // Some systems follow a failure with a dump of the packet's header.
    now_.after_reply = false;
    if (mentions(line, "icmp_seq")) {
      const auto seq = number_after(line, mentions(line, "icmp_seq=") ? "icmp_seq=" : "icmp_seq ");
      lose(unwrapped(seq));
    } else if (!now_.numbered && (windows || line.ends_with('.'))) {
      lose(++now_.last_seq);
    }
  }

  void lose(std::int64_t seq) { now_.run.packets.push_back({.seq = seq, .line = line_}); }

  /// The count tells of packets lost before the first reply and after the last.
  void read_summary(std::string_view line) {
    const std::string_view before = line.substr(0, line.find(" packets transmitted"));
    const std::optional<double> count = parse_number(before.substr(before.find_last_of(" ]") + 1));
    if (!count || *count < 0 || *count > 1e9) {
      fail(Place::in(file_, line_), "the count of packets transmitted is not a number");
    }
    const std::optional<double> ms = number_after(line, ", time ", "ms");
    if (ms && *count > 1) now_.run.interval = nominal_interval(*ms / 1000 / (*count - 1));
    if (*count > 0) {
      const std::int64_t first = now_.counts_from_zero ? 0 : 1;
      lose(first);
      lose(first + static_cast<std::int64_t>(*count) - 1);
    }
    end_run();
  }

  /// Sequence numbers have 16 bits, so a long run starts them again.
  std::int64_t unwrapped(std::optional<double> number) {
    if (!number || *number < 0 || *number > 1e9 || std::floor(*number) != *number) {
      fail(Place::in(file_, line_), "the line has no packet number, as in 'icmp_seq=7'");
    }
    auto seq = static_cast<std::int64_t>(*number);
    const std::int64_t behind = now_.last_seq - seq + kPingSequenceWrap / 2;
    if (behind > 0) seq += behind / kPingSequenceWrap * kPingSequenceWrap;
    now_.numbered = true;
    if (seq == 0) now_.counts_from_zero = true;
    return now_.last_seq = seq;
  }

  void end_run() {
    LoggedRun& run = now_.run;
    if (!run.interval && now_.first && now_.last && now_.last->seq > now_.first->seq) {
      run.interval = nominal_interval((now_.last->sent - now_.first->sent) /
                                      static_cast<double>(now_.last->seq - now_.first->seq));
    }
    if (!run.interval) run.interval = 1;
    if (!run.packets.empty()) runs_.push_back(std::move(run));
    now_ = {};
  }

  const std::string& file_;
  int line_ = 0;
  Progress now_;
  std::vector<LoggedRun> runs_;
};

}  // namespace

bool looks_like_ping(std::string_view text) {
  return mentions(text, " bytes from ") || mentions(text, "Reply from ") ||
         mentions(text, " bytes of data") || mentions(text, " data bytes") ||
         mentions(text, " TTL=") || mentions(text, " ttl=");
}

std::vector<LoggedRun> parse_ping(std::string_view text, const std::string& file) {
  return PingReader(file).read(text);
}

}  // namespace feelbench::net
