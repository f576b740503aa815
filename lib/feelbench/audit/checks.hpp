#pragma once

#include <memory>
#include <vector>

#include "feelbench/audit/context.hpp"

// Each check is defined in the file named after its kind.
namespace feelbench::auditing {

/// Looks for one flaw of one thing in the rows of one variation.
class Watcher : public Observer {
 public:
  virtual void report(AuditContext& audit, const Variation& variation) = 0;
};
using Watchers = std::vector<std::unique_ptr<Watcher>>;

void watch_grounded_flicker(const Variation& variation, Watchers& watchers);
void watch_state_flapping(const Variation& variation, Watchers& watchers);
void watch_hidden_clips(const Variation& variation, Watchers& watchers);
void watch_judder(const Variation& variation, Watchers& watchers);
void watch_off_screen(const Variation& variation, Watchers& watchers);
void watch_starved_buffers(const Variation& variation, Watchers& watchers);

// These make runs of their own, to see what would have happened otherwise.
void check_frame_rate(AuditContext& audit);
void check_lost_input(AuditContext& audit);
void check_diagonal_speed(AuditContext& audit);
void check_camera_feedback(AuditContext& audit);
void check_unstable_smoothing(AuditContext& audit);

}  // namespace feelbench::auditing
