#include "feelbench/world/levels/level_shapes.hpp"

#include <algorithm>
#include <map>

#include "feelbench/base/limits.hpp"
#include "feelbench/world/levels/outlines.hpp"
#include "feelbench/world/levels/polygons.hpp"

namespace feelbench::levels {
namespace {

class ShapeGatherer {
 public:
  ShapeGatherer(const Level& level, TileShapes tiles, ChooseTarget choose, const Place& place)
      : level_(level), tiles_(tiles), choose_(choose), place_(place) {}

  void add_cells(const Layer& layer) {
    std::map<std::uint32_t, std::vector<Targeted>> by_value;
    const Vec3 offset = offset_of(level_, layer);
    layer.for_each_cell([&](Cell cell, std::uint32_t value) {
      const auto [entry, is_new] = by_value.try_emplace(value);
      if (is_new) entry->second = shapes_of(elements_of(layer, value), value);
      for (const auto& [target, shapes] : entry->second)
        add(shapes, {cell.x * layer.cell_size.x, cell.y * layer.cell_size.y}, offset, *target);
    });
  }

  void add_objects(const Layer& layer) {
    for (const Object& object : layer.objects) {
      for (const auto& [target, shapes] : shapes_of(elements_of(layer, object), object.tile))
        add(shapes, {}, offset_of(level_, layer), *target);
    }
  }

 private:
  using Targeted = std::pair<Shapes*, Shapes>;

  /// Of the elements of one cell or object.
  [[nodiscard]] std::vector<Targeted> shapes_of(const std::vector<Element>& elements,
                                                std::uint32_t value_and_flips) const {
    std::vector<Targeted> all;
    for (const Element& element : elements) {
      const ShapeTarget target = choose_(element);
      if (target.shapes == nullptr) continue;
      // An isometric tile's shapes outline its picture, not the ground that it takes.
      const bool is_drawn = element.shape != nullptr && !target.slope &&
                            tiles_ != TileShapes::cell && level_.isometric_ratio == 0;
      const auto same = [&](const Targeted& other) { return other.first == target.shapes; };
      if (!is_drawn && std::any_of(all.begin(), all.end(), same)) continue;
      all.emplace_back(target.shapes,
                       sorted(polygons_of(element, target.slope, is_drawn, value_and_flips)));
    }
    return all;
  }

  [[nodiscard]] std::vector<Polygon> polygons_of(const Element& element, std::optional<Slope> slope,
                                                 bool is_drawn, std::uint32_t value) const {
    const Object* object = element.object;
    const Box cell{{}, element.layer.cell_size};
    if (slope && tiles_ != TileShapes::cell) {
      return slope_polygons(slope->left, slope->right, value,
                            object != nullptr ? object_bounds(level_, *object) : cell);
    }
    if (element.tileset != nullptr && element.shape == nullptr && tiles_ == TileShapes::shapes)
      return {};
    if (object != nullptr)
      return object_polygons(level_, *object, is_drawn ? element.shape : nullptr);
    if (is_drawn) return tile_polygons(element.layer, value, *element.shape);
    return {corners_of(cell)};
  }

  static Shapes sorted(std::vector<Polygon> polygons) {
    Shapes shapes;
    for (Polygon& polygon : polygons) {
      if (const std::optional<Box> box = as_box(polygon)) {
        shapes.boxes.push_back(*box);
      } else {
        shapes.polygons.push_back(std::move(polygon));
      }
    }
    return shapes;
  }

  /// The layer's offset comes last, so that neighbours agree on their edge to the bit.
  void add(const Shapes& shapes, Vec3 corner, Vec3 offset, Shapes& target) {
    for (const Box& own : shapes.boxes) {
      const Box box = own.moved(corner).moved(offset);
      if (!target.boxes.empty() && extend_box(target.boxes.back(), box, 0)) continue;
      count(1);
      target.boxes.push_back(box);
    }
    for (Polygon polygon : shapes.polygons) {
      count((std::ssize(polygon) + 7) / 8);
      for (Vec3& point : polygon) point = point + corner + offset;
      target.polygons.push_back(std::move(polygon));
    }
  }

  void count(std::int64_t shapes) {
    count_ += shapes;
    if (count_ > limits::kLevelShapes) {
      fail(place_, "the level '{}' makes more than the limit of {} shapes", level_.name,
           limits::kLevelShapes);
    }
  }

  const Level& level_;
  TileShapes tiles_;
  ChooseTarget choose_;
  const Place& place_;
  std::int64_t count_ = 0;
};

}  // namespace

void gather_shapes(const Level& level, TileShapes tiles, ChooseTarget choose, const Place& place) {
  ShapeGatherer gatherer(level, tiles, choose, place);
  for (const Layer& layer : level.layers) {
    gatherer.add_cells(layer);
    gatherer.add_objects(layer);
  }
}

Shapes footprints_of(const Level& level, FunctionRef<bool(const Element&)> chosen,
                     const Place& place) {
  Shapes shapes;
  const auto choose = [&](const Element& element) {
    return ShapeTarget{chosen(element) ? &shapes : nullptr};
  };
  gather_shapes(level, TileShapes::cell, choose, place);
  return shapes;
}

bool has_slanted_shape(const Element& element) {
  const Object* drawn = element.shape != nullptr ? element.shape : element.object;
  if (drawn == nullptr || drawn->points.empty()) return false;
  // Half of its width at least, so that a rounded corner is no slope.
  const double least_run = bounds_of(drawn->points).size().x / 2;
  const bool is_closed = drawn->shape == Object::Shape::polygon;
  Vec3 from = is_closed ? drawn->points.back() : drawn->points.front();
  for (const Vec3& to : drawn->points) {
    if (std::abs(to.x - from.x) >= least_run && to.x != from.x && std::abs(to.y - from.y) > 1)
      return true;
    from = to;
  }
  return false;
}

Box level_area(const Level& level) {
  Box area{{}, level.size};
  if (!level.infinite) return area;
  for (const Layer& layer : level.layers) {
    layer.for_each_cell([&](Cell cell, std::uint32_t) {
      area = area.joined(
          Box{{}, layer.cell_size}.moved({cell.x * layer.cell_size.x, cell.y * layer.cell_size.y}));
    });
  }
  return area;
}

}  // namespace feelbench::levels
