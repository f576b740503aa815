#pragma once

#include <functional>
#include <string>
#include <vector>

#include "feelbench/game/game.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench {

/// A scenario whose golden run keeps a side of a game's feel from changing unnoticed.
struct Guard {
  std::string name;
  Json document;  ///< It names the game's folder by its full path.
  /// The parameters whose change it shows, less those that an earlier one does.
  std::vector<std::string> feels{};
};

struct Guards {
  GameInfo game;
  std::vector<Guard> scenarios;
  std::vector<std::string> unfelt;  ///< Parameters whose change showed in none of them.
  std::vector<std::string> notes;
};

/// Guards for the game of a scenario. They play in an arena, so editing the level leaves them
/// alone. `on_run` is called before each run, on any thread.
Guards plan_guards(const Spec& spec, int threads, const std::function<void()>& on_run);

}  // namespace feelbench
