// The scenario's `world.level`.

#include "feelbench/base/text.hpp"
#include "feelbench/world/grid_reader.hpp"
#include "feelbench/world/levels/level_world.hpp"
#include "feelbench/world/meshes/mesh_level.hpp"

namespace feelbench::levels {
namespace {

void declare_selectors(Setting& setting, Selectors& selectors) {
  // A value may be written as a bare number.
  const auto one = [&](Setting& item) { item.expression(selectors.emplace_back().source); };
  setting.either(
      {{Json::Kind::number, one}, {Json::Kind::list, [&](Setting& all) { all.list(one); }}});
}

void declare_rule(Setting& setting, RoleRule rule, std::vector<RoleRule>& rules) {
  declare_selectors(setting, rule.selectors);
  if (setting.given()) rules.push_back(std::move(rule));
}

void declare_roles(Fields& fields, std::vector<RoleRule>& rules) {
  const auto declare = [&](std::string_view key, RuleKind kind, std::string_view meaning) {
    Setting setting = fields.key(key, meaning);
    declare_rule(setting, {kind}, rules);
  };
  declare("solid", RuleKind::solid,
          "The layers, values or objects that are solid, each as LAYER, LABEL, "
          "PROPERTY=VALUE or LAYER:LABEL. "
          "Without it, the level's own names and collision shapes decide.");
  declare("one_way", RuleKind::one_way, "Those that stop only what comes down on them from above.");
  declare("ignore", RuleKind::ignore, "Those to leave out.");
  const auto by_label = [&](Setting& setting) {
    declare_rule(setting, {RuleKind::trigger}, rules);
  };
  const auto by_name = [&](Setting& setting) {
    setting.map([&](const SourceText& name, Setting& entry) {
      declare_rule(entry, {RuleKind::trigger, {}, name.text}, rules);
    });
  };
  fields
      .key("triggers",
           "Those that are triggers, named by their labels or, in an object, by its keys.")
      .either({{Json::Kind::number, by_label},
               {Json::Kind::list, by_label},
               {Json::Kind::object, by_name}});
}

void declare_slopes(Fields& fields, std::vector<SlopeRule>& slopes) {
  fields
      .key("slopes",
           "Makes slopes of these values or objects. Each has the height of its left and right "
           "side, as shares of its own: [0, 1] rises to the right.")
      .map([&](const SourceText& selector, Setting& sides) {
        Vec3 heights;
        sides.vector(heights, between(0, 1), 2);
        slopes.push_back({{Selector{selector}}, {heights.x, heights.y}});
      });
}

void declare_level_grid(Fields& fields, LevelSettings& settings) {
  Setting walkable =
      fields.key("walkable", "If given, the grid is all wall except where these are.");
  if (walkable.given()) declare_selectors(walkable, settings.walkable.emplace());
  fields.key("costs", "The grid's terrain cost under each of these layers, values or objects.")
      .map([&](const SourceText& selector, Setting& cost) {
        settings.costs.push_back({{Selector{selector}}});
        cost.number(settings.costs.back().cost, between(Grid::kLeastCost, Grid::kMostCost));
      });
}

void declare_level_placement(Fields& fields, LevelSettings& settings) {
  constexpr Range kLength = between(1e-6, 1e6, "length");
  fields
      .key("scale",
           "The length of one of the level's pixels. By default it is 1 px, or a cell is 1 m. In "
           "glTF and OBJ, the length of one of the file's units, which is by default 1 m.")
      .number(settings.scale, kLength);
  fields.key("cell_size", "The width of one of the level's cells, in place of scale.")
      .number(settings.cell_size, kLength);
  fields.self().check(!settings.scale || !settings.cell_size,
                      "give either scale or cell_size, not both");
  fields
      .key("origin",
           "Where the level's bottom-left corner lies, or the origin of a glTF or OBJ file.")
      .vector(settings.origin, between(-1e9, 1e9, "length"));
  fields.key("wall_height", "In 3D, the height of solids and triggers. By default it is 3 cells.")
      .number(settings.wall_height, kLength);
}

void declare_mesh_options(Fields& fields, LevelSettings& settings) {
  fields.key("z_up", "In glTF and OBJ: the file was saved with z up, not y.").flag(settings.z_up);
  fields.key("two_sided", "In glTF and OBJ: the backs of triangles stop bodies and rays too.")
      .flag(settings.two_sided);
}

/// A key that the file's kind has no use for would otherwise be dropped in silence.
void refuse_keys(const Json& level, std::initializer_list<std::string_view> keys,
                 std::string_view kind) {
  for (const std::string_view key : keys) {
    if (const Json* value = level.is_object() ? level.find(key) : nullptr;
        value != nullptr && !value->is_null()) {
      fail(value->place, "'{}' is only for {}", key, kind);
    }
  }
}

void declare_level_settings(Setting& setting, LevelSettings& settings) {
  const auto in_full = [&](Fields& fields) {
    fields.required("file", "A Tiled map, an LDtk project, or a glTF, GLB or OBJ file.")
        .file(settings.file);
    fields
        .key("name", "Which of a project's levels, as LEVEL or WORLD/LEVEL. By default, the first.")
        .text(settings.name);
    declare_roles(fields, settings.rules);
    declare_slopes(fields, settings.slopes);
    fields
        .key("tiles",
             "What a tile collides with: its own shapes, its whole cell, or the cell only if it "
             "has no shapes.")
        .choice(settings.tiles, {"shapes_or_cell", "shapes", "cell"});
    declare_level_grid(fields, settings);
    declare_level_placement(fields, settings);
    declare_mesh_options(fields, settings);
  };
  setting.either({{Json::Kind::text, [&](Setting& path) { path.file(settings.file); }},
                  {Json::Kind::object, [&](Setting& object) { object.object(in_full); }}});
}

}  // namespace

const Level& find_level(const LevelFile& file, const SourceText& name) {
  std::vector<std::string> names;
  for (const Level& level : file.levels) {
    names.push_back(level.world.empty() ? level.name : level.world + "/" + level.name);
    if (name.text.empty() || name.text == level.name || name.text == names.back()) return level;
  }
  fail(name.place, "{} has no level '{}'; it has {}{}", file.path, name.text, join(names, ", "),
       suggest(name.text, names));
}

LevelSettings read_level_settings(const Json& level) {
  SettingsContext context{.dims = 2, .unit = LengthUnit::px};
  Setting setting(level, context, "level");
  LevelSettings settings{.unit = LengthUnit::px};
  declare_level_settings(setting, settings);
  return settings;
}

void declare_level(Setting setting, FileStore& files, WorldDefinition& world) {
  LevelSettings settings{.unit = setting.context().unit};
  declare_level_settings(setting, settings);
  if (setting.json() == nullptr) return;
  if (meshes::is_mesh_file(settings.file.text)) {
    refuse_keys(*setting.json(),
                {"name", "slopes", "tiles", "walkable", "costs", "cell_size", "wall_height"},
                "a level of tiles");
    meshes::add_mesh_level(settings, one_metre(settings.unit), files, world);
    return;
  }
  refuse_keys(*setting.json(), {"z_up", "two_sided"}, "a glTF, GLB or OBJ file");
  if (extension_of(settings.file.text) == ".map") {
    setting.check(settings.rules.empty() && settings.slopes.empty() && !settings.walkable &&
                      settings.costs.empty(),
                  "a Moving AI map has no layers or labels to select");
    const double usual = length_in(settings.unit, 1, 1);
    add_map_file(settings.file, settings.cell_size.value_or(settings.scale.value_or(usual)),
                 settings.origin, settings.wall_height, files, world);
    return;
  }
  const std::shared_ptr<const LevelFile> file = load_level_file(settings.file, files);
  add_level(*file, find_level(*file, settings.name), settings, world);
}

}  // namespace feelbench::levels
