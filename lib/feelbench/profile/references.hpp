#pragma once

#include <string>
#include <vector>

#include "feelbench/profile/profile.hpp"

namespace feelbench {

/// The profiles of the presets that are most like this actor, each under a name that players know.
/// The first is the one that `verdicts` is best given.
std::vector<Profile> reference_profiles(const Profile& profile, int threads = 0);

/// A figure in body heights and sixtieths of a second, in which any two games can be compared.
double relative_figure(const Profile& profile, Figure figure);
std::string_view relative_unit(Figure figure);

/// How a profile feels beside another, as in "floatier than Celeste: ...". A sentence each.
std::vector<std::string> verdicts(const Profile& profile, const Profile& other,
                                  const std::string& other_name);

}  // namespace feelbench
