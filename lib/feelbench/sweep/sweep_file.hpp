#pragma once

#include <fstream>
#include <string>
#include <string_view>

#include "feelbench/sweep/sweep.hpp"

namespace feelbench {

/// A sweep's table on disk. It grows in place, so whatever ends the program, its rows are kept.
/// Where it would replace an earlier table, it grows as NAME.partial until it has every row.
class SweepFile {
 public:
  /// Starts the table afresh.
  SweepFile(std::string path, const Sweep& sweep);
  /// Goes on from the table's last whole row, and gives `kept` the line of every row so far. Fails,
  /// and changes nothing, if the table is of another sweep or the scenario gives other results now.
  SweepFile(std::string path, const Sweep& sweep, FunctionRef<void(std::string_view line)> kept);

  void append(std::string_view lines);
  /// The file that holds the rows so far.
  [[nodiscard]] const std::string& growing() const { return growing_; }

 private:
  void open(const Sweep& sweep, std::uintmax_t kept_bytes);

  std::string path_;
  std::string growing_;  ///< Where the rows go.
  std::int64_t missing_lines_;
  std::ofstream file_;
};

}  // namespace feelbench
