#include "feelbench/world/levels/level.hpp"

#include "command.hpp"
#include "feelbench/base/plural.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/world/levels/level_facts.hpp"
#include "feelbench/world/meshes/mesh_facts.hpp"
#include "feelbench/world/meshes/mesh_level.hpp"
#include "level_options.hpp"
#include "output.hpp"

namespace feelbench::cli {
namespace {

std::string joined_pair(const Json& pair, std::string_view between) {
  return fmt::format("{}{}{}", brief(pair.items()[0].number()), between,
                     brief(pair.items()[1].number()));
}

/// "2 Door, 3 Mob".
std::string tally_text(const Json& tally) {
  std::vector<std::string> parts;
  for (const Json::Member& member : tally.members()) {
    parts.push_back(fmt::format("{} {}", member.value.dump(), member.key));
  }
  return join(parts, ", ");
}

std::vector<std::string> layer_row(const Json& layer, const Json& cell_size) {
  std::string holds;
  std::vector<std::string> notes;
  if (const Json* cells = layer.find("cells")) holds = counted(cells->integer(), "cell");
  if (const Json* objects = layer.find("objects")) {
    holds = counted(objects->integer(), "object");
    notes.push_back(tally_text(layer.at(layer.at("types").members().empty() ? "shapes" : "types")));
  }
  if (const Json* values = layer.find("values")) {
    for (const Json& value : values->items()) {
      const Json& name = value.at("name");
      notes.push_back(fmt::format("{} of {}{}", value.at("cells").dump(), value.at("value").dump(),
                                  name.is_null() ? "" : " (" + name.text() + ")"));
    }
  }
  if (layer.find("cells") != nullptr && layer.at("cell_size") != cell_size)
    notes.push_back(fmt::format("cells of {} px", joined_pair(layer.at("cell_size"), " x ")));
  if (layer.at("offset") != Json::list({0, 0}))
    notes.push_back("offset " + joined_pair(layer.at("offset"), ", "));
  if (!layer.at("visible").flag()) notes.emplace_back("hidden");
  std::erase(notes, "");
  return {"  " + layer.at("name").text(), layer.at("kind").text(), holds, join(notes, "; ")};
}

/// "Ground:ice (12 cells)".
std::string entry_text(const Json& entry) {
  const Json& label = entry.at("label");
  const bool is_cells = entry.at("cells").number() > 0;
  const std::int64_t count = entry.at(is_cells ? "cells" : "objects").integer();
  return fmt::format("{}{} ({})", entry.at("layer").text(),
                     label.is_null() ? "" : ":" + label.text(),
                     counted(count, is_cells ? "cell" : "object"));
}

std::string use_text(const std::string& use) { return use == "one_way" ? "one-way" : use; }

void add_role_rows(const Json& level, std::vector<std::vector<std::string>>& rows) {
  for (const Json::Member& use : level.at("taken").members()) {
    std::vector<std::string> entries;
    for (const Json& entry : use.value.items()) entries.push_back(entry_text(entry));
    if (entries.empty() && use.key == "trigger") continue;
    rows.push_back({fmt::format("  Taken for {}:", use_text(use.key)),
                    entries.empty() ? "nothing" : join(entries, ", ")});
  }
  for (const Json& entry : level.at("unused").items()) {
    const Json& taken_as = entry.at("taken_as");
    rows.push_back(
        {fmt::format("  Looks like {}:", use_text(entry.at("looks_like").text())),
         fmt::format("{}, but is {}", entry_text(entry),
                     taken_as.is_null() ? "not used" : "taken for " + use_text(taken_as.text()))});
  }
}

void print_level(const Json& level) {
  const Json& world = level.at("world");
  print(fmt::format("\n{}{}: {} px, cells of {} px{}\n", world.is_null() ? "" : world.text() + "/",
                    level.at("name").text(), joined_pair(level.at("size"), " x "),
                    joined_pair(level.at("cell_size"), " x "),
                    level.at("infinite").flag() ? ", infinite" : ""));
  std::vector<std::vector<std::string>> rows(level.at("layers").items().size() +
                                             level.at("other_layers").items().size());
  for (const char* key : {"layers", "other_layers"}) {
    for (const Json& layer : level.at(key).items()) {
      rows[static_cast<std::size_t>(layer.at("index").integer())] =
          layer_row(layer, level.at("cell_size"));
    }
  }
  print_table(rows);

  rows.clear();
  add_role_rows(level, rows);
  for (const Json& marker : level.at("markers").items()) {
    rows.push_back({fmt::format("  Marker {}:", marker.at("name").text()),
                    joined_pair(marker.at("position"), ", ")});
  }
  print("\n");
  print_table(rows);
  if (const Json* unclear = level.at("by_default").find("unclear")) {
    print(fmt::format("\n  {} {}.\n", paint("No world yet:", Colour::bad), unclear->text()));
    if (unclear->text().starts_with("it is not clear"))
      print(fmt::format("  {}\n", kLevelOptionsHint));
  }
}

std::string point_text(const Json& point) {
  std::vector<std::string> parts;
  for (const Json& part : point.items()) parts.push_back(brief(part.number()));
  return "(" + join(parts, ", ") + ")";
}

void print_meshes(const Json& facts) {
  const Json& bounds = facts.at("bounds");
  print(fmt::format("{}, solid from {} to {} m\n\n", facts.at("format").text(),
                    point_text(bounds.at("min")), point_text(bounds.at("max"))));
  std::vector<std::vector<std::string>> rows;
  for (const Json& node : facts.at("nodes").items()) {
    const std::string& name = node.at("name").text();
    const Json& use = node.at("taken_as");
    const char* shape = node.at("shape") == Json("convex") ? ", by its convex hull" : "";
    rows.push_back({"  " + (name.empty() ? "(no name)" : name),
                    node.at("triangles").dump() + " triangles",
                    use.is_null() ? "left out, as " + node.at("left_out_as").text()
                                  : use_text(use.text()) + shape});
  }
  for (const Json& marker : facts.at("markers").items())
    rows.push_back({"  " + marker.at("name").text(), "marker", point_text(marker.at("position"))});
  print_table(rows);
  for (const Json& doubt : facts.at("doubts").items()) print(fmt::format("\n  {}\n", doubt.text()));
}

void print_tiles(const Json& facts) {
  print(fmt::format("{}, {}, cells of {} px\n", facts.at("format").text(),
                    facts.at("orientation").text(), joined_pair(facts.at("tile_size"), " x ")));
  for (const Json& tileset : facts.at("tilesets").items()) {
    const Json& source = tileset.at("source");
    print(fmt::format("Tileset from {}: {}, {} with collision shapes\n",
                      tileset.at("firstgid").dump(), source.is_null() ? "embedded" : source.text(),
                      counted(tileset.at("tiles_with_collision").integer(), "tile")));
  }
  for (const Json& level : facts.at("levels").items()) print_level(level);
}

int show_level(const std::string& path, const LevelOptions& options, bool json) {
  FileStore files;
  levels::LevelSettings settings = levels::read_level_settings(options.as_setting(path));
  settings.file = {path, {}};
  const bool of_meshes = meshes::is_mesh_file(path);
  const Json facts =
      of_meshes ? meshes::mesh_facts(settings, files)
                : levels::level_facts(*levels::load_level_file(settings.file, files), settings);
  if (json) {
    print_json(facts);
  } else if (of_meshes) {
    print_meshes(facts);
  } else {
    print_tiles(facts);
  }
  return kSuccess;
}

}  // namespace

void add_level_command(CLI::App& program) {
  struct Arguments {
    std::string file;
    LevelOptions level;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = add_command(
      program, "level", "Show what is read from a level file, and what is solid.",
      "feelbench level scenarios/levels/cave.tmx",
      [arguments] { return show_level(arguments->file, arguments->level, arguments->json); });
  command
      .add_option("file", arguments->file,
                  "A Tiled map, an LDtk project, or a glTF, GLB or OBJ file.")
      ->required();
  arguments->level.add_to(command);
  add_json_flag(command, arguments->json);
}

}  // namespace feelbench::cli
