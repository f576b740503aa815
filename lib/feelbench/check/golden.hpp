#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "feelbench/check/coverage.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench {

struct CheckOptions {
  bool update = false;  ///< Writes the golden files in place of comparing with them.
  double tolerance = 0;
};

/// A file to check. One that was only found in a folder need not be a scenario.
struct CheckTarget {
  std::string path;
  bool named = false;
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

/// The files named, and the `.json` files under the folders named, in name order.
std::vector<CheckTarget> find_check_targets(const std::vector<std::string>& paths);

/// Runs a scenario against its expectations and its golden trace. Bad input is a result too.
CheckResult check_scenario(const CheckTarget& target, const CheckOptions& options,
                           Coverage& coverage);

/// The results as a JUnit XML report.
std::string junit_report(const std::vector<CheckResult>& results);

}  // namespace feelbench
