#pragma once

#include <memory>
#include <string>

#include "feelbench/game/godot/driver.hpp"
#include "feelbench/scenario/game_settings.hpp"

namespace feelbench::godot {

/// Makes and runs the driver's jobs for one scene.
class Jobs {
 public:
  /// Fails if the scene is not there.
  Jobs(std::shared_ptr<const Project> project, const GameSettings& settings);

  [[nodiscard]] const Project& project() const { return *project_; }
  [[nodiscard]] const std::string& scene() const { return scene_; }
  [[nodiscard]] int physics_hz() const { return physics_hz_; }

  /// One that stands still for `frames`, and surveys the game. With no `node` it takes no rows.
  [[nodiscard]] Json survey(const std::string& node, std::int64_t frames) const;
  /// Fails if the game fails, or ends the run before its last frame.
  [[nodiscard]] DriverAnswer run(const Json& job, FileEdits edits = {}) const;

 private:
  [[noreturn]] void fail_as_lost(const Json& job, const Json& result) const;

  std::shared_ptr<const Project> project_;
  GameSettings settings_;
  std::string scene_;
  int physics_hz_;
};

/// The paths of a survey's bodies; if there are none, of its scripted nodes.
std::vector<std::string> likely_players(const Json& survey);

}  // namespace feelbench::godot
