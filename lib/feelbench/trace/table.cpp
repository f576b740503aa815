#include "feelbench/trace/table.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"
#include "feelbench/trace/csv_reader.hpp"

namespace feelbench {

Table Table::parse(std::string_view text, const std::string& file,
                   const std::vector<std::string>& key_columns, bool may_be_cut) {
  CsvReader reader(text, file, key_columns);
  Table table;
  table.file_ = Place::in(file);
  table.header_ = reader.header();
  table.decimal_commas_ = reader.has_decimal_commas();
  const bool open_ended = may_be_cut && !text.ends_with('\n') && !text.ends_with('\r');
  for (std::vector<std::string> cells; reader.next(cells, open_ended);) {
    if (open_ended && reader.at_end() && table.is_cut_short(cells)) break;
    table.lines_.push_back(reader.place().line);
    for (const std::string& cell : cells)
      table.starts_.push_back(static_cast<std::uint32_t>(table.cells_.append(cell).size()));
  }
  return table;
}

/// A cut within the last cell shows only against the cells above it.
bool Table::is_cut_short(const std::vector<std::string>& cells) const {
  if (rows() == 0) return false;
  const std::string& last = cells.back();
  const auto decimals = [](std::string_view number) {
    return number.size() - std::min(number.find('.'), number.size());
  };
  const bool is_number = parse_number(last).has_value();
  bool begins_another = false;
  bool has_fewer_decimals = is_number;
  for (std::size_t row = 0; row < rows(); ++row) {
    const std::string_view above = cell(row, header_.size() - 1);
    if (above == last) return false;
    begins_another = begins_another || above.starts_with(last);
    has_fewer_decimals = has_fewer_decimals && decimals(above) > decimals(last) &&
                         decimals(above) == decimals(cell(0, header_.size() - 1));
  }
  if (is_number) return has_fewer_decimals;
  return begins_another || last.find_last_of("-+") == last.size() - 1;
}

std::optional<std::size_t> Table::find(std::string_view column) const {
  std::optional<std::size_t> found;
  const auto exact = std::count(header_.begin(), header_.end(), column);
  for (std::size_t i = 0; i < header_.size(); ++i) {
    if (exact > 0 ? header_[i] != column : folded_name(header_[i]) != folded_name(column)) continue;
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
  return read_number_cell(cell(row, column), decimal_commas_, header_[column], place(row));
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
