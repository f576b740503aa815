#pragma once

#include <optional>

#include "feelbench/base/length_unit.hpp"
#include "feelbench/settings/settings.hpp"
#include "feelbench/world/definition.hpp"
#include "feelbench/world/levels/level_shapes.hpp"

namespace feelbench::levels {

struct TerrainCost {
  Selectors selectors{};
  double cost = 1;
};

/// How a scenario makes a world of a level.
struct LevelSettings {
  SourceText file{};
  SourceText name{};
  std::vector<RoleRule> rules{};
  std::vector<SlopeRule> slopes{};
  TileShapes tiles = TileShapes::shapes_or_cell;
  std::optional<Selectors> walkable{};
  std::vector<TerrainCost> costs{};
  LengthUnit unit = LengthUnit::m;
  std::optional<double> scale{};
  std::optional<double> cell_size{};
  std::optional<double> wall_height{};
  Vec3 origin{};
  // Only a level of meshes has these.
  bool z_up = false;
  bool two_sided = false;
};

/// A level that could be read in several ways. The message gives the settings to choose between.
class UnclearLevel : public Error {
 public:
  using Error::Error;
};

/// Adds a level's solids, triggers and markers to `world`, and its grid unless `world` has one.
/// Returns the roles that its elements were given.
Roles add_level(const LevelFile& file, const Level& level, LevelSettings settings,
                WorldDefinition& world);

/// LDtk's layers each have their own cell size. The first with a solid cell sets the world's.
Vec3 solid_cell_size(const Level& level, const Roles& roles);

/// As a 2D scenario in pixels has them.
std::vector<Marker> markers_in_pixels(const Level& level);

/// Reads a value of `world.level` for a 2D scenario in pixels.
LevelSettings read_level_settings(const Json& level);
/// By LEVEL or WORLD/LEVEL; the first if `name` is empty.
const Level& find_level(const LevelFile& file, const SourceText& name);

/// Declares `world.level`, and adds the level that it names.
void declare_level(Setting setting, FileStore& files, WorldDefinition& world);

}  // namespace feelbench::levels
