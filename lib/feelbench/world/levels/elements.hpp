#pragma once

#include <string>
#include <vector>

#include "feelbench/world/levels/level.hpp"

namespace feelbench::levels {

/// The least of a level that can have a role: an object, or all the cells of a layer that hold one
/// value. If that shows a tile with collision shapes, each shape is an element of its own.
struct Element {
  /// From its own outwards: its shape's, its tile's or object's, and its tileset's.
  [[nodiscard]] std::vector<const Labels*> own_labels() const;
  /// Its cells, or 1 for an object.
  [[nodiscard]] std::int64_t count() const;

  const Layer& layer;
  const Labels& labels;
  std::uint32_t value = 0;  ///< Without flip bits. 0 for an object.
  const Object* object = nullptr;
  const Tileset* tileset = nullptr;
  const Object* shape = nullptr;  ///< One of its tile's collision shapes.
};

std::vector<Element> elements_of(const Layer& layer, std::uint32_t value);
std::vector<Element> elements_of(const Layer& layer, const Object& object);
/// Visits each that the layer holds.
void for_each_element(const Layer& layer, FunctionRef<void(const Element&)> visit);
bool any_element(const Layer& layer, FunctionRef<bool(const Element&)> test);

/// Its own name, then those of its groups from the inside out.
std::vector<std::string> path_steps(const Layer& layer);

}  // namespace feelbench::levels
