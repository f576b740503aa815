#include "feelbench/trace/stored_trace.hpp"

#include <algorithm>
#include <set>

#include "feelbench/base/files.hpp"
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

StoredTrace::StoredTrace(const std::string& path) {
  const std::string text = read_text(path);
  if (extension_of(path) == ".jsonl") {
    read_json_lines(text, path);
    return;
  }
  table_ = Table::parse(text, path, {"frame", "time"});
  for (const std::string& name : table_->header()) columns_.push_back(unguarded(name));
  std::set<std::string_view> seen;
  for (const std::string& name : columns_) {
    if (!seen.insert(name).second) fail(Place::in(path), "two columns are named '{}'", name);
  }
}

void StoredTrace::read_json_lines(const std::string& text, const std::string& path) {
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    const Place place = Place::in(path, ++number);
    if (trim(line).empty()) continue;
    const Json row = Json::parse(line, fmt::format("{}, line {}", path, number));
    if (cells_.empty()) {
      for (const Json::Member& member : row.members()) columns_.push_back(member.key);
    }
    if (row.members().size() != columns_.size()) {
      fail(place, "this line has {} channels, but the first has {}", row.members().size(),
           columns_.size());
    }
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Json::Member& same_place = row.members()[i];
      const Json& value = same_place.key == columns_[i] ? same_place.value : row.at(columns_[i]);
      cells_.push_back(value.is_text() ? cell_of_text(value.text()) : value.number());
    }
  }
  if (cells_.empty()) fail(Place::in(path), "the trace has no rows");
}

std::size_t StoredTrace::rows() const {
  return table_ ? table_->rows() : cells_.size() / columns_.size();
}

TraceCell StoredTrace::cell(std::size_t row, std::size_t column) const {
  if (!table_) return cells_[row * columns_.size() + column];
  const std::string text(table_->cell(row, column));
  const bool has_decimal_comma = std::count(text.begin(), text.end(), ',') == 1 &&
                                 text.find_first_not_of("0123456789,+-eE") == std::string::npos;
  return has_decimal_comma ? table_->number(row, column) : cell_of_text(unguarded(text));
}

}  // namespace feelbench
