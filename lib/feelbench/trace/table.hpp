#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/error.hpp"

namespace feelbench {

/// A whole CSV file in memory, as `CsvReader` reads it.
class Table {
 public:
  /// With `may_be_cut`, a last line that was not written to its end, as when a game is killed, is
  /// left out.
  static Table parse(std::string_view text, const std::string& file,
                     const std::vector<std::string>& key_columns, bool may_be_cut = false);

  /// As written, less surrounding spaces.
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  /// Ignores case, and takes a space or a hyphen for an underscore.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view column) const;
  /// As `find`, but fails, listing the columns.
  [[nodiscard]] std::size_t require(std::string_view column) const;

  [[nodiscard]] std::size_t rows() const { return lines_.size(); }
  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const;
  /// Fails, with the line, unless the cell is a number, true or false.
  [[nodiscard]] double number(std::size_t row, std::size_t column) const;
  /// As `number`, but an empty cell has no value.
  [[nodiscard]] std::optional<double> optional_number(std::size_t row, std::size_t column) const;
  [[nodiscard]] Place place(std::size_t row) const;

 private:
  [[nodiscard]] bool is_cut_short(const std::vector<std::string>& cells) const;

  Place file_;
  std::vector<std::string> header_;
  std::string cells_;                     ///< All their texts, end to end.
  std::vector<std::uint32_t> starts_{0};  ///< Of each cell in that, and then its end.
  std::vector<int> lines_;
  bool decimal_commas_ = false;
};

/// Appends a text cell, quoted if need be. One that a spreadsheet would run as a formula gets an
/// apostrophe in front.
void append_csv_text(std::string& out, std::string_view text);

}  // namespace feelbench
