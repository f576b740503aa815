#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "feelbench/base/error.hpp"
#include "feelbench/base/time.hpp"

namespace feelbench {

/// What a recording's file does not say about itself.
struct RecordingFormat {
  std::string owner;  ///< The prefix that columns may have, as in a trace.
  bool owner_given = false;
  std::vector<std::pair<std::string, SourceText>> columns{};  ///< A channel, and its header.
  std::optional<double> time_unit{};                          ///< In seconds.
};

struct RecordedColumn {
  /// Fails, with the line, if a cell is not a number.
  [[nodiscard]] const std::vector<double>& numbers() const;

  std::string header;
  std::string channel;  ///< The header less its owner and unit, with `x` written as `pos.x`.
  std::string unit;     ///< From a header such as "x (px)".
  /// For `state`, `clip` and `events`, an index into `texts`.
  std::vector<double> values{};
  std::vector<std::string> texts{};
  std::string problem{};
};

/// A table of channels over time, saved by a real game. Row 0 is at time 0.
struct Recording {
  static Recording parse(std::string_view text, const std::string& file,
                         const RecordingFormat& format);

  /// Ignores case, and how words are parted.
  [[nodiscard]] const RecordedColumn* find(std::string_view channel) const;
  [[nodiscard]] std::size_t rows() const { return lines.size(); }
  [[nodiscard]] Place place(std::size_t row) const { return {file.file, lines[row], 0}; }

  Place file;
  std::vector<int> lines;
  std::vector<Ticks> times;          ///< Empty if it has only frame numbers.
  std::vector<std::int64_t> frames;  ///< Empty if it has times.
  std::optional<double> steady_hz;   ///< Set if the times are those of this rate, bar rounding.
  std::vector<RecordedColumn> columns;
};

/// In lower case, with underscores for dots, spaces and hyphens.
std::string loose_name(std::string_view name);

}  // namespace feelbench
