#pragma once

namespace feelbench {

struct Model;

/// Adds the system of links and replicas.
void add_network(Model& model);

}  // namespace feelbench
