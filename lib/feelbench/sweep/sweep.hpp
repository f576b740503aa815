#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/function_ref.hpp"
#include "feelbench/measures/selection.hpp"
#include "feelbench/sweep/fingerprint.hpp"
#include "feelbench/sweep/sweep_plan.hpp"

namespace feelbench {

/// One run of a sweep.
struct SweepRow {
  std::vector<Override> values;
  std::vector<double> measures;  ///< NaN where one never happened, or the run failed.
  bool passed = false;           ///< Whether every expectation held.
  std::string error;             ///< Empty unless the run failed.
};

/// Runs a scenario many times. A row travels as one line of CSV, between threads, between machines
/// and to disk, and keeps every bit on the way.
class Sweep {
 public:
  /// Fails if no run could start, as with a misspelt name, or if a varied value acts on nothing.
  Sweep(const Spec& spec, const SweepSettings& settings);

  [[nodiscard]] const Spec& spec() const { return spec_; }
  [[nodiscard]] const SweepPlan& plan() const { return plan_; }
  /// Of all that the rows depend on besides their own values.
  [[nodiscard]] Fingerprint fingerprint() const;
  /// About varied values that some actors do not see, and the use of a twin.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  /// The varied names, the measures, `passed` and `error`.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] const std::vector<std::string>& measures() const { return measures_; }
  [[nodiscard]] std::string header() const;
  /// About how much one run has to do, in frames of one actor.
  [[nodiscard]] std::int64_t work_per_run() const { return work_per_run_; }

  /// Does the runs from `first` up to `end`. `take` gets their lines on this thread, in order and a
  /// few at a time, and also an empty text about 20 times a second while it waits. If it throws,
  /// the runs under way are cancelled.
  void run(std::int64_t first, std::int64_t end, std::int64_t threads,
           FunctionRef<void(std::string_view lines)> take) const;

  /// What a line says, less its ending; nothing if it is not a line of that run.
  [[nodiscard]] std::optional<SweepRow> decode(std::int64_t run, std::string_view line) const;

 private:
  void try_values();
  void check_effects();
  void choose_columns(const std::vector<std::string>& patterns);
  void choose_twin();
  /// On the twin, unless there is none or the run fails there.
  [[nodiscard]] SweepRow perform(std::int64_t run, const std::atomic<bool>& cancelled) const;
  [[nodiscard]] SweepRow perform(const Spec& spec, std::int64_t run,
                                 const std::atomic<bool>& cancelled) const;

  Spec spec_;
  std::optional<Spec> twin_;  ///< Of its game, if that gives the same rows.
  SweepPlan plan_;
  std::vector<std::string> measures_;
  std::map<std::string, std::size_t, std::less<>> measure_index_;
  std::optional<Wanted> wanted_;  ///< Unless every measure is.
  std::vector<std::string> columns_;
  std::vector<std::string> warnings_;
  std::int64_t work_per_run_ = 1;
};

}  // namespace feelbench
