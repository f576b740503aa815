#pragma once

#include <memory>
#include <vector>

#include "feelbench/game/unity/project.hpp"

namespace feelbench::unity {

struct HostAnswer {
  Json result;
  std::vector<double> rows;
};

/// Has a .NET process do a job, as engines/unity/host/program/Job.cs reads it. Fails with the
/// game's own file and line.
HostAnswer run_job(const std::shared_ptr<const Project>& project, const Json& job);

}  // namespace feelbench::unity
