#pragma once

#include <string>
#include <vector>

#include "feelbench/base/hash.hpp"
#include "feelbench/trace/columns.hpp"

namespace feelbench {

/// A run's hash: every row of the hashed channels, in name order, however the trace is thinned.
class TraceHash {
 public:
  explicit TraceHash(const Layout& layout);

  void add_row(const State& state);
  /// Sixteen hexadecimal digits.
  [[nodiscard]] std::string text() const;

 private:
  std::vector<Column> columns_;
  Hasher hasher_;
  std::string text_;
};

}  // namespace feelbench
