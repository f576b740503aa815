#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "feelbench/world/levels/elements.hpp"

// What level designers' usual words mean. docs/levels.md lists them.

namespace feelbench::levels {

/// What a label can stand for.
enum class Term : std::uint8_t {
  solid,
  passable,
  one_way,
  slope,
  ladder,
  hazard,
  water,
  trigger,
  platform,  ///< Solid in some games, and one-way in others.
  ground,    ///< Blocks in a side view, but is walked over when seen from above.
  scenery
};

/// The term that a whole label is: "One-way Layer 2" or "spike_up", but not "SpikeSound".
std::optional<Term> term_of(std::string_view label);
/// The term that any word of a label hints at, as in "MovingPlatform" or "vine".
std::optional<Term> hint_in(std::string_view label);
/// Whether a trigger or a solid with this name does harm: "Spikes", "saw" or "lava_pit", but not
/// "lava_exit".
bool names_hazard(std::string_view label);

enum class Collision : std::uint8_t { none, solid, one_way };

/// What an element's labels, and its layer's, say that it is.
struct Meaning {
  std::optional<Collision> collision{};  ///< Empty if they do not say.
  std::optional<Term> trigger{};
  std::string trigger_label{};  ///< The label that made it a trigger.
  std::string slope_label{};    ///< Empty unless it is called a slope.
  /// A label that is about collision, but could mean several things, such as `collision=2`.
  std::string unclear_label{};
};
/// From its own labels alone.
Meaning own_meaning(const Element& element);
/// Where its own labels and its layer's disagree, its own win.
Meaning full_meaning(const Element& element);

/// The first that a layer's name, its groups' or its class is or, with `hints`, hints at.
std::optional<Term> term_of(const Layer& layer, bool hints);
/// Whether it is named as what lies behind the play, which decor need not.
bool is_backdrop(const Layer& layer);

}  // namespace feelbench::levels
