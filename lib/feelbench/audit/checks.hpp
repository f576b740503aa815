#pragma once

#include <memory>
#include <vector>

#include "feelbench/audit/context.hpp"

namespace feelbench::auditing {

/// Looks for one flaw of one thing in the rows of one variation.
class Watcher : public Observer {
 public:
  virtual void report(AuditContext& audit, const Variation& variation) = 0;
};
using Watchers = std::vector<std::unique_ptr<Watcher>>;

/// When a check's experiment is made.
enum class Turn : std::uint8_t {
  before_any_run,  ///< What it finds can explain why a run fails.
  early,           ///< Other experiments ask whether it found anything.
  last,
};

/// How one kind of flaw is found.
struct Check {
  /// Adds its watchers to a run that the audit makes anyway.
  void (*watch)(const Variation& variation, Watchers& watchers) = nullptr;
  /// Makes runs of its own, to see what would have happened otherwise.
  void (*experiment)(AuditContext& audit) = nullptr;
  Turn turn = Turn::last;
};

#define FEELBENCH_DECLARE(name) Check name##_check();
FEELBENCH_AUDIT_KINDS(FEELBENCH_DECLARE)
#undef FEELBENCH_DECLARE

}  // namespace feelbench::auditing
