#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "feelbench/audit/context.hpp"

// Points at the line to change, once an experiment has shown a flaw. Nothing here finds one.
namespace feelbench::auditing {

/// What is known of the line that causes a flaw.
struct Clue {
  std::vector<std::string> shows_in{};  ///< The names that show the flaw, such as "vel.y".
  std::vector<std::string> from{};      ///< Names of which one flows into the line.
  /// Functions and names that such a line tends to have. "=" stands for setting a value afresh,
  /// "+=" for changing it, and "dt dt" for reading `dt` twice.
  std::vector<std::string> words{};
  bool per_frame = false;          ///< Whether it runs in frames, and not in fixed steps.
  std::optional<StateId> state{};  ///< A state that was active.
};

/// `vel` and `pos` along those axes, such as "xz".
std::vector<std::string> motion_along(std::string_view axes);

/// Of the statements whose results flow into what shows the flaw, the one that best fits the clue.
/// If there is none, the actor's own place, or no place for a game's player.
Place line_for(const AuditContext& audit, const Actor& actor, const Clue& clue);

/// The place of the setting at those keys or, if it is left at its default, of what holds it.
Place setting_at(const AuditContext& audit, std::initializer_list<std::string_view> keys);

/// The same for a key of an actor's `mover`, which its machine may give.
Place mover_setting(const AuditContext& audit, const Actor& actor, std::string_view key);

/// The slot of a setting of an actor's mover, if the mover has one of that name.
std::optional<Slot> mover_slot(const Model& model, const Actor& actor, std::string_view key);

/// The actors, cameras and so on whose channels an actor's scripts read, and perhaps other words.
std::set<std::string> things_named_by(const Actor& actor);

}  // namespace feelbench::auditing
