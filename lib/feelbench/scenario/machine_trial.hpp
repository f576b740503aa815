#pragma once

#include <string>
#include <vector>

#include "feelbench/scenario/hosted_machine.hpp"

namespace feelbench {

struct MachineTrial {
  struct Row {
    std::vector<std::string> configuration;  ///< The active leaf states.
    std::string events;                      ///< As the `events` channel shows them.
  };
  std::vector<Row> rows;  ///< At the start, and after each event.
  /// Names that only a scenario could have defined, and that were taken to be 0.
  std::vector<std::string> assumed;
};

/// Sends a machine some events, each run to completion. No time passes, and no frame runs.
MachineTrial try_machine(const HostedMachine& hosted, const std::vector<std::string>& events);

}  // namespace feelbench
