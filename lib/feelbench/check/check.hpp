#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "feelbench/check/coverage.hpp"
#include "feelbench/check/discovery.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench {

struct CheckOptions {
  bool update = false;  ///< Writes the golden files in place of comparing with them.
  double tolerance = 0;
  /// Searches for the goals in a scenario's `reach`, and gives lines about those that fail.
  std::function<std::vector<std::string>(const Spec&)> check_goals;
};

/// What checking one file gave.
struct CheckResult {
  enum class Status : std::uint8_t { passed, updated, skipped, failed, error };

  [[nodiscard]] std::string_view status_name() const;

  std::string path;
  Status status = Status::passed;
  std::vector<std::string> lines{};  ///< Why it did not simply pass.
  Json difference{};                 ///< As `diff --json` gives it, if there is one.
  std::vector<std::string> warnings{};
};

/// Runs a scenario against its expectations and its golden trace. Bad input is a result too.
CheckResult check_target(const CheckTarget& target, const CheckOptions& options,
                         Coverage& coverage);

/// The results as a JUnit XML report.
std::string junit_report(const std::vector<CheckResult>& results);

}  // namespace feelbench
