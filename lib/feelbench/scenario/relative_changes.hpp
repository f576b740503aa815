#pragma once

#include <vector>

#include "feelbench/scenario/spec.hpp"

namespace feelbench {

/// Turns NAME*=0.9, and likewise `/=`, `+=` and `-=`, into the values that they give, in order.
/// Such an override's name ends with the operator.
std::vector<Override> made_absolute(const Spec& spec, const std::vector<Override>& changes);

}  // namespace feelbench
