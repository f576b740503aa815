#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/files.hpp"
#include "feelbench/world/definition.hpp"
#include "feelbench/world/levels/level_world.hpp"

namespace feelbench::meshes {

/// Whether the path names a glTF, GLB or OBJ file.
bool is_mesh_file(std::string_view path);

/// What became of a node that has triangles.
struct NodeUse {
  std::string name;
  std::size_t triangles = 0;
  levels::RuleKind kind = levels::RuleKind::ignore;
  bool convex = false;
  std::string_view left_out_as{};  ///< Why, if it is ignored.
};

/// Adds the solids, triggers and markers of such a file. `metre` is the scale unless one is set.
std::vector<NodeUse> add_mesh_level(const levels::LevelSettings& settings, double metre,
                                    FileStore& files, WorldDefinition& world);

}  // namespace feelbench::meshes
