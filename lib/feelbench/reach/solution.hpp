#pragma once

#include <string>
#include <vector>

#include "feelbench/reach/subject.hpp"

namespace feelbench::reach {

/// A route that reaches the goal no later, with fewer changes of input.
std::vector<Stretch> tidy(const Subject& subject, std::vector<Stretch> route);

/// The route as entries of an actor's `input`.
Json timeline_of(const Subject& subject, const std::vector<Stretch>& route);

/// A whole scenario that plays the route and expects the goal on its last row. The files that it
/// names are given by their absolute paths.
Json solution_scenario(const Subject& subject, const std::vector<Stretch>& route);

/// Calls `edit` with each value in a scenario that names a file.
void for_each_path(Json& scenario, FunctionRef<void(Json&)> edit);

}  // namespace feelbench::reach
