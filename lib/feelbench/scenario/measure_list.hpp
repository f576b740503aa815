#pragma once

#include "feelbench/settings/json.hpp"

namespace feelbench {

/// Every built-in measure's `name`, `unit` and `meaning`, in a list for each kind of owner.
Json describe_measures();

}  // namespace feelbench
