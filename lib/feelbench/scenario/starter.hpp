#pragma once

#include <string>
#include <string_view>

namespace feelbench {

/// A commented scenario that runs a preset, with each of its parameters written out. With `expand`
/// the preset's machine is written in too. Fails, with the nearest name, if there is no such
/// preset.
std::string starter_scenario(std::string_view preset, bool expand);

}  // namespace feelbench
