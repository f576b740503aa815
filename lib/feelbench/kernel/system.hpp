#pragma once

#include <memory>
#include <string>

#include "feelbench/settings/settings.hpp"
#include "feelbench/state/state.hpp"

namespace feelbench {

class Builder;

/// Ties one of the library's systems into a scenario. The methods are listed in the order in which
/// they are called; those from `start` on are const, since a built model never changes.
class System {
 public:
  virtual ~System() = default;

  /// Its keys in each actor, in name order.
  virtual void declare_actor(const std::string& /*name*/, Fields& /*actor*/) {}
  /// Its keys at the top of a scenario.
  virtual void declare(Fields& /*scenario*/) {}
  /// Makes state, channels, events and script functions. Actors' channels exist by now.
  virtual void allocate(Builder& /*builder*/) {}
  /// Compiles expressions and adds meters. Every system's channels exist by now.
  virtual void link(Builder& /*builder*/) {}
  /// Makes state whose size depends on an actor's region, which is complete by now.
  virtual void finish(Builder& /*builder*/) {}
  /// Whether it has work to do at the start or in a frame.
  [[nodiscard]] virtual bool active() const { return false; }

  /// Completes row 0, after the actors have entered their first states.
  virtual void start(State& /*state*/) const {}
  /// Runs after the frame's input is read, before any actor.
  virtual void before_actors(State& /*state*/) const {}
  /// Runs at the system's place in the frame. Never allocates.
  virtual void step(State& /*state*/) const {}

  /// Adds what a picture needs to know, and no channel tells, to the scene.
  virtual void describe(Json& /*scene*/) const {}
};

/// Bodies' shapes, contact and trigger events, and scripts' queries of the world.
std::unique_ptr<System> make_physics();
/// Grid actors' cells, and `go_to`.
std::unique_ptr<System> make_navigation();
std::unique_ptr<System> make_combat();
std::unique_ptr<System> make_interaction();
std::unique_ptr<System> make_network();
std::unique_ptr<System> make_cameras();

}  // namespace feelbench
