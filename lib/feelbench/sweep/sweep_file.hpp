#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "feelbench/base/hash.hpp"
#include "feelbench/sweep/checkpoint.hpp"
#include "feelbench/sweep/sweep.hpp"

namespace feelbench {

/// A sweep's table on disk. It grows in place, so whatever ends the program, its rows are kept.
/// Where it would replace an earlier table, it grows as NAME.partial until it has every row. While
/// this object lives, no other sweep can write the table.
class SweepFile {
 public:
  /// Changes no table yet. `force` allows it to replace a file that feelbench did not write.
  SweepFile(std::string path, const Sweep& sweep, bool force = false);

  /// Starts the table afresh.
  void start();
  /// Goes on from the table's last whole row. Fails, and changes nothing, if the table is of
  /// another sweep, or anything that its rows depend on has changed. Rows that no checkpoint
  /// vouches for are run again on `threads`. `kept` then gets the line of every row so far, and
  /// before that an empty text now and then, so that it can throw to give up.
  void resume(std::int64_t threads, FunctionRef<void(std::string_view line)> kept);

  void append(std::string_view lines);
  /// The file that holds the rows so far.
  [[nodiscard]] const std::string& growing() const { return growing_; }

 private:
  void open(std::uintmax_t kept_bytes);
  void write(std::string_view text);
  void count_row(std::string_view line);

  const Sweep& sweep_;
  std::string path_;
  std::string target_;  ///< The path with links followed.
  std::string growing_;
  std::optional<Checkpoint> checkpoint_;  ///< None for a pipe or a device.
  platform::File file_;
  std::int64_t rows_ = 0;
  Hasher hasher_;  ///< Of the rows.
};

}  // namespace feelbench
