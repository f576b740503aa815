#pragma once

#include <optional>
#include <string>
#include <vector>

#include "feelbench/profile/profile.hpp"

namespace feelbench {

/// A profile beside those of the presets or, if there is one, beside that of a later version.
struct ProfileReport {
  static ProfileReport of(const Spec& spec, const Spec* after, const ProfileOptions& options);

  /// What `profile --json` prints, and pictures are drawn from.
  [[nodiscard]] Json to_json() const;
  [[nodiscard]] std::string to_text() const;

  Profile profile;
  std::optional<Profile> after{};
  std::vector<Profile> references{};
};

}  // namespace feelbench
