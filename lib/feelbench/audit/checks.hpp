#pragma once

#include <memory>
#include <vector>

#include "feelbench/audit/lines.hpp"
#include "feelbench/audit/path.hpp"

namespace feelbench::auditing {

class Trials;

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
  /// Makes runs of the whole scenario, to see what would have happened otherwise.
  void (*experiment)(AuditContext& audit) = nullptr;
  Turn turn = Turn::last;
  /// Reads an actor's path as written.
  void (*read)(AuditContext& audit, const Path& path) = nullptr;
  /// Makes runs for one actor's sake. In a crowd, `audit` is an excerpt around that actor.
  void (*of_actor)(AuditContext& audit, const Actor& actor) = nullptr;
  /// The same, but only for the first of several actors that are made alike.
  void (*of_design)(AuditContext& audit, const Actor& actor) = nullptr;
  /// Stages trials of its own, likewise.
  void (*trial)(Trials& trials) = nullptr;
  /// False if it judges the scenario's own timeline or level, which the usual trial replaces.
  bool suits_trials = true;
};

#define FEELBENCH_DECLARE(name) Check name##_check();
FEELBENCH_AUDIT_KINDS(FEELBENCH_DECLARE)
#undef FEELBENCH_DECLARE

}  // namespace feelbench::auditing
