#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench::cli {

/// The keys of `world.level` that settle what is solid, as options.
struct LevelOptions {
  /// Returns the options that it adds.
  std::vector<CLI::Option*> add_to(CLI::App& command);
  /// As a scenario would have them, naming `file`.
  [[nodiscard]] Json as_setting(const std::string& file) const;

  std::string name;
  std::vector<std::string> solid;
  std::vector<std::string> one_way;
  std::vector<std::string> ignore;
  std::vector<std::string> slopes;
  std::optional<double> scale;
  bool z_up = false;
  bool two_sided = false;
};

/// Follows a message that asks for keys of `world.level`.
inline constexpr std::string_view kLevelOptionsHint =
    "Here, give them as --solid NAME, --one-way NAME, --ignore NAME or --slope NAME=LEFT,RIGHT.";

}  // namespace feelbench::cli
