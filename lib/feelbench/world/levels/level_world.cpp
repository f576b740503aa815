#include "feelbench/world/levels/level_world.hpp"

#include "feelbench/world/levels/level_grid.hpp"
#include "feelbench/world/levels/outlines.hpp"
#include "feelbench/world/levels/polygons.hpp"
#include "feelbench/world/levels/role_inference.hpp"

namespace feelbench::levels {
namespace {

/// From a level's pixels to the world: upright in 2D, and lying on the ground in 3D.
class Projection {
 public:
  Projection(const Level& level, const LevelSettings& settings, Vec3 cell_size, int dims)
      : bottom_(level.size.y), origin_(settings.origin), dims_(dims), place_(settings.file.place) {
    if (settings.scale) {
      length_ = *settings.scale;
    } else if (settings.cell_size || settings.unit != LengthUnit::px) {
      length_ = settings.cell_size.value_or(one_metre(settings.unit));
      pixels_ = cell_size.x;
    }
    wall_height_ = settings.wall_height.value_or(length(3 * cell_size.x));
  }

  /// Dividing last keeps whole cells exact.
  [[nodiscard]] double length(double pixels) const { return pixels * length_ / pixels_; }

  [[nodiscard]] Vec3 point(Vec3 pixel) const {
    Vec3 result = origin_;
    result.x += length(pixel.x);
    result[dims_ - 1] += length(bottom_ - pixel.y);
    return result;
  }

  [[nodiscard]] Outline outline(const Box& box) const {
    const Vec3 rise{0, dims_ == 3 ? wall_height_ : 0};
    return {{point({box.min.x, box.max.y}), point({box.max.x, box.min.y}) + rise}, {}, place_};
  }

  [[nodiscard]] Outline outline(const Polygon& polygon) const {
    Outline result{.place = place_};
    for (const Vec3& pixel : polygon) {
      result.points.push_back(point(pixel));
      if (dims_ == 3) result.points.push_back(point(pixel) + Vec3{0, wall_height_});
    }
    return result;
  }

 private:
  double bottom_;
  Vec3 origin_;
  int dims_;
  Place place_;
  double length_ = 1;  ///< Of `pixels_` pixels.
  double pixels_ = 1;
  double wall_height_ = 0;
};

void resolve_all_selectors(LevelSettings& settings, const LevelFile& file, const Level& level) {
  for (RoleRule& rule : settings.rules) resolve_selectors(rule.selectors, file, level);
  for (SlopeRule& rule : settings.slopes) resolve_selectors(rule.selectors, file, level);
  for (TerrainCost& terrain : settings.costs) resolve_selectors(terrain.selectors, file, level);
  if (settings.walkable) resolve_selectors(*settings.walkable, file, level);
}

/// Shapes that are alike in all this can be merged.
struct ShapeGroup {
  bool is_trigger_only = false;
  Collision collision = Collision::none;
  std::string trigger_name;
  std::vector<std::string> tags;

  auto operator<=>(const ShapeGroup&) const = default;
};

void add_group(const ShapeGroup& group, Shapes& shapes, double reach, const Projection& projection,
               WorldDefinition& world) {
  const bool one_way = group.collision == Collision::one_way;
  const auto add = [&](const auto& shape, const Box& bounds) {
    Outline outline = projection.outline(shape);
    if (one_way && world.dims == 3) {
      fail(outline.place,
           "this level has one-way platforms, so it is seen from the side: set \"dims\": 2");
    }
    if (!group.is_trigger_only) world.solids.push_back({outline, one_way, group.tags});
    if (group.trigger_name.empty()) return;
    // A body stops short of a solid, so a trigger on one has to stand out from it.
    if (!group.is_trigger_only) outline = projection.outline(bounds.grown({reach, reach}));
    world.triggers.push_back({group.trigger_name, std::move(outline), group.tags});
  };
  // Each row of one-way platforms has a top of its own to land on.
  merge_boxes(shapes.boxes, !one_way);
  for (const Box& box : shapes.boxes) add(box, box);
  for (const Polygon& polygon : shapes.polygons) add(polygon, bounds_of(polygon));
}

void add_solids_and_triggers(const Level& level, const LevelSettings& settings, const Roles& roles,
                             const Projection& projection, WorldDefinition& world) {
  std::map<ShapeGroup, Shapes> groups;
  const auto choose = [&](const Element& element) {
    const Role& role = roles.of(element);
    const bool blocks = role.collision != Collision::none;
    if (!blocks && !role.trigger) return ShapeTarget{};
    return ShapeTarget{&groups[{!blocks, role.collision, role.trigger_name, role.tags}],
                       role.slope};
  };
  gather_shapes(level, settings.tiles, choose, settings.file.place);
  for (auto& [group, shapes] : groups)
    add_group(group, shapes, level.cell_size.x / 8, projection, world);
}

/// Names come before classes, and the second of a name is NAME_2.
void add_markers(const Level& level, const Projection& projection, WorldDefinition& world) {
  const bool from_above = world.dims == 3 || level.isometric_ratio != 0;
  std::map<std::string, int> counts;
  for (const bool by_name : {true, false}) {
    for (const Layer& layer : level.layers) {
      for (const Object& object : layer.objects) {
        const Labels& labels = object.labels;
        const std::string& label = by_name ? labels.name : labels.type;
        if (label.empty() || (!by_name && labels.name == labels.type)) continue;
        const Box bounds = object_bounds(level, object).moved(offset_of(level, layer));
        const Vec3 feet = from_above ? bounds.centre() : Vec3{bounds.centre().x, bounds.max.y};
        const int count = ++counts[label];
        world.markers.push_back(
            {count == 1 ? label : fmt::format("{}_{}", label, count), projection.point(feet)});
        if (object.has_extent()) world.markers.back().extent = projection.outline(bounds).box;
      }
    }
  }
}

}  // namespace

std::vector<Marker> markers_in_pixels(const Level& level) {
  WorldDefinition world{.dims = 2};
  add_markers(level, Projection(level, {.unit = LengthUnit::px}, level.cell_size, 2), world);
  return std::move(world.markers);
}

Vec3 solid_cell_size(const Level& level, const Roles& roles) {
  const auto is_solid = [&](const Element& element) {
    return roles.of(element).collision == Collision::solid;
  };
  for (const Layer& layer : level.layers) {
    if (layer.has_cells() && any_element(layer, is_solid)) return layer.cell_size;
  }
  return level.cell_size;
}

Roles add_level(const LevelFile& file, const Level& level, LevelSettings settings,
                WorldDefinition& world) {
  if (file.orientation != "orthogonal" && file.orientation != "isometric") {
    fail(settings.file.place, "{} is {}; only orthogonal and isometric maps can be a world",
         file.path, file.orientation);
  }
  resolve_all_selectors(settings, file, level);
  Roles roles = assign_roles(level, settings, world.dims == 2 && level.isometric_ratio == 0);
  const Vec3 cell_size = solid_cell_size(level, roles);
  const Projection projection(level, settings, cell_size, world.dims);
  add_solids_and_triggers(level, settings, roles, projection, world);
  add_markers(level, projection, world);

  const LevelGrid made = make_grid(level, settings, roles, cell_size);
  Outline ground = projection.outline(made.area);
  if (made.grid && !world.grid) {
    made.grid->placement = {world.dims, ground.box.min, projection.length(cell_size.x),
                            projection.length(cell_size.y)};
    world.grid = made.grid;
  }
  if (world.dims == 3) {
    ground.box.max.y = ground.box.min.y;
    ground.box.min.y -= projection.length(cell_size.x);
    world.solids.push_back({std::move(ground), false, {"floor"}});
  }
  return roles;
}

}  // namespace feelbench::levels
