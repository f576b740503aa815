#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "feelbench/settings/settings.hpp"
#include "feelbench/state/state.hpp"

namespace feelbench {

class Builder;
class Clock;
class FileStore;
struct DrawList;

/// Where in a frame a system steps.
enum class Stage : std::uint8_t {
  none,          ///< It has no work at the start or in a frame.
  simulation,    ///< After the actors, on their true positions.
  presentation,  ///< After that, on the positions at which they are drawn.
};

/// What the frame and the searches need to know of a built system.
struct SystemTraits {
  Stage stage = Stage::none;
  /// Whether it lets any actor change any other, as a hit does.
  bool couples_actors = false;
  /// Whether it runs timers that no script can read, so that waiting may change something.
  bool has_hidden_timers = false;
};

/// Ties a domain into a scenario. The methods are listed in the order in which
/// they are called; those from `start` on are const, since a built model never changes.
class System {
 public:
  virtual ~System() = default;

  /// Its keys in each actor, in name order.
  virtual void declare_actor(const std::string& /*name*/, Fields& /*actor*/) {}
  /// Its keys at the top of a scenario.
  virtual void declare(Fields& /*scenario*/) {}
  /// Gives a rate to a clock that has none, if the system's files hold one.
  virtual void offer_rate(Clock& /*clock*/, FileStore& /*files*/) {}
  /// When its files end, for a clock that has no length.
  [[nodiscard]] virtual std::optional<Ticks> end_time(const Clock& /*clock*/) const {
    return std::nullopt;
  }
  /// Makes state, channels, events and script functions. Actors' channels exist by now.
  virtual void allocate(Builder& /*builder*/) {}
  /// Compiles expressions and adds meters. Every system's channels exist by now.
  virtual void link(Builder& /*builder*/) {}
  /// Makes state whose size depends on an actor's region, which is complete by now.
  virtual void finish(Builder& /*builder*/) {}
  [[nodiscard]] virtual SystemTraits traits() const { return {}; }

  /// Completes row 0, after the actors have entered their first states.
  virtual void start(State& /*state*/) const {}
  /// Runs after the frame's input is read, before any actor.
  virtual void before_actors(State& /*state*/) const {}
  /// Runs at the system's place in the frame. Never allocates.
  virtual void step(State& /*state*/) const {}

  /// Adds those of its things that never move.
  virtual void draw_level(DrawList& /*list*/) const {}
  /// Adds the rest, as they stand.
  virtual void draw(const State& /*state*/, DrawList& /*list*/) const {}
  /// Adds its facts that no channel tells to Python's `scene`.
  virtual void describe(Json& /*scene*/) const {}
};

}  // namespace feelbench
