#pragma once

#include <memory>

#include "feelbench/scenario/profile_seam.hpp"

namespace feelbench {

std::unique_ptr<Profiler> make_profiler();

}  // namespace feelbench
