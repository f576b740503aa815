#pragma once

#include <memory>
#include <string>
#include <vector>

#include "feelbench/scenario/spec.hpp"

namespace feelbench {

/// A machine, and the scenario that gives it an actor.
struct HostedMachine {
  /// A preset, a machine file, or a scenario and one of its actors. `actor` may be empty if only
  /// one has a machine.
  static HostedMachine load(const std::string& name_or_path, const std::string& actor = {});

  /// The events that its actor's `events` table and input send.
  [[nodiscard]] std::vector<std::string> sent_events() const;

  Json machine;
  Json scenario{};  ///< Null if the machine stands alone.
  std::string actor{};
  std::shared_ptr<FileStore> files = std::make_shared<FileStore>();
};

}  // namespace feelbench
