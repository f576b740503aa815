#include "feelbench/trace/table.hpp"

#include <algorithm>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"

namespace feelbench {
namespace {

std::string folded(std::string_view name) {
  std::string out = lower_case(trim(name));
  std::replace_if(
      out.begin(), out.end(), [](char c) { return c == ' ' || c == '-'; }, '_');
  return out;
}

/// A spreadsheet's errors, such as #N/A and #DIV/0!, are cells.
bool is_comment(std::string_view cell) {
  const bool one_word = cell.find(' ') == std::string_view::npos;
  return cell.starts_with('#') &&
         !(cell == "#N/A" || (one_word && (cell.ends_with('!') || cell.ends_with('?'))));
}

/// Reads one record at a time. A quoted cell may span lines.
class Records {
 public:
  Records(std::string_view text, char separator, Place file)
      : rest_(text), separator_(separator), file_(std::move(file)) {}

  /// Leaves `cells` as the next record that is not blank; false at the end.
  bool next(std::vector<std::string>& cells) {
    while (!rest_.empty()) {
      line_ = next_line_;
      cells.clear();
      do {
        if (std::ssize(cells) == limits::kColumns) {
          fail({file_.file, line_}, "this line has more than the limit of {} columns",
               limits::kColumns);
        }
        cells.push_back(cell());
      } while (skip({&separator_, 1}));
      if (!skip("\r\n") && !skip("\n")) skip("\r");
      ++next_line_;
      while (!cells.empty() && cells.back().empty() && cells.size() > width) cells.pop_back();
      if (std::any_of(cells.begin(), cells.end(), [](const auto& c) { return !c.empty(); }))
        return true;
    }
    return false;
  }

  [[nodiscard]] int line() const { return line_; }

  std::size_t width = 0;  ///< Empty cells past this many are dropped.

 private:
  bool skip(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  std::string take_until(std::string_view stops) {
    std::string taken(rest_.substr(0, rest_.find_first_of(stops)));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string cell() {
    std::string text;
    while (skip(" ")) {
    }
    while (skip("\"")) {
      text += take_until("\"");
      // Above the header, the separator is still a guess.
      if (rest_.empty() && width > 0) fail({file_.file, line_}, "a quote is never closed");
      if (skip("\"") && rest_.starts_with('"')) text += '"';
    }
    next_line_ += static_cast<int>(std::count(text.begin(), text.end(), '\n'));
    return text.append(trim(take_until(std::string{separator_, '\r', '\n'})));
  }

  std::string_view rest_;
  char separator_;
  Place file_;
  int line_ = 0;
  int next_line_ = 1;
};

/// One cell such as 0,5 settles what a comma means, unless others have a decimal point.
bool has_decimal_commas(const Table& table) {
  bool found = false;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t column = 0; column < table.header().size(); ++column) {
      std::string cell(table.cell(row, column));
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

}  // namespace

Table Table::parse(std::string_view text, const std::string& file,
                   const std::vector<std::string>& key_columns) {
  constexpr int kMostTitleLines = 100;
  const auto is_key = [&](const std::string& cell) {
    const std::string less_unit = folded(cell.substr(0, cell.find_first_of("([")));
    return std::any_of(key_columns.begin(), key_columns.end(), [&](const std::string& key) {
      return folded(key) == folded(cell) || key == less_unit;
    });
  };
  Table table;
  table.file_ = Place::in(file);
  std::optional<Records> records;
  std::vector<std::string> cells;
  // The widest header wins, so a title such as "time" is not mistaken for one.
  for (const char separator : {',', ';', '\t'}) {
    Records attempt(text, separator, table.file_);
    while (attempt.next(cells) && attempt.line() <= kMostTitleLines) {
      if (cells.size() <= table.header_.size() || std::none_of(cells.begin(), cells.end(), is_key))
        continue;
      table.header_ = cells;
      records = attempt;
    }
  }
  if (trim(text).empty()) fail(table.file_, "the file is empty");
  if (!records)
    fail(table.file_, "found no header line with a column named {}", join(key_columns, " or "));

  records->width = table.header_.size();
  while (records->next(cells)) {
    if (cells == table.header_ || is_comment(cells[0])) continue;
    table.lines_.push_back(records->line());
    if (cells.size() != records->width) {
      fail(table.place(table.rows() - 1), "this line has {} cells, but the header has {}{}",
           cells.size(), records->width,
           cells.size() > records->width ? "; with decimal commas, part the cells by semicolons"
                                         : "");
    }
    for (const std::string& cell : cells)
      table.starts_.push_back(static_cast<std::uint32_t>(table.cells_.append(cell).size()));
  }
  table.decimal_commas_ = table.cells_.find(',') != std::string::npos && has_decimal_commas(table);
  return table;
}

std::optional<std::size_t> Table::find(std::string_view column) const {
  std::optional<std::size_t> found;
  const auto exact = std::count(header_.begin(), header_.end(), column);
  for (std::size_t i = 0; i < header_.size(); ++i) {
    if (exact > 0 ? header_[i] != column : folded(header_[i]) != folded(column)) continue;
    if (found) fail(file_, "two columns are named '{}'", column);
    found = i;
  }
  return found;
}

std::size_t Table::require(std::string_view column) const {
  const auto found = find(column);
  if (!found)
    fail(file_, "there is no column '{}'; the columns are {}", column, join(header_, ", "));
  return *found;
}

std::string_view Table::cell(std::size_t row, std::size_t column) const {
  const std::size_t index = row * header_.size() + column;
  return std::string_view(cells_).substr(starts_[index], starts_[index + 1] - starts_[index]);
}

Place Table::place(std::size_t row) const { return {file_.file, lines_[row], 0}; }

std::optional<double> Table::optional_number(std::size_t row, std::size_t column) const {
  std::string text = lower_case(trim(cell(row, column)));
  if (text.empty()) return std::nullopt;
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  if (decimal_commas_) std::replace(text.begin(), text.end(), ',', '.');
  const auto number = parse_number(text);
  if (!number) {
    fail(place(row), "'{}' in column '{}' is not a number{}", cell(row, column), header_[column],
         text.find(',') == std::string::npos
             ? ""
             : "; write one decimal mark throughout, and no thousands separators");
  }
  return number;
}

double Table::number(std::size_t row, std::size_t column) const {
  const auto value = optional_number(row, column);
  if (!value) fail(place(row), "column '{}' is empty", header_[column]);
  return *value;
}

void append_csv_text(std::string& out, std::string_view text) {
  const bool formula = text.find_first_of("=+-@\t\r") == 0;
  const bool quoted =
      text.find_first_of(",;\"\t\r\n") != std::string_view::npos || text != trim(text);
  if (quoted) out += '"';
  if (formula) out += '\'';
  for (const char letter : text) out.append(letter == '"' ? 2 : 1, letter);
  if (quoted) out += '"';
}

}  // namespace feelbench
