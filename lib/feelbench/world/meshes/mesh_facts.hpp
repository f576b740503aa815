#pragma once

#include "feelbench/base/files.hpp"
#include "feelbench/settings/json.hpp"
#include "feelbench/world/levels/level_world.hpp"

namespace feelbench::meshes {

/// What `feelbench level` says of a glTF, GLB or OBJ file, in metres and in the world's axes.
Json mesh_facts(const levels::LevelSettings& settings, FileStore& files);

}  // namespace feelbench::meshes
