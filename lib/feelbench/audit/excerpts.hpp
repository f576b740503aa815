#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "feelbench/audit/path.hpp"

namespace feelbench::auditing {

/// Cuts a crowded scenario down to what one actor needs, so that an experiment on each actor in
/// turn does not step all the others every time.
class Excerpts {
 public:
  explicit Excerpts(const AuditContext& whole);

  /// The actor, the cameras that follow it, and all that those name. Nothing if that is a crowd
  /// too, or if the actor's path in it is not `path`, its path in the whole.
  [[nodiscard]] std::optional<AuditContext> around(const Path& path) const;
  /// The same text for actors that differ only in their start and their input.
  [[nodiscard]] std::string design_of(const Actor& actor) const;

 private:
  /// An actor or a camera.
  struct Thing {
    std::string section;
    const Json* written = nullptr;
    std::set<std::string> needs{};
    std::vector<std::string> cameras{};  ///< Those that follow it alone.
  };

  const AuditContext& whole_;
  std::map<std::string, Thing> things_;
  Json rest_;  ///< The level, the clock and the parameters.
};

}  // namespace feelbench::auditing
