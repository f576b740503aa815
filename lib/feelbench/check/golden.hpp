#pragma once

#include <optional>
#include <string>
#include <vector>

#include "feelbench/measures/run.hpp"
#include "feelbench/trace/diff.hpp"
#include "feelbench/trace/trace_writer.hpp"

namespace feelbench {

/// Writes a scenario's golden trace and measures from a run. Until `commit`, the old ones stay.
class GoldenWriter final : public Observer {
 public:
  GoldenWriter(const std::string& scenario, const Model& model);

  void observe(const State& state) override { trace_.add_row(state); }
  /// Replaces both files or neither.
  void commit(const RunResult& result);

 private:
  TraceWriter trace_;
  OutputFile measures_;
};

/// Compares a run with a scenario's golden trace and measures.
class GoldenComparison final : public Observer {
 public:
  GoldenComparison(const std::string& scenario, const Model& model, double tolerance);

  void observe(const State& state) override;
  [[nodiscard]] TraceDifference trace_difference() { return comparison_.finish(); }
  /// Lines about the stored measures that the run does not give; none if it gives them all.
  [[nodiscard]] std::vector<std::string> measure_differences(const RunResult& result) const;

 private:
  const Model& model_;
  double tolerance_;
  std::string measures_path_;
  std::vector<Column> columns_;
  TraceReader golden_;
  TraceComparison comparison_;
};

}  // namespace feelbench
