#pragma once

#include "feelbench/base/random.hpp"
#include "feelbench/script/scope.hpp"

namespace feelbench {

/// The script function `random`, drawing from one stream.
script::Function random_function(Block<Random> stream);

}  // namespace feelbench
