#pragma once

#include <optional>
#include <string>

#include "feelbench/kernel/meter.hpp"
#include "feelbench/network/sender.hpp"

namespace feelbench::net {

/// The channels of one replica. Those that its model has no use for are absent.
struct ReplicaSlots {
  Subject shown;
  Slot error = 0;
  Slot as_of = 0;  ///< The actor's time for which the frame's pose holds real data.
  Traffic traffic;
  std::optional<Slot> age;  ///< Of the newest update; 0 while that says the actor is at rest.
  std::optional<Slot> starved;
  std::optional<Slot> correction;  ///< The size of this frame's, if any.
  std::optional<Slot> replayed;    ///< How many frames were run again in this one.
};

/// Every model has every measure, so that one table can compare them all.
const MeasureList<Meter>& replica_measures();
MeterSpec replica_meter(const std::string& name, const ReplicaSlots& replica, const Subject& actor);

}  // namespace feelbench::net
