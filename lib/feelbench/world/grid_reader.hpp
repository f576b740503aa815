#pragma once

#include "feelbench/base/files.hpp"
#include "feelbench/settings/settings.hpp"
#include "feelbench/world/definition.hpp"

namespace feelbench {

/// Declares `world.grid`, and gives `world` the grid and its walls as solids.
void declare_grid(Setting setting, FileStore& files, WorldDefinition& world);

/// The same for a Moving AI map that `world.level` names. A grid that `world` has is kept.
void add_map_file(const SourceText& file, double cell_size, Vec3 origin,
                  std::optional<double> wall_height, FileStore& files, WorldDefinition& world);

/// The grid of a Moving AI map, a level or a scenario.
Grid load_grid(const std::string& path);

}  // namespace feelbench
