#pragma once

namespace feelbench {

struct Model;

/// Adds the system of bodies' shapes, contact and trigger events, and queries of the world.
void add_physics(Model& model);

}  // namespace feelbench
