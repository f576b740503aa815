#pragma once

#include <string_view>

#include "feelbench/base/files.hpp"
#include "feelbench/world/definition.hpp"
#include "feelbench/world/levels/level_world.hpp"

namespace feelbench::meshes {

/// Whether the path names a glTF, GLB or OBJ file.
bool is_mesh_file(std::string_view path);

/// Adds the solids, triggers and markers of such a file. `metre` is the scale unless one is set.
void add_mesh_level(const levels::LevelSettings& settings, double metre, FileStore& files,
                    WorldDefinition& world);

}  // namespace feelbench::meshes
