#pragma once

#include <memory>
#include <optional>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/network/replica_meter.hpp"
#include "feelbench/network/smoothing/smoother.hpp"

namespace feelbench {

/// Where a replica stands in the scenario.
struct ReplicaSite {
  std::string name;
  const Actor* actor = nullptr;  ///< The real one, at the head of any chain.
  net::Subject source;           ///< That actor, or the replica that passes it on.
  net::Route route;
  bool own_rate = false;  ///< Whether the scenario gives its `send_hz`.
  double header_bytes = 32;
  net::ReplicaSlots slots;
};

/// All that lies between an actor and what another machine shows of it. The methods are called
/// with those of `System` that have the same names.
class Feed {
 public:
  virtual ~Feed() = default;

  /// The model's own keys in the replica's `smoothing`.
  virtual void declare(Fields& smoothing) = 0;
  [[nodiscard]] virtual double default_send_hz(const Clock& clock) const { return clock.hz(); }
  [[nodiscard]] virtual std::optional<double> delay() const { return {}; }
  /// Adds the model's own channels to `site`, which outlives the feed.
  virtual void allocate(Builder& builder, ReplicaSite& site) = 0;
  virtual void link(Builder& /*builder*/) {}
  virtual void finish(Builder& /*builder*/) {}

  /// This and `step` fill `slots.shown`, `slots.as_of` and the model's own channels.
  virtual void start(State& state) const = 0;
  virtual void before_actors(State& /*state*/) const {}
  virtual void step(State& state) const = 0;
};

/// Sends snapshots, and smooths them. `sender` outlives the feed.
std::unique_ptr<Feed> make_snapshot_feed(net::Sender& sender,
                                         std::unique_ptr<net::Smoother> smoother);
std::unique_ptr<Feed> make_prediction();
std::unique_ptr<Feed> make_rollback();

}  // namespace feelbench
