#pragma once

namespace feelbench {

struct Model;

/// Adds the system of cameras.
void add_cameras(Model& model);

}  // namespace feelbench
