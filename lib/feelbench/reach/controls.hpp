#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "feelbench/reach/slot_uses.hpp"

namespace feelbench::reach {

/// An input that the search presses, and the values that it tries, rest first.
struct Control {
  /// A value as a timeline has it.
  [[nodiscard]] Json written(Vec3 value) const;

  std::string name;
  int size = 1;
  bool is_button = false;
  std::vector<Vec3> values{};
};

/// A value for each control.
using Action = std::vector<Vec3>;

/// The inputs that the scripts read, in name order. `timeline` is the actor's, if it has one.
std::vector<Control> find_controls(const Model& model, const SlotUses& uses,
                                   const ReachSettings& settings, const Json* timeline);

/// An action that holds several buttons: the action without them, and with each alone.
struct Chord {
  std::size_t bare = 0;
  std::vector<std::size_t> singles{};
};

/// For each action. One with fewer than two buttons has no `singles`.
std::vector<Chord> find_chords(const std::vector<Control>& controls,
                               const std::vector<Action>& actions);

/// A button, an axis, or one axis of a stick: the least that a player can change.
struct Lever {
  std::size_t control = 0;
  int axis = 0;
  /// For each action, those that differ from it in this alone.
  std::vector<std::vector<std::uint32_t>> others{};
};

std::vector<Lever> find_levers(const std::vector<Control>& controls,
                               const std::vector<Action>& actions);

/// The combinations of the controls, those with the fewest in use first.
std::vector<Action> combine(const std::vector<Control>& controls);

}  // namespace feelbench::reach
