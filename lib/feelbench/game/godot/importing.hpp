#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "feelbench/game/mirror.hpp"

namespace feelbench::godot {

/// Whether Godot loads a file of this kind only once its editor has imported it.
bool is_importable(std::string_view file);

/// Under the mirror's lock, sees to it that `assets` are imported there. It takes what the user's
/// own editor has made, and starts the editor, which takes many seconds, only if that falls short.
void import_assets(const Mirror& mirror, const std::vector<std::string>& assets,
                   const std::string& engine, int engine_minor);

}  // namespace feelbench::godot
