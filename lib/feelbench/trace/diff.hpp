#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/base/function_ref.hpp"
#include "feelbench/settings/json.hpp"
#include "feelbench/trace/trace_reader.hpp"

namespace feelbench {

/// How a new trace differs from an old one.
struct TraceDifference {
  struct Change {
    std::string channel;
    TraceCell before;
    std::optional<TraceCell> after;  ///< None if the new trace lacks the channel.
  };
  struct Drift {
    std::string channel;
    double largest = 0;
    std::int64_t frame = 0;
  };

  /// A line for each fact; none if the traces agree.
  [[nodiscard]] std::vector<std::string> to_lines() const;
  /// `first_frame`, `channels` (names), `changes`, `largest` and `rows`.
  [[nodiscard]] Json to_json() const;

  std::optional<std::int64_t> first_frame;  ///< None if the traces agree.
  std::vector<Change> changes;              ///< In that frame.
  std::vector<Drift> drifts;                ///< Over all frames, the greatest first.
  std::size_t old_rows = 0;
  std::size_t new_rows = 0;
};

/// Compares rows, as they come, with the columns that an old trace has.
class TraceComparison {
 public:
  /// `new_columns` names what `add_row` can give. `old` must outlive this.
  TraceComparison(TraceReader& old, const std::vector<std::string>& new_columns, double tolerance);

  /// `cell` is asked with an index into `new_columns`.
  void add_row(FunctionRef<TraceCell(std::size_t)> cell);
  /// Reads the rest of the old trace.
  [[nodiscard]] TraceDifference finish();

 private:
  [[nodiscard]] std::int64_t old_frame() const;

  TraceReader& old_;
  double tolerance_;
  std::vector<std::optional<std::size_t>> partners_;  ///< For each old column.
  std::optional<std::size_t> old_frame_column_;
  std::optional<std::size_t> new_frame_column_;
  TraceDifference found_;
};

TraceDifference diff_traces(TraceReader& old, TraceReader& fresh, double tolerance);

}  // namespace feelbench
