#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "feelbench/game/godot/gdscript.hpp"

namespace feelbench::godot {

/// Puts `text` in the place of some bytes of a file.
struct TextEdit {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;
};

/// An edit that starts inside an earlier one is dropped.
std::string edited(std::string_view text, std::vector<TextEdit> edits);

/// Has a script call the driver's hooks.gd for the time, for seeds and for the mouse's mode, and
/// tell it of each line that could end a run. Every line keeps its number. If the project
/// `defines_randomize`, a call of that name is left alone unless it is the global function.
std::vector<TextEdit> hook_edits(const GdScript& script, bool defines_randomize);

/// Whether it may leave something in the engine that the driver cannot take away, such as a thread.
bool outlasts_its_run(const GdScript& script);

}  // namespace feelbench::godot
