#pragma once

#include <memory>
#include <string>

#include "feelbench/network/sender.hpp"

namespace feelbench {
class Builder;
}

namespace feelbench::net {

struct SmootherContext {
  std::string name;  ///< The replica's, for channels.
  Route route;
  double fixed_dt = 0;    ///< 0 if the clock has no fixed step.
  bool own_rate = false;  ///< Whether the scenario gives its `send_hz`.
};

/// Turns the updates that arrive into a pose for every frame. The methods are listed in the order
/// in which they are called.
class Smoother {
 public:
  virtual ~Smoother() = default;

  /// The model's own keys in the replica's `smoothing`.
  virtual void declare(Fields& /*smoothing*/) {}
  [[nodiscard]] virtual Protocol protocol() const = 0;
  /// The rate of packets that hold only the time, if it wants any between its updates.
  [[nodiscard]] virtual double heartbeat_hz(const SmootherContext& /*context*/) const { return 0; }
  /// The time by which it is set to trail, if it has such a setting.
  [[nodiscard]] virtual std::optional<double> delay() const { return {}; }
  virtual void allocate(Layout& /*layout*/, const SmootherContext& /*context*/) {}
  virtual void link(Builder& /*builder*/) {}

  /// Puts the replica on a snapshot: at the start and, unless it queues them, at a cut.
  virtual void reset(State& /*state*/, const Snapshot& /*snapshot*/) const {}
  /// Takes an update. Unless it queues them, each is newer than the last.
  virtual void receive(State& /*state*/, const Snapshot& /*snapshot*/) const {}
  /// Runs once a frame, after the arrivals.
  virtual View show(State& state, const Snapshot& newest, double dt) const = 0;
};

std::unique_ptr<Smoother> make_snap();
std::unique_ptr<Smoother> make_lerp();
std::unique_ptr<Smoother> make_velocity();
std::unique_ptr<Smoother> make_projective();
std::unique_ptr<Smoother> make_buffered();
std::unique_ptr<Smoother> make_source();
std::unique_ptr<Smoother> make_mirror();
std::unique_ptr<Smoother> make_netcode();
std::unique_ptr<Smoother> make_unet();
std::unique_ptr<Smoother> make_script();
std::unique_ptr<Smoother> make_function();

}  // namespace feelbench::net
