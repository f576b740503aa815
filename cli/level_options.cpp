#include "level_options.hpp"

#include "feelbench/base/text.hpp"
#include "feelbench/world/meshes/mesh_level.hpp"

namespace feelbench::cli {
namespace {

/// From "SELECTOR=LEFT,RIGHT", where the selector may hold an equals sign of its own.
void add_slope(const std::string& text, Json& slopes) {
  const std::size_t equals = text.rfind('=');
  const std::vector<std::string_view> sides = split(std::string_view(text).substr(equals + 1), ',');
  const std::optional<double> left = parse_number(sides.front());
  const std::optional<double> right = parse_number(sides.back());
  if (equals == std::string::npos || sides.size() != 2 || !left || !right)
    fail({}, "--slope takes NAME=LEFT,RIGHT, as in ramp=0,1, but was given '{}'", text);
  slopes[text.substr(0, equals)] = Json::list({*left, *right});
}

}  // namespace

std::vector<CLI::Option*> LevelOptions::add_to(CLI::App& command) {
  const auto repeated = [&](const char* flag, std::vector<std::string>& values, const char* help) {
    return command.add_option(flag, values, help)->allow_extra_args(false);
  };
  return {command.add_option("--name", name, "Which of a project's levels."),
          repeated("--solid", solid, "A layer, label or node that is solid. Repeat it for each."),
          repeated("--one-way", one_way, "One that stops only what comes down on it."),
          repeated("--ignore", ignore, "One to leave out."),
          repeated("--slope", slopes, "A slope's shape: NAME=0,1 rises to the right."),
          command.add_option("--scale", scale, "In glTF and OBJ: the metres in one of its units."),
          command.add_flag("--z-up", z_up, "In glTF and OBJ: it was saved with z up."),
          command.add_flag("--two-sided", two_sided, "In glTF and OBJ: backs stop bodies too.")};
}

Json LevelOptions::as_setting(const std::string& file) const {
  if (!meshes::is_mesh_file(file) && (scale || z_up || two_sided))
    fail({}, "--scale, --z-up and --two-sided are only for a glTF, GLB or OBJ file");
  if (meshes::is_mesh_file(file) && !(name.empty() && slopes.empty()))
    fail({}, "--name and --slope are only for a level of tiles");
  Json level = Json::object({{"file", file}});
  if (scale) level["scale"] = *scale;
  if (z_up) level["z_up"] = true;
  if (two_sided) level["two_sided"] = true;
  if (!name.empty()) level["name"] = name;
  for (const std::string& selector : solid) level["solid"].push(selector);
  for (const std::string& selector : one_way) level["one_way"].push(selector);
  for (const std::string& selector : ignore) level["ignore"].push(selector);
  for (const std::string& slope : slopes) add_slope(slope, level["slopes"]);
  return level;
}

}  // namespace feelbench::cli
