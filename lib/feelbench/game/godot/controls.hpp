#pragma once

#include <map>
#include <string>
#include <vector>

#include "feelbench/game/game.hpp"
#include "feelbench/game/godot/project.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench::godot {

/// The inputs that a game can be given: its actions, and keys, buttons and axes by Godot's own
/// constants, such as KEY_SPACE.
class Controls {
 public:
  /// `actions` are the running game's. Keys count as used if one of `scripts` names them.
  Controls(const Project& project, const Json& actions,
           const std::vector<const GdScript*>& scripts);

  [[nodiscard]] const std::vector<GameInput>& inputs() const { return inputs_; }
  /// As controls.gd takes it.
  [[nodiscard]] Json describe(const GamePlay::Change& change) const;
  /// Each input's name, kind, action or code, and whether it is used, in the order of sending.
  [[nodiscard]] Json describe_all() const;

 private:
  void add(GameInput input, const char* kind, const Json& control);

  std::vector<GameInput> inputs_;
  std::map<std::string, std::pair<const char*, Json>> events_;
};

}  // namespace feelbench::godot
