#pragma once

#include <string>

#include "feelbench/game/godot/jobs.hpp"

namespace feelbench::godot {

/// The scene has none, but others of the project do.
class NoPlayer : public Error {
 public:
  using Error::Error;
};

/// The path of the scene's one body that reads input, or else of the one node that input moves.
/// Fails with the choices if there is none, or more.
std::string find_player(const Jobs& jobs);

}  // namespace feelbench::godot
