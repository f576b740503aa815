#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "feelbench/profile/subject.hpp"

namespace feelbench {

/// How an actor feels to play, from standard trials in an arena. docs/profile.md defines them.
struct Profile {
  [[nodiscard]] double operator[](Figure figure) const {
    return figures.at(static_cast<std::size_t>(figure));
  }
  /// What `profile --json` prints.
  [[nodiscard]] Json to_json() const;

  std::string name;  ///< Of the scenario.
  std::string actor;
  /// In a real game, the player's path and the scene that it is in.
  std::string node;
  std::string scene;
  std::vector<std::string> inert;  ///< As in `GameInfo`.
  std::string unit;
  int dims = 2;
  double hz = 60;
  double body_height = kNull;
  profiling::Controls controls;
  std::vector<std::string> other_inputs;
  /// Null where the actor cannot do it, or it was not asked for.
  std::array<double, kFigures.size()> figures{};
  std::vector<std::string> notes;
  /// "speed", "jump", "short_hop" and "running_jump", in a whole profile.
  std::map<std::string, profiling::Curve> curves;
  /// For the coyote time and the jump buffer, the trial whose press only just counts.
  std::map<Figure, profiling::Trial> last_chances;
  int trials = 0;
};

struct ProfileOptions {
  std::string actor{};            ///< By default, the one that a player plays.
  std::vector<Figure> figures{};  ///< By default all of them, with the curves.
  int threads = 0;
  /// Made with other parameter values. The controls are found anew if they fail.
  const profiling::Findings* findings = nullptr;
  /// Called before each trial, on any thread. It may throw to stop them.
  std::function<void()> on_trial{};
};

Profile take_profile(const Spec& spec, const ProfileOptions& options = {});

profiling::Findings find_how_to_play(const Spec& spec, const std::string& actor, int threads = 0);

/// The actor of that name or, for no name, the one that a player plays. Fails if that is not plain.
std::string choose_player(const Spec& spec, const std::string& name = {});

}  // namespace feelbench
