#pragma once

#include <string_view>
#include <vector>

namespace feelbench {

/// A machine from the `presets` folder, embedded by the build.
struct Preset {
  std::string_view name;
  std::string_view text;
};

/// In name order.
const std::vector<Preset>& presets();
/// A scenario for each preset, under its name, from `scenarios/presets`.
const std::vector<Preset>& preset_scenarios();

}  // namespace feelbench
