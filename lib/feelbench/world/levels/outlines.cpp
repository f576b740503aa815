#include "feelbench/world/levels/outlines.hpp"

#include <algorithm>

#include "feelbench/world/levels/polygons.hpp"

namespace feelbench::levels {
namespace {

constexpr int kSidesInAQuarter = 8;
/// In pixels. A line has no inside, so it gets a thin one underneath.
constexpr double kLineThickness = 1.0 / 16;

constexpr Vec3 times(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y}; }

Vec3 from_screen(Vec3 point, double isometric_ratio) {
  if (isometric_ratio == 0) return point;
  return {point.y + point.x / isometric_ratio, point.y - point.x / isometric_ratio};
}

Vec3 to_screen(Vec3 point, double isometric_ratio) {
  if (isometric_ratio == 0) return point;
  return {(point.x - point.y) * isometric_ratio / 2, (point.x + point.y) / 2};
}

/// Tiled turns an object as it appears on screen.
void put_in_place(Polygon& points, const Object& object, double isometric_ratio) {
  const double sine = maths::sin_degrees(object.rotation);
  const double cosine = maths::cos_degrees(object.rotation);
  for (Vec3& point : points) {
    if (object.rotation != 0) {
      const Vec3 seen = to_screen(point, isometric_ratio);
      point = from_screen({seen.x * cosine - seen.y * sine, seen.x * sine + seen.y * cosine},
                          isometric_ratio);
    }
    point += object.position;
  }
}

Polygon rounded_box(Vec3 size, Vec3 radii) {
  Polygon points;
  for (int quarter = 0; quarter < 4; ++quarter) {
    const Vec3 centre{quarter == 0 || quarter == 3 ? size.x - radii.x : radii.x,
                      quarter < 2 ? size.y - radii.y : radii.y};
    for (int side = 0; side <= kSidesInAQuarter; ++side) {
      const double angle = 90.0 * quarter + 90.0 * side / kSidesInAQuarter;
      points.push_back(centre + times(radii, direction_of(angle, 2)));
    }
  }
  return points;
}

/// Around an object, from its position and before its rotation.
Polygon own_outline(const Object& object) {
  const double radius = std::min(object.size.x, object.size.y) / 2;
  switch (object.shape) {
    case Object::Shape::ellipse:
      return rounded_box(object.size, object.size / 2);
    case Object::Shape::capsule:
      return rounded_box(object.size, {radius, radius});
    case Object::Shape::polygon:
    case Object::Shape::polyline:
      return object.points.empty() ? Polygon(1) : object.points;
    case Object::Shape::point:
      return Polygon(1);
    default:
      return corners_of(Box{{}, object.size}.moved(-times(object.pivot, object.size)));
  }
}

std::vector<Polygon> line_strips(const Polygon& line) {
  std::vector<Polygon> polygons;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Vec3 along = line[i] - line[i - 1];
    if (length(along) < kLineThickness) continue;
    const bool backwards = along.x < 0 || (along.x == 0 && along.y > 0);
    const Vec3 under =
        normalize({-along.y, along.x}) * (backwards ? -kLineThickness : kLineThickness);
    polygons.push_back({line[i - 1], line[i], line[i] + under, line[i - 1] + under});
  }
  return polygons;
}

/// Mirrors a polygon within a tile of `size`, which is the size after any diagonal flip.
void flip(Polygon& polygon, std::uint32_t flips, Vec3 size) {
  for (Vec3& point : polygon) {
    if ((flips & kFlipDiagonal) != 0) std::swap(point.x, point.y);
    if ((flips & kFlipX) != 0) point.x = size.x - point.x;
    if ((flips & kFlipY) != 0) point.y = size.y - point.y;
  }
}

/// Mirrors one of a tile's shapes as its flip bits say, and stretches its picture over `frame`.
std::vector<Polygon> shape_in_frame(const Object& shape, const Tileset& tileset,
                                    std::uint32_t tile_and_flips, const Box& frame) {
  Vec3 size = tileset.tile(tile_and_flips).size;
  if ((tile_and_flips & kFlipDiagonal) != 0) std::swap(size.x, size.y);
  if (size.x < 1 || size.y < 1) return {};
  Vec3 scale{frame.size().x / size.x, frame.size().y / size.y};
  if (tileset.keeps_aspect) scale.x = scale.y = std::min(scale.x, scale.y);
  if (scale.x == 0 || scale.y == 0) return {};
  const Vec3 corner = frame.centre() - times(size, scale) / 2 + times(tileset.offset, scale);

  std::vector<Polygon> polygons = object_polygons({}, shape, nullptr);
  for (Polygon& polygon : polygons) {
    flip(polygon, tile_and_flips, size);
    for (Vec3& point : polygon) point = corner + times(point, scale);
  }
  return polygons;
}

/// As `own_outline`, but a tile object lies where its tileset's offset draws it.
Polygon drawn_outline(const Object& object) {
  Polygon outline = own_outline(object);
  if (!object.tileset) return outline;
  const Vec3 size = object.tileset->tile(object.tile).size;
  if (size.x < 1 || size.y < 1) return outline;
  const Vec3 scale{object.size.x / size.x, object.size.y / size.y};
  for (Vec3& point : outline) point += times(object.tileset->offset, scale);
  return outline;
}

/// A picture in an isometric level stands on the cell whose nearest corner is at its bottom centre.
/// A tileset's offset only lines the picture up with that cell.
std::optional<Box> footprint_of(const Level& level, const Object& object) {
  if (level.isometric_ratio == 0 || object.shape != Object::Shape::tile) return std::nullopt;
  const Vec3 to_bottom_centre = times(Vec3{0.5, 1} - object.pivot, object.size);
  const Vec3 corner = object.position + from_screen(to_bottom_centre, level.isometric_ratio);
  return Box{corner - level.cell_size, corner};
}

}  // namespace

Vec3 offset_of(const Level& level, const Layer& layer) {
  return from_screen(layer.offset, level.isometric_ratio);
}

std::vector<Polygon> object_polygons(const Level& level, const Object& object,
                                     const Object* shape) {
  if (const std::optional<Box> footprint = footprint_of(level, object))
    return {corners_of(*footprint)};
  if (object.shape == Object::Shape::text) return {};
  if (shape != nullptr) {
    std::vector<Polygon> polygons =
        shape_in_frame(*shape, *object.tileset, object.tile, bounds_of(own_outline(object)));
    for (Polygon& polygon : polygons) put_in_place(polygon, object, 0);
    return polygons;
  }
  Polygon outline = drawn_outline(object);
  put_in_place(outline, object, level.isometric_ratio);
  return object.shape == Object::Shape::polyline ? line_strips(outline)
                                                 : convex_decomposition(outline, object.place);
}

Box object_bounds(const Level& level, const Object& object) {
  Polygon outline = drawn_outline(object);
  put_in_place(outline, object, level.isometric_ratio);
  return footprint_of(level, object).value_or(bounds_of(outline));
}

std::vector<Polygon> tile_polygons(const Layer& layer, std::uint32_t value, const Object& shape) {
  const TilesetUse& use = tileset_of(*layer.tilesets, value);
  const std::uint32_t tile = value - use.first_value;
  Vec3 size = use.tileset->tile(tile).size;
  if ((tile & kFlipDiagonal) != 0) std::swap(size.x, size.y);
  if (use.tileset->fits_cell) size = layer.cell_size;
  // A tile larger than its cell sticks out above and to the right.
  return shape_in_frame(shape, *use.tileset, tile,
                        {{0, layer.cell_size.y - size.y}, {size.x, layer.cell_size.y}});
}

std::vector<Polygon> slope_polygons(double left, double right, std::uint32_t flips,
                                    const Box& frame) {
  Polygon outline{{0, 1}, {0, 1 - left}, {1, 1 - right}, {1, 1}};
  flip(outline, flips, {1, 1});
  for (Vec3& point : outline) point = frame.min + times(point, frame.size());
  return convex_decomposition(outline, {});
}

}  // namespace feelbench::levels
