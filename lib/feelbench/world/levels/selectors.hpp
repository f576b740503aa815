#pragma once

#include <string>
#include <vector>

#include "feelbench/world/levels/elements.hpp"

// How a scenario picks out elements of a level. docs/levels.md gives the forms.

namespace feelbench::levels {

struct Selector {
  SourceText source;
  /// Whether the name or the value of any property counts as a label. `resolve_selectors` allows
  /// that only where nothing else is picked, so that `sound = Ground` cannot join the layer Ground.
  bool matches_properties = false;
};
using Selectors = std::vector<Selector>;

/// How closely a selector picks out an element. The closest wins.
enum class Match : std::uint8_t { none, layer, label, layer_and_label, shape };

Match best_match(const Selectors& selectors, const Element& element);
/// Fails, listing what there is, if a selector picks out nothing in any of the file's levels.
void resolve_selectors(Selectors& selectors, const LevelFile& file, const Level& level);

/// For messages: "its layers are 'Ground' (cells: ice, rock), ...".
std::string list_layers(const Level& level);

}  // namespace feelbench::levels
