#pragma once

#include "feelbench/scenario/spec.hpp"

namespace feelbench {

/// The measures of each of a scenario's timing windows, by the window's name. If `asked` is not
/// null, it is one more entry of `windows`, named "window", and only that is given.
Json timing_windows(const Spec& spec, const Json& asked = {},
                    const std::vector<Observer*>& observers = {});

}  // namespace feelbench
