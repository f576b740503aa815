#pragma once

#include <memory>
#include <vector>

#include "feelbench/game/godot/project.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench::godot {

/// What engines/godot/driver answers to a job.
struct DriverAnswer {
  Json result;
  std::vector<double> rows;
};

/// Has an engine process play `job` on the project with `edits` made. Fails, with the game's file
/// and line, on a script's error, a crash, or a frame that takes more than `patience` seconds.
DriverAnswer run_job(const std::shared_ptr<const Project>& project, Json job, FileEdits edits,
                     double patience);

}  // namespace feelbench::godot
