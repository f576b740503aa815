#pragma once

#include <string>
#include <vector>

#include "feelbench/audit/path.hpp"
#include "feelbench/profile/controls.hpp"

namespace feelbench::auditing {

using profiling::Control;
using profiling::Frame;
using profiling::Role;
using profiling::Trial;

/// A trial that has been played.
struct Played {
  AuditContext audit;
  Path path;
};

/// Puts one actor into the profile's arena, with the controls that the profile finds. Each trial is
/// an ordinary scenario, so what reads the user's own run can read it too.
class Trials {
 public:
  /// Fails if the actor cannot be profiled.
  Trials(AuditContext& audit, const Actor& actor);

  /// The actor's own scenario, and the actor in it.
  [[nodiscard]] AuditContext& audit() const { return audit_; }
  [[nodiscard]] const Actor& actor() const { return actor_; }
  [[nodiscard]] const profiling::Controls& controls() const { return controls_; }
  [[nodiscard]] profiling::Arena& arena() { return arena_; }
  [[nodiscard]] double size() const { return arena_.size(); }
  /// The frame so many seconds after the actor has come to rest.
  [[nodiscard]] Frame after(double seconds) const;

  /// It runs from rest, for that long.
  [[nodiscard]] Trial running(double seconds) const;
  /// It jumps `delay` seconds after it has come to rest, and holds the button.
  [[nodiscard]] Trial jumping(double delay) const;
  /// A trial's rows, where its level is the usual one and nothing else is asked of it.
  [[nodiscard]] const profiling::Track& track(const Trial& trial);
  /// Its velocity over the ground in the last quarter of a second up to a frame.
  [[nodiscard]] Vec3 pace(const Trial& trial, Frame until);

  /// A trial as a scenario, to report on. `label` reads like "under a ceiling".
  [[nodiscard]] AuditContext stage(const std::string& label, const Trial& trial) const;
  /// `build` may change the list of solids, whose first is the floor.
  [[nodiscard]] Played play(
      const std::string& label, const Trial& trial,
      FunctionRef<void(Json& solids)> build = [](Json&) {}) const;
  /// It runs, turns, stops and jumps, and its own cameras follow it.
  [[nodiscard]] AuditContext tour() const;
  /// Until `kind` is found, it runs over hills as steep as its own level's, if it can climb them.
  void on_each_hill(Flaw kind, void (*read)(AuditContext&, const Path&));
  /// It stands on a ledge for that long, and then runs off.
  [[nodiscard]] Played off_ledge(double seconds) const;
  /// As a scenario writes it, from the middle of the floor.
  [[nodiscard]] Json point(Vec3 offset) const;

 private:
  /// The slopes that its own level has, in degrees: a few of them, the steepest first.
  [[nodiscard]] std::vector<double> slopes() const;
  [[nodiscard]] std::optional<Played> over_hill(double degrees);
  [[nodiscard]] AuditContext stage(const std::string& label, const Json& changes,
                                   bool with_cameras) const;

  AuditContext& audit_;
  const Actor& actor_;
  profiling::Arena arena_;
  profiling::Controls controls_;
};

}  // namespace feelbench::auditing
