#pragma once

#include <string>

#include "feelbench/profile/profile.hpp"

namespace feelbench {

/// The jump arcs and the speed curve side by side, in plain characters for a terminal. With
/// `after`, those of both versions. Empty if the actor has neither.
std::string sketch(const Profile& profile, const Profile* after);

}  // namespace feelbench
