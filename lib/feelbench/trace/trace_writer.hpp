#pragma once

#include <string>
#include <vector>

#include "feelbench/base/output_file.hpp"
#include "feelbench/trace/columns.hpp"

namespace feelbench {

/// Streams a trace to a `.csv` or `.jsonl` file, which appears only on `commit`.
class TraceWriter {
 public:
  TraceWriter(const std::string& path, const Layout& layout, TraceSettings settings);

  void add_row(const State& state);
  /// Writes the last rows, and gives the file, which is yet to be committed.
  OutputFile& finish();
  void commit() { finish().commit(); }

 private:
  bool json_lines_;
  TraceSettings settings_;
  std::vector<Column> columns_;
  std::vector<std::string> prefixes_;  ///< What is written before each column's value.
  OutputFile file_;
  std::string buffer_;
  std::string text_;
};

}  // namespace feelbench
