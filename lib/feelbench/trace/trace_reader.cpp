#include "feelbench/trace/trace_reader.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "feelbench/base/files.hpp"
#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench {
namespace {

/// Undoes the apostrophe that keeps a spreadsheet from running the text.
std::string unguarded(std::string text) {
  if (text.starts_with('\'') && text.find_first_of("=+-@\t\r") == 1) text.erase(0, 1);
  return text;
}

}  // namespace

TraceCell cell_of_text(std::string text) {
  if (const std::optional<double> number = parse_number(text)) return *number;
  return text;
}

TraceReader::TraceReader(const std::string& path) {
  if (extension_of(path) == ".jsonl") {
    // The first row names the columns.
    if (!read_json_row(json_lines_.emplace(path)) || columns_.empty())
      fail(Place::in(path), "the trace has no rows");
    return;
  }
  const CsvReader& csv = csv_.emplace(TextStream(path), std::vector<std::string>{"frame", "time"});
  for (const std::string& name : csv.header()) columns_.push_back(unguarded(name));
  std::set<std::string_view> seen;
  for (const std::string& name : columns_) {
    if (!seen.insert(name).second) fail(Place::in(path), "two columns are named '{}'", name);
  }
}

bool TraceReader::next() {
  if (csv_ && !read_csv_row(*csv_)) return false;
  if (json_lines_ && rows_read_ > 0 && !read_json_row(*json_lines_)) return false;
  ++rows_read_;
  return true;
}

bool TraceReader::read_csv_row(CsvReader& csv) {
  if (!csv.next(cells_)) return false;
  row_.clear();
  for (std::string& text : cells_) {
    if (std::count(text.begin(), text.end(), ',') == 1 &&
        text.find_first_not_of("0123456789,+-eE") == std::string::npos) {
      const std::string& column = columns_[row_.size()];
      row_.emplace_back(
          read_number_cell(text, csv.has_decimal_commas(), column, csv.place()).value_or(0));
    } else {
      row_.push_back(cell_of_text(unguarded(std::move(text))));
    }
  }
  return true;
}

std::optional<std::string_view> TraceReader::read_line(TextStream& stream) {
  std::size_t end = buffer_.find_first_of("\r\n", used_);
  // A carriage return at the buffer's end may be half of a line ending.
  while (end == std::string::npos || end + 1 == buffer_.size()) {
    buffer_.erase(0, std::exchange(used_, 0));
    if (buffer_.size() > limits::kFileBytes) {
      fail(Place::in(stream.path(), line_ + 1), "this line is longer than the limit of {} MiB",
           limits::kFileBytes >> 20);
    }
    const std::size_t searched = buffer_.empty() ? 0 : buffer_.size() - 1;
    const bool more = stream.append_to(buffer_);
    end = buffer_.find_first_of("\r\n", searched);
    if (!more) break;
  }
  if (used_ == buffer_.size()) return std::nullopt;
  const std::string_view line = std::string_view(buffer_).substr(used_, end - used_);
  used_ += line.size();
  used_ = std::min(used_ + (buffer_.compare(used_, 2, "\r\n") == 0 ? 2 : 1), buffer_.size());
  ++line_;
  return line;
}

bool TraceReader::read_json_row(TextStream& stream) {
  std::optional<std::string_view> line = read_line(stream);
  while (line && trim(*line).empty()) line = read_line(stream);
  if (!line) return false;
  const Json row = Json::parse(*line, fmt::format("{}, line {}", stream.path(), line_));
  if (columns_.empty()) {
    for (const Json::Member& member : row.members()) columns_.push_back(member.key);
  }
  if (row.members().size() != columns_.size()) {
    fail(Place::in(stream.path(), line_), "this line has {} channels, but the first has {}",
         row.members().size(), columns_.size());
  }
  row_.clear();
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const Json::Member& same_place = row.members()[i];
    const Json& value = same_place.key == columns_[i] ? same_place.value : row.at(columns_[i]);
    row_.push_back(value.is_text() ? cell_of_text(value.text()) : value.number());
  }
  return true;
}

}  // namespace feelbench
