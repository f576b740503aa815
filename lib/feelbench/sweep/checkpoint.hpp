#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "feelbench/base/platform.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench {

/// A hidden file beside a sweep's table, `.NAME.sweep`, that says what its rows were made from. A
/// sweep keeps it locked, and so has the table to itself.
class Checkpoint {
 public:
  struct Contents {
    Json fingerprint;
    std::int64_t rows = 0;  ///< How many of the table's first rows it vouches for.
    std::string hash;       ///< Of those rows.
  };

  /// Fails if another sweep is writing the table. `table` has its links followed.
  explicit Checkpoint(const std::string& table);
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;
  ~Checkpoint();

  /// Nothing if the table came without one, or it was cut short.
  [[nodiscard]] std::optional<Contents> read() const;
  /// Starts it anew, vouching for no rows.
  void begin(const Json& fingerprint);
  void note_rows(std::int64_t rows, std::uint64_t hash);

 private:
  [[noreturn]] void fail_to_write() const;
  void write_at(std::size_t offset, const std::string& text);

  std::string table_;
  std::string path_;
  platform::File file_;
  std::size_t progress_offset_ = 0;
};

}  // namespace feelbench
