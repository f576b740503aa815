#include "feelbench/world/levels/level_shapes.hpp"

#include "feelbench/base/limits.hpp"
#include "feelbench/world/levels/outlines.hpp"
#include "feelbench/world/levels/polygons.hpp"

namespace feelbench::levels {
namespace {

class ShapeGatherer {
 public:
  ShapeGatherer(const Level& level, TileShapes tiles, Sorter sorter, const Place& place)
      : level_(level), tiles_(tiles), sorter_(sorter), place_(place) {}

  void add_cells(const Layer& layer) {
    struct Stamp {
      Shapes* target = nullptr;
      Shapes shapes;
    };
    std::map<std::uint32_t, Stamp> stamps;
    const Vec3 offset = offset_of(level_, layer);
    layer.for_each_cell([&](Cell cell, std::uint32_t value) {
      const auto [entry, is_new] = stamps.try_emplace(value);
      Stamp& stamp = entry->second;
      if (is_new) stamp.target = sorter_(part_of(layer, value));
      if (stamp.target == nullptr) return;
      if (is_new) stamp.shapes = shapes_in_cell(layer, value);
      add(stamp.shapes, {cell.x * layer.cell_size.x, cell.y * layer.cell_size.y}, offset,
          *stamp.target);
    });
  }

  void add_objects(const Layer& layer) {
    for (const Object& object : layer.objects) {
      const Part part = part_of(layer, object);
      Shapes* target = sorter_(part);
      if (target == nullptr || (object.tileset && !part.has_shapes && tiles_ == TileShapes::shapes))
        continue;
      add(sorted(object_pieces(level_, object, tiles_ != TileShapes::cell)), {},
          offset_of(level_, layer), *target);
    }
  }

 private:
  static Shapes sorted(std::vector<Polygon> pieces) {
    Shapes shapes;
    for (Polygon& piece : pieces) {
      if (const std::optional<Box> box = as_box(piece)) {
        shapes.boxes.push_back(*box);
      } else {
        shapes.polygons.push_back(std::move(piece));
      }
    }
    return shapes;
  }

  [[nodiscard]] Shapes shapes_in_cell(const Layer& layer, std::uint32_t value) const {
    const bool has_shapes = part_of(layer, value).has_shapes;
    if (!has_shapes && tiles_ == TileShapes::shapes) return {};
    // An isometric tile's shapes outline its picture, not the ground that it takes.
    if (has_shapes && tiles_ != TileShapes::cell && level_.isometric_ratio == 0) {
      return sorted(tile_pieces(layer, value));
    }
    return {{{{}, layer.cell_size}}, {}};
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
  Sorter sorter_;
  const Place& place_;
  std::int64_t count_ = 0;
};

}  // namespace

void gather_shapes(const Level& level, TileShapes tiles, Sorter sorter, const Place& place) {
  ShapeGatherer gatherer(level, tiles, sorter, place);
  for (const Layer& layer : level.layers) {
    gatherer.add_cells(layer);
    gatherer.add_objects(layer);
  }
}

}  // namespace feelbench::levels
