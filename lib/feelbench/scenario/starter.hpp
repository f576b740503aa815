#pragma once

#include <string>
#include <string_view>

#include "feelbench/settings/json.hpp"

namespace feelbench {

/// A commented scenario that runs a preset, with each of its parameters written out. With `expand`
/// the preset's machine is written in too. Fails, with the nearest name, if there is no such
/// preset.
std::string starter_scenario(std::string_view preset, bool expand);

/// As `starter_scenario`, but in the level file at `path`: the body and the speeds suit any cells,
/// and the start is clear and on ground. `level` is the value of `world.level` to write. An empty
/// `preset` means the platformer, or in an isometric map `top_down`.
std::string level_starter_scenario(std::string_view preset, bool expand, const std::string& path,
                                   const Json& level);

}  // namespace feelbench
