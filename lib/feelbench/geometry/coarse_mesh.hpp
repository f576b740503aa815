#pragma once

#include "feelbench/geometry/forms.hpp"

namespace feelbench {

/// A likeness of a mesh for pictures, with about `share` of its triangles or fewer. A mesh of a few
/// triangles, such as a box, is left as it is.
Mesh coarse_mesh(const Mesh& mesh, double share);

}  // namespace feelbench
