#pragma once

#include <optional>

#include "feelbench/settings/settings.hpp"
#include "feelbench/world/definition.hpp"
#include "feelbench/world/levels/roles.hpp"

namespace feelbench::levels {

/// What a tile collides with.
enum class TileShapes : std::uint8_t { shapes_or_cell, shapes, cell };

struct TerrainCost {
  Selectors selectors{};
  double cost = 1;
};

/// How a scenario makes a world of a level.
struct LevelSettings {
  SourceText file{};
  SourceText name{};
  std::vector<RoleRule> rules{};
  TileShapes tiles = TileShapes::shapes_or_cell;
  std::optional<Selectors> walkable{};
  std::vector<TerrainCost> costs{};
  bool pixels = false;
  std::optional<double> scale{};
  std::optional<double> cell_size{};
  std::optional<double> wall_height{};
  Vec3 origin{};
};

/// Adds a level's solids, triggers and markers to `world`, and its grid unless `world` has one.
void add_level(const LevelFile& file, const Level& level, const LevelSettings& settings,
               WorldDefinition& world);

/// As a 2D scenario in pixels has them.
std::vector<Marker> markers_in_pixels(const Level& level);

/// Declares `world.level`, and adds the level that it names.
void declare_level(Setting setting, FileStore& files, WorldDefinition& world);

}  // namespace feelbench::levels
