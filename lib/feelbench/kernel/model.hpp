#pragma once

#include <memory>
#include <string>
#include <vector>

#include "feelbench/base/length_unit.hpp"
#include "feelbench/kernel/actor.hpp"
#include "feelbench/kernel/clock.hpp"
#include "feelbench/kernel/meter.hpp"
#include "feelbench/kernel/system.hpp"
#include "feelbench/kernel/timers.hpp"
#include "feelbench/trace/columns.hpp"

namespace feelbench {

class Timeline;
class World;
struct Model;

/// A tunable number. Scripts read it from its slot, so changing it needs no new model.
struct Parameter {
  /// Fails unless `number` is within the bounds.
  void check(double number, const Place& given_at) const;

  std::string name;  ///< "gravity", or "hero.params.gravity" for an actor's own.
  /// The value that the model was built with. A setup's own is in its `start`, at `slot`.
  double value = 0;
  double min = -kInfinity;
  double max = kInfinity;
  std::string unit{};
  std::string description{};
  std::string formula{};  ///< Its value as written, if that is an expression.
  Place place{};          ///< Of the value that counts.
  Slot slot = 0;
  bool in_settings = false;    ///< Whether a setting was computed from it.
  bool fixed_for_run = false;  ///< Whether the clock or the world was.
  bool whole = false;          ///< Whether it can hold no fraction.
  /// False for flags, formulas, the level's sizes and a game's state, which a search moves only if
  /// told to.
  bool tunable = true;
  /// If only machines define it, their actors. Others may use the name for something else.
  std::vector<std::string> lent_to{};
};

/// A `set` in a timeline, of a parameter that settings depend on.
struct SettingChange {
  std::int64_t frame = 0;  ///< The first row that it affects.
  std::string parameter;
  double value = 0;
  Place place;
};

/// The model as it is from some row on, after `set` changed a parameter that settings depend on.
struct Revision {
  std::int64_t frame = 0;
  std::shared_ptr<const Model> model;
  std::vector<std::pair<Slot, double>> changed_slots;
};

/// A compiled scenario. It never changes once built, so any number of runs and threads share it.
struct Model {
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  [[nodiscard]] std::string unit() const { return std::string(symbol_of(length_unit)); }
  /// A sudden move of this length or more is taken for a teleport, where nothing else tells.
  [[nodiscard]] double longest_stride() const { return length_in(length_unit, 0.5, 8); }
  [[nodiscard]] const Actor* find_actor(std::string_view name) const;
  [[nodiscard]] const Parameter* find_parameter(std::string_view name) const;
  /// The parameter that an actor's lines mean by `name`: its own, or else the scenario's.
  [[nodiscard]] const Parameter* find_parameter(std::string_view actor,
                                                std::string_view name) const;

  /// Systems are built, started and stepped in the order in which they are added.
  template <class Kind, class... Arguments>
  void add_system(const Arguments&... arguments) {
    auto system = std::make_unique<Kind>(arguments...);
    systems_by_type.add(*system);
    systems.push_back(std::move(system));
  }
  template <class Kind>
  [[nodiscard]] const Kind& system() const {
    return *systems_by_type.find<Kind>();
  }
  [[nodiscard]] bool any_system(bool SystemTraits::*trait) const;

  std::string description;
  int dims = 3;
  LengthUnit length_unit = LengthUnit::m;
  std::uint64_t written_seed = 0;  ///< A run draws from `State::seed`, which may be another.
  /// Set by whatever uses the seed at load. Otherwise runs with any seed share the model.
  bool bound_to_seed = false;
  Clock clock;
  Layout layout;
  std::vector<Parameter> parameters;  ///< In name order.
  std::shared_ptr<const World> world;
  std::vector<std::unique_ptr<Actor>> actors;
  /// The actors in the order in which they step: by name, unless a system has a reason.
  std::vector<const Actor*> turns;
  std::vector<const Timeline*> timelines;  ///< Those that change anything, in name order.
  /// Every script and expression, resolved, for the tools that follow what they do.
  std::vector<std::shared_ptr<const script::Script>> scripts;

  std::vector<std::unique_ptr<System>> systems;
  Components systems_by_type;
  std::vector<const System*> simulating;  ///< Those of `Stage::simulation`.
  std::vector<const System*> presenting;  ///< Those of `Stage::presentation`.
  bool has_stepping_systems = false;      ///< Whether there are any of either.

  /// The `since` conditions that belong to no actor.
  Timers timers;
  std::vector<SettingChange> setting_changes;
  std::vector<Revision> revisions;

  std::vector<MeterSpec> meters;
  TraceSettings trace;
  bool golden = true;
  std::vector<std::string> warnings;
};

}  // namespace feelbench
