#include "feelbench/trace/csv_reader.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"

namespace feelbench {
namespace {

constexpr int kMostTitleLines = 100;
constexpr std::size_t kStreamedBytes = std::size_t{4} << 20;

/// A spreadsheet's errors, such as #N/A and #DIV/0!, are cells.
bool is_comment(std::string_view cell) {
  const bool one_word = cell.find(' ') == std::string_view::npos;
  return cell.starts_with('#') &&
         !(cell == "#N/A" || (one_word && (cell.ends_with('!') || cell.ends_with('?'))));
}

bool is_blank(const std::vector<std::string>& cells) {
  return std::all_of(cells.begin(), cells.end(), [](const auto& cell) { return cell.empty(); });
}

}  // namespace

std::string folded_name(std::string_view name) {
  std::string out = lower_case(trim(name));
  std::replace_if(
      out.begin(), out.end(), [](char c) { return c == ' ' || c == '-'; }, '_');
  return out;
}

std::optional<double> read_number_cell(std::string_view cell, bool decimal_commas,
                                       std::string_view column, const Place& place) {
  std::string text = lower_case(trim(cell));
  if (text.empty()) return std::nullopt;
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  if (decimal_commas) std::replace(text.begin(), text.end(), ',', '.');
  const auto number = parse_number(text);
  if (!number) {
    fail(place, "'{}' in column '{}' is not a number{}", cell, column,
         text.find(',') == std::string::npos
             ? ""
             : "; write one decimal mark throughout, and no thousands separators");
  }
  return number;
}

bool CsvReader::Cursor::skip(std::string_view prefix) {
  if (!rest.starts_with(prefix)) return false;
  rest.remove_prefix(prefix.size());
  return true;
}

std::string_view CsvReader::Cursor::take_until(std::string_view stops) {
  const std::string_view taken = rest.substr(0, rest.find_first_of(stops));
  rest.remove_prefix(taken.size());
  return taken;
}

std::string CsvReader::Cursor::read_cell() {
  std::string text;
  while (skip(" ")) {
  }
  while (skip("\"")) {
    text += take_until("\"");
    in_quote = !skip("\"");
    if (rest.starts_with('"')) text += '"';
  }
  next_line += static_cast<int>(std::count(text.begin(), text.end(), '\n'));
  const std::array stops{separator, '\r', '\n'};
  return text.append(trim(take_until({stops.data(), stops.size()})));
}

void CsvReader::Cursor::read_record(std::vector<std::string>& cells, std::size_t width,
                                    const Place& file) {
  line = next_line;
  cells.clear();
  do {
    if (std::ssize(cells) == limits::kColumns)
      fail({file.file, line}, "this line has more than the limit of {} columns", limits::kColumns);
    cells.push_back(read_cell());
  } while (skip({&separator, 1}));
  if (!skip("\r\n") && !skip("\n")) skip("\r");
  if (next_line < std::numeric_limits<int>::max()) ++next_line;
  while (cells.size() > width && cells.back().empty()) cells.pop_back();
}

CsvReader::CsvReader(std::string_view text, const std::string& file,
                     const std::vector<std::string>& key_columns)
    : file_(Place::in(file)), cursor_{text} {
  find_header(key_columns);
}

CsvReader::CsvReader(TextStream stream, const std::vector<std::string>& key_columns)
    : file_(Place::in(stream.path())), stream_(std::move(stream)) {
  // Very wide rows need more than one read before the header is surely in the buffer.
  const auto has_lines = [&](char ending) {
    return std::count(buffer_.begin(), buffer_.end(), ending) > kMostTitleLines;
  };
  while (read_more() && buffer_.size() < limits::kFileBytes / 4 && !has_lines('\n') &&
         !has_lines('\r')) {
  }
  find_header(key_columns);
}

bool CsvReader::read_more() {
  if (!stream_) return false;
  if (cursor_.rest.size() > limits::kFileBytes)
    fail(place(), "this line is longer than the limit of {} MiB", limits::kFileBytes >> 20);
  buffer_.erase(0, buffer_.size() - cursor_.rest.size());
  const std::size_t wanted = std::max(2 * buffer_.size(), kStreamedBytes);
  while (stream_ && buffer_.size() < wanted) {
    if (!stream_->append_to(buffer_)) stream_.reset();
  }
  cursor_.rest = buffer_;
  return true;
}

void CsvReader::find_header(const std::vector<std::string>& key_columns) {
  const std::string_view text = cursor_.rest;
  if (trim(text).empty()) fail(file_, "the file is empty");
  const auto is_key = [&](const std::string& cell) {
    const std::string less_unit = folded_name(cell.substr(0, cell.find_first_of("([")));
    return std::any_of(key_columns.begin(), key_columns.end(), [&](const std::string& key) {
      return folded_name(key) == folded_name(cell) || key == less_unit;
    });
  };
  std::vector<std::string> cells;
  // The widest header wins, so a title such as "time" is not mistaken for one.
  for (const char separator : {',', ';', '\t'}) {
    Cursor attempt{text, separator};
    while (!attempt.rest.empty() && attempt.next_line <= kMostTitleLines) {
      attempt.read_record(cells, 0, file_);
      if (cells.size() <= header_.size() || std::none_of(cells.begin(), cells.end(), is_key))
        continue;
      header_ = cells;
      cursor_ = attempt;
    }
  }
  if (header_.empty())
    fail(file_, "found no header line with a column named {}", join(key_columns, " or "));
  decimal_commas_ = finds_decimal_commas();
}

// One cell such as 0,5 settles what a comma means, unless others have a decimal point.
bool CsvReader::finds_decimal_commas() const {
  if (cursor_.rest.find(cursor_.separator == ',' ? '"' : ',') == std::string_view::npos)
    return false;
  bool found = false;
  std::vector<std::string> cells;
  for (Cursor ahead = cursor_; !ahead.rest.empty();) {
    ahead.read_record(cells, 0, file_);
    if (cells.empty() || is_comment(cells[0])) continue;
    for (std::string& cell : cells) {
      if (cell.find('.') != std::string::npos && parse_number(cell)) return false;
      const std::size_t comma = cell.find(',');
      if (comma == std::string::npos) continue;
      const bool could_be_thousands =
          cell.size() - comma == 4 && !cell.starts_with("0,") && !cell.starts_with("-0,");
      cell[comma] = '.';
      found = found || (!could_be_thousands && parse_number(cell));
    }
  }
  return found;
}

bool CsvReader::next(std::vector<std::string>& cells, bool open_ended) {
  while (!cursor_.rest.empty() || read_more()) {
    const Cursor before = cursor_;
    cursor_.read_record(cells, header_.size(), file_);
    if (cursor_.rest.empty() && stream_) {
      // The record may go on in the part of the file that is not read yet.
      cursor_ = before;
      read_more();
      continue;
    }
    if (open_ended && at_end() && cells.size() < header_.size()) return false;
    if (cursor_.in_quote) fail(place(), "a quote is never closed");
    if (is_blank(cells) || cells == header_ || is_comment(cells[0])) continue;
    if (cells.size() == header_.size()) return true;
    fail(
        place(), "this line has {} cells, but the header has {}{}", cells.size(), header_.size(),
        cells.size() > header_.size() ? "; with decimal commas, part the cells by semicolons" : "");
  }
  return false;
}

}  // namespace feelbench
