#pragma once

namespace feelbench {

struct Model;

/// Adds the system of gathering, crafting and using things.
void add_interaction(Model& model);

}  // namespace feelbench
