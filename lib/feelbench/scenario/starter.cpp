#include "feelbench/scenario/starter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "feelbench/base/text.hpp"
#include "feelbench/scenario/presets.hpp"
#include "feelbench/scenario/variants.hpp"
#include "feelbench/world/levels/level_world.hpp"
#include "feelbench/world/meshes/footing.hpp"
#include "feelbench/world/meshes/mesh_level.hpp"
#include "feelbench/world/start_position.hpp"

namespace feelbench {
namespace {

std::string_view preset_text(const std::vector<Preset>& table, std::string_view name) {
  std::vector<std::string> known;
  for (const Preset& preset : table) {
    if (preset.name == name) return preset.text;
    known.emplace_back(preset.name);
  }
  fail({}, "'{}' is not one of the presets {}{}", name, join(known, ", "), suggest(name, known));
}

/// Each of the preset's parameters on a line, under what it means. `chosen` overrides its values.
std::string commented_parameters(const Json& parameters, const Json& chosen) {
  std::vector<std::string> entries;
  for (const auto& [name, parameter, place] : parameters.members()) {
    const Json* unit = parameter.find("unit");
    const Json* value = chosen.find(name);
    entries.push_back(fmt::format("    // {} ({} to {}{})\n    \"{}\": {}",
                                  parameter.at("description").text(), parameter.at("min").dump(),
                                  parameter.at("max").dump(),
                                  unit != nullptr ? " " + unit->text() : "", name,
                                  (value != nullptr ? *value : parameter.at("value")).dump()));
  }
  return "{\n" + join(entries, ",\n") + "\n  }";
}

std::string indented_machine(std::string_view machine) {
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(trim(machine))) lines.emplace_back(line);
  return join(lines, "\n      ");
}

/// A preset that suits a level of tiles.
struct TilePreset {
  std::string_view name;
  double cell;  ///< The size in pixels of the cells that its numbers suit.
  Vec3 body;    ///< In pixels, among such cells.
  bool side_view;
};
constexpr std::array kTilePresets{
    TilePreset{"platformer", 16, {12, 24}, true}, TilePreset{"godot_template", 32, {24, 48}, true},
    TilePreset{"precision", 8, {8, 11}, true}, TilePreset{"top_down", 16, {12, 12}, false}};
/// In cells: more than any of them jumps.
constexpr double kJumpRoom = 4;

const TilePreset& tile_preset(std::string_view name) {
  preset_text(presets(), name);
  std::vector<std::string> known;
  for (const TilePreset& preset : kTilePresets) {
    if (preset.name == name) return preset;
    known.emplace_back(preset.name);
  }
  fail({}, "the preset '{}' is not made for levels of tiles; those that are: {}", name,
       join(known, ", "));
}

/// Scales the lengths and speeds among `parameters`, and returns them with their new bounds.
Json scale_parameters(Json& parameters, double scale) {
  Json scaled = Json::object();
  for (auto& [name, parameter, place] : parameters.members()) {
    const Json* unit = parameter.find("unit");
    if (scale == 1 || unit == nullptr || !unit->text().starts_with("px")) continue;
    for (const char* key : {"value", "min", "max"}) {
      parameter[key] = parameter.at(key).number() * scale;
      scaled[name][key] = parameter.at(key);
    }
  }
  return scaled;
}

/// The lines of an actor that give it a body and a mover for the level's scale.
std::string scaled_body(const Json& machine, Vec3 size, double scale) {
  const Json body =
      machine.at("body").find("box") != nullptr
          ? Json::object({{"box", Json::list({size.x, size.y})}})
          : Json::object({{"capsule", Json::object({{"radius", size.x / 2}, {"height", size.y}})}});
  std::string lines = fmt::format("      \"body\": {},\n", body.dump());
  Json mover = machine.at("mover");
  for (const char* key : {"floor_snap_length", "corner_correction"}) {
    if (Json* length = mover.find(key)) *length = std::ceil(length->number() * scale);
  }
  if (mover != machine.at("mover")) lines += fmt::format("      \"mover\": {},\n", mover.dump());
  return lines;
}

std::string position_line(const StartPosition& start, bool side_view) {
  const std::string marker = Json(start.marker).dump();
  if (start.is_at_marker) return marker + ",   // A marker in the level.";
  const std::string_view room = !side_view           ? "clear place"
                                : start.has_headroom ? "ground with headroom"
                                                     : "ground";
  return fmt::format("{},   // Its feet: the {} nearest to {}.",
                     Json::list({start.feet.x, start.feet.y}).dump(), room,
                     start.marker.empty() ? "the bottom left" : "the marker " + marker);
}

constexpr std::string_view kFirstJump = R"(        {"at": 0.25, "jump": true},
        {"at": 1.25, "jump": false},
)";

std::string first_moves(const StartPosition& start, bool side_view) {
  return fmt::format(R"({}        {{"at": 1.5, "move": [{}, 0]}},
        {{"at": 2, "move": [0, 0]}})",
                     side_view ? kFirstJump : "", start.heading);
}

std::string first_expectations(const Json& parameters, const StartPosition& start, bool side_view) {
  Json lines = Json::list({"hero.top_speed > 0"});
  if (side_view) lines.push("at(0.2, hero.grounded)");
  if (side_view && start.has_headroom && parameters.find("jump_height") != nullptr)
    lines.push("near(hero.jump_height, jump_height, 0.1)");
  return lines.dump();
}

/// The presets that run and jump in 3D and in metres.
constexpr auto kMeshPresets =
    std::to_array<std::string_view>({"platformer", "godot_template", "unreal_template", "rpg"});
/// In metres: a box around the largest of their bodies, and room for the highest of their jumps.
constexpr Vec3 kMeshBody{1, 2, 1};
constexpr double kMeshHeadroom = 4;

/// Headroom is not worth leaving a marker for, nor going up on the roof.
meshes::Footing mesh_start(const World& world, const Marker* marker, const std::string& path) {
  const Vec3 wanted = marker != nullptr ? marker->position : Vec3{};
  const auto start = meshes::find_footing(world, wanted, kMeshBody, 0);
  if (!start) {
    const Vec3 size = world.bounds().value().size();
    fail(Place::in(path),
         "this level of {:.3g} by {:.3g} by {:.3g} m has no ground with room for a body {} m wide "
         "and {} m tall; see `feelbench level`, and --scale, --z-up and --two-sided",
         size.x, size.y, size.z, kMeshBody.x, kMeshBody.y);
  }
  if (marker != nullptr) return *start;
  const auto roomy = meshes::find_footing(world, wanted, kMeshBody, kMeshHeadroom);
  return roomy && roomy->feet.y < start->feet.y + kMeshBody.y ? *roomy : *start;
}

std::string mesh_starter(const std::string& name, bool expand, const std::string& path,
                         const Json& level) {
  const std::string_view machine_text = preset_text(presets(), name);
  if (std::find(kMeshPresets.begin(), kMeshPresets.end(), name) == kMeshPresets.end()) {
    fail({}, "the preset '{}' is not made for levels of meshes; those that are: {}", name,
         join({kMeshPresets.begin(), kMeshPresets.end()}, ", "));
  }
  levels::LevelSettings settings = levels::read_level_settings(level);
  settings.file = {path, {}};
  FileStore files;
  WorldDefinition definition;
  meshes::add_mesh_level(settings, 1, files, definition);
  const World world(std::move(definition));
  const Marker* marker = start_marker(world.definition());
  const auto [feet, heading] = mesh_start(world, marker, path);

  Json machine = Json::parse(machine_text, name);
  apply_variants(machine, Json::object({{"dims", 3}, {"unit", "m"}}));
  const auto millimetres = [](double length) { return std::round(length * 1000) / 1000; };
  // Rounding must not put it in the ground, and a `unity` mover rests a skin above that.
  const Json position =
      Json::list({millimetres(feet.x), millimetres(feet.y + 0.1), millimetres(feet.z)});
  return fmt::format(
      R"({{
  "description": "A jump and a run.",
  "dims": 3,
  "clock": {{"hz": 60, "seconds": 2.5}},
  "params": {},
  // `feelbench level` shows what is taken for ground, and what is left out.
  "world": {{"level": {}}},
  "actors": {{
    "hero": {{
      "position": {},   // Its feet: just over the ground nearest to {}.
      "machine": {},
      // Each value holds until it is changed. In 3D, move is [x, z].
      "input": [
{}        {{"at": 1.5, "move": [{}, {}]}},
        {{"at": 2, "move": [0, 0]}}
      ]
    }}
  }},
  "expect": ["hero.top_speed > 0", "duration(hero.grounded) > 0"]
}}
)",
      commented_parameters(machine.at("params"), Json::object()),
      (level.members().size() == 1 ? level.at("file") : level).dump(), position.dump(),
      marker != nullptr ? "the marker " + Json(marker->name).dump() : "the origin",
      expand ? indented_machine(machine_text) : Json(name).dump(), kFirstJump, heading.x,
      heading.z);
}

}  // namespace

// The scenario's text is edited in place, which keeps its comments.
std::string starter_scenario(std::string_view preset, bool expand) {
  const std::string name(preset);
  const std::string_view machine_text = preset_text(presets(), name);
  std::string text(preset_text(preset_scenarios(), name));
  const Json scenario = Json::parse(text, name);
  Json machine = Json::parse(machine_text, name);
  apply_variants(machine, scenario);

  // From the back, so that the places of earlier values hold. `trace` only thins the golden file.
  const auto replace = [&](const Json& value, const std::string& with) {
    text.replace(value.begin, value.end - value.begin, with);
  };
  const std::uint32_t expect_end = scenario.at("expect").end;
  text.erase(expect_end, scenario.at("trace").end - expect_end);
  if (expand)
    replace(scenario.at("actors").at("hero").at("machine"), indented_machine(machine_text));
  replace(scenario.at("params"), commented_parameters(machine.at("params"), scenario.at("params")));
  return text;
}

std::string level_starter_scenario(std::string_view preset, bool expand, const std::string& path,
                                   const Json& level) {
  if (meshes::is_mesh_file(path))
    return mesh_starter(std::string(preset.empty() ? "platformer" : preset), expand, path, level);
  FileStore files;
  const std::shared_ptr<const levels::LevelFile> file = levels::load_level_file({path, {}}, files);
  const levels::LevelSettings settings = levels::read_level_settings(level);
  const levels::Level& room = levels::find_level(*file, settings.name);
  const std::string_view usual = room.isometric_ratio != 0 ? "top_down" : "platformer";
  const TilePreset& chosen = tile_preset(preset.empty() ? usual : preset);
  const std::string name(chosen.name);

  WorldDefinition world{.dims = 2};
  const Vec3 cells = levels::solid_cell_size(room, levels::add_level(*file, room, settings, world));
  const double cell = std::min(cells.x, cells.y);
  const double scale = cell / chosen.cell;
  const Vec3 body{std::ceil(chosen.body.x * scale), std::ceil(chosen.body.y * scale)};
  const Box pixels = levels::level_area(room);
  const Box area{{pixels.min.x, room.size.y - pixels.max.y},
                 {pixels.max.x, room.size.y - pixels.min.y}};
  const std::optional<StartPosition> start = find_start(
      world, {area, cell, body, chosen.side_view ? std::optional(kJumpRoom * cell) : std::nullopt});
  if (!start) {
    fail(Place::in(path),
         "the level '{}' has no {} for a body of {} by {} px; see `feelbench level`", room.name,
         chosen.side_view ? "ground with room" : "room", body.x, body.y);
  }

  const std::string_view machine_text = preset_text(presets(), name);
  Json machine = Json::parse(machine_text, name);
  apply_variants(machine, Json::object({{"dims", 2}, {"unit", "px"}}));
  const Json scaled = scale_parameters(machine["params"], scale);
  Json clock = Json::parse(preset_text(preset_scenarios(), name), name).at("clock");
  clock["seconds"] = 2.5;
  return fmt::format(
      R"({{
  "description": {},
  "dims": 2,
  "unit": "px",
  "clock": {},
  // Lengths and speeds are set for cells of {} px.
  "params": {},
  // `feelbench level` shows what is taken for ground, and what is left out.
  "world": {{"level": {}}},
  "actors": {{
    "hero": {{
      "position": {}
      "machine": {},
{}      // Each value holds until it is changed.
      "input": [
{}
      ]
    }}
  }},
  "expect": {}
}}
)",
      Json(fmt::format("{} in {}.", chosen.side_view ? "A jump and a run" : "A run", room.name))
          .dump(),
      clock.dump(), cell, commented_parameters(machine.at("params"), scaled),
      (level.members().size() == 1 ? level.at("file") : level).dump(),
      position_line(*start, chosen.side_view),
      expand ? indented_machine(machine_text) : Json(name).dump(),
      scaled_body(machine, body, scale), first_moves(*start, chosen.side_view),
      first_expectations(machine.at("params"), *start, chosen.side_view));
}

}  // namespace feelbench
