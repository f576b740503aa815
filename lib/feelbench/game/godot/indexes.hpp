#pragma once

// Godot's editor keeps lists in .godot that a running game needs. Writing them here spares starting
// it, which takes many seconds, after each change to a script or a scene.

#include <map>
#include <string>

#include "feelbench/game/godot/project.hpp"

namespace feelbench::godot {

/// Each file by its "uid://" path.
std::map<std::string, std::string> find_uids(const Project& project);

/// The lists of global classes, with the driver's, of unique ids and of extensions.
ProjectTexts editor_indexes(const Project& project,
                            const std::map<std::string, std::string>& files_by_uid);

}  // namespace feelbench::godot
