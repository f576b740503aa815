#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/motion/collider.hpp"
#include "feelbench/reach/controls.hpp"
#include "feelbench/reach/hazards.hpp"
#include "feelbench/reach/landmarks.hpp"
#include "feelbench/reach/route.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench::reach {

/// Steps until the input has been seen by a fixed step too, and returns the frames that it took.
std::uint32_t play_step(const Model& model, State& state);

/// A scenario made ready for a search: one actor's controls are taken out of its timeline.
struct Subject {
  /// `request` is an entry of a scenario's `reach`.
  Subject(const Spec& spec, const Json& request);

  [[nodiscard]] const Model& model() const { return *setup.model; }
  [[nodiscard]] const ReachSettings& settings() const { return goal->settings; }
  [[nodiscard]] bool on_grid() const { return actor->traits.on_grid; }

  void hold(std::uint32_t action, State& state) const {
    const Action& values = actions[action];
    for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i]->write(state, values[i]);
  }

  void play(const Stretch& stretch, State& state) const;
  /// At least one.
  [[nodiscard]] std::uint32_t frames_in(double time) const;

  /// Whether a hazard, or a condition to avoid, ends a route here.
  [[nodiscard]] bool ends_route(State& state) const;
  /// A route that ends has not arrived, unless the hazard is the goal.
  [[nodiscard]] bool arrives(State& state) const {
    return goal->holds.holds(state) && (hazards.sought_by(goal->whole) || !ends_route(state));
  }

  /// The scenario, with what is left of the actor's timeline.
  Json document;
  std::shared_ptr<FileStore> files;
  Setup setup;
  const Actor* actor = nullptr;
  const Collider* collider = nullptr;
  const Goal* goal = nullptr;
  Hazards hazards;
  std::vector<std::string> avoided;  ///< The hazards' names, and the conditions asked for.
  /// Whether the hazards are a level's cells. Games draw theirs smaller, by no rule.
  bool may_graze = false;
  bool grazes = false;  ///< While set, feet may dip a little into those.
  Landmarks landmarks;
  std::unique_ptr<SlotUses> uses;
  std::vector<Control> controls;
  std::vector<const InputChannel*> inputs;  ///< For each control.
  std::vector<Action> actions;              ///< The first is to touch nothing.
  std::vector<Chord> chords;                ///< For each action.
  std::vector<Lever> levers;

  /// Whether any moment may differ from the next, as when a script computes with `time`.
  bool follows_clock = false;
  /// Otherwise, the times at which scripts, the goal or timelines change their behaviour. Sorted.
  std::vector<double> turning_points;
  double seconds = 0;  ///< The longest play to try.
};

}  // namespace feelbench::reach
