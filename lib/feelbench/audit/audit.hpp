#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "feelbench/scenario/audit_settings.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench {

/// Something wrong with a scenario's feel.
struct Finding {
  /// "file:line"; empty if no line is known.
  [[nodiscard]] std::string where() const;

  Flaw kind = Flaw::frame_rate;
  std::string subject;  ///< The actor, camera or replica.
  Ticks time = 0;       ///< When it first shows.
  double size = 0;
  std::string unit;
  std::string symptom;
  std::string fix;
  Place place{};            ///< The line to change; no file if none is known.
  std::int64_t frame = 0;   ///< The row at `time`, on the scenario's own clock.
  std::string variation{};  ///< The run that shows it, such as "at 144 Hz"; empty as written.
  std::string reason{};     ///< Why it is accepted, if the scenario says.
};

struct AuditReport {
  /// `findings`, `advice`, `accepted`, `variations` and `notes`, as `audit --json` prints them.
  [[nodiscard]] Json to_json() const;

  std::vector<Finding> findings;  ///< In the order of `Flaw`.
  std::vector<Finding> advice;    ///< What some games want on purpose, or only a trial shows.
  std::vector<Finding> accepted;
  std::vector<std::string> variations;
  std::vector<std::string> notes;  ///< What could not be tried.
};

/// Runs a scenario as written and under variations of its clock and input, and puts its actors
/// through trials. The `onlooker` sees the rows of many runs, and can stop the audit by throwing.
AuditReport audit(const Spec& spec, Observer* onlooker = nullptr);

}  // namespace feelbench
