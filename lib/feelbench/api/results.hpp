#pragma once

#include "feelbench/api/feelbench.hpp"
#include "feelbench/measures/run.hpp"

namespace feelbench {

/// In the installed API's types, and with no hash yet.
Outcome outcome_of(const RunResult& result);

}  // namespace feelbench
