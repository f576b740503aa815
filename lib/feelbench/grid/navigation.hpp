#pragma once

namespace feelbench {

struct Model;

/// Adds the system of grid actors' cells, and `go_to`.
void add_navigation(Model& model);

}  // namespace feelbench
