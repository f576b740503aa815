#include "feelbench/trace/recording.hpp"

#include <algorithm>
#include <map>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/base/utf8.hpp"
#include "feelbench/trace/table.hpp"

namespace feelbench {
namespace {

constexpr double kShortestFrame = 1e-6;
constexpr double kLongestFrame = 1000;

/// Whose columns to take from a table that may be a whole trace.
std::string choose_owner(const Table& table, const RecordingFormat& format, const Place& file) {
  std::vector<std::string> owners;
  for (const std::string& header : table.header()) {
    const std::string name = lower_case(header);
    if (name.starts_with(lower_case(format.owner) + ".")) return format.owner;
    if (name.ends_with(".pos.y")) owners.push_back(header.substr(0, header.find('.')));
  }
  if (format.owner_given)
    fail(file, "no column begins with '{}.'{}", format.owner, suggest(format.owner, owners));
  if (owners.size() > 1) {
    fail(file, "there are columns for {}; say whose to take with `of`", join(owners, " and "));
  }
  return owners.empty() ? format.owner : owners[0];
}

RecordedColumn name_column(const std::string& header, const std::string& owner) {
  const std::size_t bracket = header.find_first_of("([");
  RecordedColumn column{header, std::string(trim(header.substr(0, bracket))), {}};
  if (bracket != std::string::npos && bracket + 2 < header.size())
    column.unit = lower_case(trim(header.substr(bracket + 1, header.size() - bracket - 2)));
  if (lower_case(column.channel).starts_with(lower_case(owner) + "."))
    column.channel.erase(0, owner.size() + 1);

  const std::string name = loose_name(column.channel);
  for (const std::string axis : {"x", "y", "z"}) {
    if (name == axis || name == "position_" + axis) column.channel = "pos." + axis;
    if (name == "velocity_" + axis) column.channel = "vel." + axis;
  }
  if (name == "tick") column.channel = "frame";
  if (name == "time_ms" || name == "time_s") column = {header, "time", name.substr(5)};
  return column;
}

std::vector<RecordedColumn> name_columns(const Table& table, const RecordingFormat& format,
                                         const Place& file) {
  const std::string owner = choose_owner(table, format, file);
  std::vector<RecordedColumn> columns;
  for (const std::string& header : table.header()) columns.push_back(name_column(header, owner));
  for (const auto& [written, header] : format.columns) {
    const std::optional<std::size_t> index = table.find(header.text);
    if (!index) {
      fail(header.place, "{} has no column '{}'{}", file.text(), header.text,
           suggest(header.text, table.header()));
    }
    const std::string channel = name_column(written, owner).channel;
    for (RecordedColumn& other : columns) {
      if (loose_name(other.channel) == loose_name(channel)) other.channel.clear();
    }
    columns[*index].channel = channel;
  }
  return columns;
}

void read_cells(RecordedColumn& column, const Table& table, std::size_t index,
                const std::vector<std::size_t>& rows) {
  const std::string name = loose_name(column.channel);
  const bool is_text = name == "state" || name == "clip" || name == "events";
  std::map<std::string_view, std::size_t> known;
  column.values.reserve(rows.size());
  try {
    for (const std::size_t row : rows) {
      if (!is_text) {
        column.values.push_back(table.number(row, index));
        continue;
      }
      const auto [entry, added] = known.try_emplace(table.cell(row, index), known.size());
      if (added && find_non_utf8(entry->first) != std::string_view::npos)
        fail(table.place(row), "the column '{}' is not UTF-8 text; save it as UTF-8", name);
      if (added) column.texts.emplace_back(entry->first);
      column.values.push_back(static_cast<double>(entry->second));
    }
  } catch (const Error& error) {
    if (is_text) throw;
    // Only a column that is used has to hold numbers.
    column.problem = error.what();
  }
}

/// All but those that repeat the row before, as a paused game writes them.
std::vector<std::size_t> distinct_rows(const Table& table) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    bool repeats = row > 0;
    for (std::size_t i = 0; repeats && i < table.header().size(); ++i)
      repeats = table.cell(row, i) == table.cell(row - 1, i);
    if (!repeats) rows.push_back(row);
  }
  return rows;
}

void check_increasing(const Recording& recording, const RecordedColumn& column) {
  const std::vector<double>& values = column.numbers();
  const auto stall = std::adjacent_find(values.begin(), values.end(), std::greater_equal());
  if (stall == values.end()) return;
  fail(recording.place(static_cast<std::size_t>(stall - values.begin()) + 1),
       "'{}' must grow from row to row, but {} follows {}; {}", column.header, stall[1], stall[0],
       stall[1] == stall[0] ? "write more decimals, and one row a frame"
                            : "keep one recording in a file, the earliest row first");
}

double time_unit_of(const Recording& recording, const RecordedColumn& column) {
  static const std::map<std::string, double> units{
      {"s", 1},     {"sec", 1},     {"seconds", 1},        {"ms", 1e-3},
      {"us", 1e-6}, {"msec", 1e-3}, {"milliseconds", 1e-3}};
  if (const auto unit = units.find(column.unit); unit != units.end()) return unit->second;
  const std::vector<double>& times = column.numbers();
  const double frame = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
  if (!column.unit.empty() || frame > 1) {
    fail(recording.file,
         "'{}' grows by {:.4g} a row, so it seems not to be in seconds; give the recording a "
         "`time_unit`",
         column.header, frame);
  }
  return 1;
}

/// The unit of the last decimal that any of the numbers has.
double precision_of(const std::vector<double>& numbers) {
  double scale = 1;
  for (const double number : numbers) {
    while (scale < 1e9 && std::abs(number * scale - std::round(number * scale)) > 1e-4) scale *= 10;
  }
  return 1 / scale;
}

/// The whole rate whose times these are, once rounded to their decimals or to 32 bits.
std::optional<double> find_steady_rate(const std::vector<double>& times, double unit) {
  const double span = (times.back() - times.front()) * unit;
  const double rate = std::round(static_cast<double>(times.size() - 1) / span);
  if (rate < 1) return std::nullopt;
  const double rounding = precision_of(times) * (times[0] == 0 ? 0.501 : 1.001);
  for (std::size_t i = 0; i < times.size(); ++i) {
    const double slack = (rounding + 2e-7 * std::min(std::abs(times[i]), 1e4)) * unit;
    const double off = std::abs((times[i] - times[0]) * unit - static_cast<double>(i) / rate);
    if (off > std::min(slack, 0.4 / rate)) return std::nullopt;
  }
  return rate;
}

void read_times(Recording& recording, const RecordedColumn& column, const RecordingFormat& format) {
  check_increasing(recording, column);
  const std::vector<double>& times = column.numbers();
  const double unit = format.time_unit ? *format.time_unit : time_unit_of(recording, column);
  recording.steady_hz = find_steady_rate(times, unit);
  for (std::size_t row = 0; row < times.size(); ++row) {
    const double frame = row == 0 ? 1 : (times[row] - times[row - 1]) * unit;
    if (frame < kShortestFrame || frame > kLongestFrame) {
      fail(recording.place(row), "a frame must last from {} to {} s, but this one lasts {}",
           kShortestFrame, kLongestFrame, frame);
    }
    recording.times.push_back(recording.steady_hz
                                  ? occurrence(static_cast<std::int64_t>(row), *recording.steady_hz)
                                  : to_ticks((times[row] - times[0]) * unit));
  }
}

void read_frames(Recording& recording, const RecordedColumn& column) {
  check_increasing(recording, column);
  const std::vector<double>& frames = column.numbers();
  for (std::size_t row = 0; row < frames.size(); ++row) {
    const double frame = frames[row] - frames[0];
    if (std::floor(frames[row]) != frames[row] || frame > limits::kFrames) {
      fail(recording.place(row), "'{}' must count whole frames, up to the limit of {}, but is {}",
           column.header, limits::kFrames, frames[row]);
    }
    recording.frames.push_back(static_cast<std::int64_t>(frame));
  }
}

}  // namespace

std::string loose_name(std::string_view name) {
  std::string loose = lower_case(name);
  std::replace_if(
      loose.begin(), loose.end(), [](char c) { return c == '.' || c == ' ' || c == '-'; }, '_');
  return loose;
}

const std::vector<double>& RecordedColumn::numbers() const {
  if (!problem.empty()) throw Error(problem);
  return values;
}

const RecordedColumn* Recording::find(std::string_view channel) const {
  const RecordedColumn* found = nullptr;
  const std::string wanted = loose_name(channel);
  for (const RecordedColumn& column : columns) {
    if (loose_name(column.channel) != wanted) continue;
    if (found != nullptr) {
      fail(file, "the columns '{}' and '{}' both stand for {}; choose one under `columns`",
           found->header, column.header, channel);
    }
    found = &column;
  }
  return found;
}

Recording Recording::parse(std::string_view text, const std::string& file,
                           const RecordingFormat& format) {
  std::vector<std::string> keys{"time", "time_s", "time_ms", "frame", "tick"};
  for (const auto& [channel, header] : format.columns) {
    if (channel == "time" || channel == "frame") keys = {header.text};
  }
  const Table table = Table::parse(text, file, keys, /*may_be_cut=*/true);
  const std::vector<std::size_t> rows = distinct_rows(table);
  Recording recording;
  recording.file = Place::in(file);
  if (rows.size() < 2)
    fail(recording.file, "a recording needs two rows or more, but this has {}", rows.size());
  for (const std::size_t row : rows) recording.lines.push_back(table.place(row).line);
  recording.columns = name_columns(table, format, recording.file);
  for (std::size_t i = 0; i < recording.columns.size(); ++i)
    read_cells(recording.columns[i], table, i, rows);

  if (const RecordedColumn* times = recording.find("time")) {
    read_times(recording, *times, format);
  } else if (const RecordedColumn* frames = recording.find("frame")) {
    read_frames(recording, *frames);
  } else {
    fail(recording.file, "there is no column `time` or `frame`");
  }
  std::erase_if(recording.columns, [](const RecordedColumn& column) {
    return loose_name(column.channel) == "time" || loose_name(column.channel) == "frame";
  });
  return recording;
}

}  // namespace feelbench
