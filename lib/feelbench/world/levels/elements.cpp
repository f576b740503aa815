#include "feelbench/world/levels/elements.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"

namespace feelbench::levels {
namespace {

std::vector<Element> one_for_each_shape(Element whole, const Tile& tile) {
  std::vector<Element> elements;
  for (const Object& shape : tile.shapes) {
    whole.shape = &shape;
    if (shape.has_extent()) elements.push_back(whole);
  }
  whole.shape = nullptr;
  if (elements.empty()) elements.push_back(whole);
  return elements;
}

}  // namespace

std::vector<const Labels*> Element::own_labels() const {
  std::vector<const Labels*> all;
  if (shape != nullptr) all.push_back(&shape->labels);
  all.push_back(&labels);
  if (tileset != nullptr) all.push_back(&tileset->labels);
  return all;
}

std::int64_t Element::count() const { return object != nullptr ? 1 : layer.counts.at(value); }

std::vector<Element> elements_of(const Layer& layer, std::uint32_t value) {
  const TilesetUse& use = tileset_of(*layer.tilesets, value);
  const Tile& tile = use.tileset->tile(value - use.first_value);
  return one_for_each_shape({layer, tile.labels, value & kValueBits, nullptr, use.tileset.get()},
                            tile);
}

std::vector<Element> elements_of(const Layer& layer, const Object& object) {
  const Element whole{layer, object.labels, 0, &object, object.tileset.get()};
  if (!object.tileset) return {whole};
  return one_for_each_shape(whole, object.tileset->tile(object.tile));
}

bool any_element(const Layer& layer, FunctionRef<bool(const Element&)> test) {
  const auto holds_in = [&](const auto& source) {
    const std::vector<Element> elements = elements_of(layer, source);
    return std::any_of(elements.begin(), elements.end(), test);
  };
  return std::any_of(layer.counts.begin(), layer.counts.end(),
                     [&](const auto& count) { return holds_in(count.first); }) ||
         std::any_of(layer.objects.begin(), layer.objects.end(), holds_in);
}

void for_each_element(const Layer& layer, FunctionRef<void(const Element&)> visit) {
  any_element(layer, [&](const Element& element) {
    visit(element);
    return false;
  });
}

std::vector<std::string> path_steps(const Layer& layer) {
  const std::vector<std::string_view> steps = split(layer.labels.name, '/');
  return {steps.rbegin(), steps.rend()};
}

}  // namespace feelbench::levels
