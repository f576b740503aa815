#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "feelbench/trace/table.hpp"

namespace feelbench {

/// One value of a trace.
using TraceCell = std::variant<double, std::string>;

/// Text as it reads back from a CSV file, where a state named "1" cannot be told from a number.
TraceCell cell_of_text(std::string text);

/// A `.csv` or `.jsonl` trace, read back.
class StoredTrace {
 public:
  explicit StoredTrace(const std::string& path);

  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] TraceCell cell(std::size_t row, std::size_t column) const;

 private:
  void read_json_lines(const std::string& text, const std::string& path);

  std::vector<std::string> columns_;
  std::optional<Table> table_;
  std::vector<TraceCell> cells_;
};

}  // namespace feelbench
