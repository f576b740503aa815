#pragma once

#include "feelbench/reach/subject.hpp"

namespace feelbench::reach {

/// The route as entries of an actor's `input`.
Json timeline_of(const Subject& subject, const Route& route);

/// A whole scenario that plays the route and expects the goal on its last row. The files that it
/// names are given by their absolute paths.
Json solution_scenario(const Subject& subject, const Route& route);

/// Calls `edit` with each value in a scenario that names a file.
void for_each_path(Json& scenario, FunctionRef<void(Json&)> edit);

}  // namespace feelbench::reach
