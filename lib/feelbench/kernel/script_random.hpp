#pragma once

#include "feelbench/base/random.hpp"
#include "feelbench/script/scope.hpp"

namespace feelbench {

/// The script function `random`, drawing from one stream.
void define_random(script::Scope& scope, Block<Random> stream);

}  // namespace feelbench
