#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "feelbench/trace/csv_reader.hpp"

namespace feelbench {

/// One value of a trace.
using TraceCell = std::variant<double, std::string>;

/// Text as it reads back from a CSV file, where a state named "1" cannot be told from a number.
TraceCell cell_of_text(std::string text);

/// Reads a `.csv` or `.jsonl` trace of any length, a row at a time.
class TraceReader {
 public:
  explicit TraceReader(const std::string& path);

  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  /// Moves to the next row; false at the end.
  bool next();
  /// A cell for each column.
  [[nodiscard]] const std::vector<TraceCell>& row() const { return row_; }
  [[nodiscard]] std::size_t rows_read() const { return rows_read_; }

 private:
  bool read_csv_row(CsvReader& csv);
  bool read_json_row(TextStream& stream);
  std::optional<std::string_view> read_line(TextStream& stream);

  std::vector<std::string> columns_;
  std::vector<TraceCell> row_;
  std::size_t rows_read_ = 0;

  std::optional<CsvReader> csv_;
  std::vector<std::string> cells_;

  std::optional<TextStream> json_lines_;
  std::string buffer_;
  std::size_t used_ = 0;  ///< Of the buffer.
  int line_ = 0;
};

}  // namespace feelbench
