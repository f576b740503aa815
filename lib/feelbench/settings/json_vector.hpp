#pragma once

#include "feelbench/base/vec.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench {

/// The first `size` parts, as a list.
inline Json json_vector(Vec3 vector, int size) {
  Json parts = Json::list();
  for (int axis = 0; axis < size; ++axis) parts.push(vector[axis]);
  return parts;
}

}  // namespace feelbench
