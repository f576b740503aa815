#include "feelbench/world/levels/level.hpp"

#include "command.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/world/levels/level_facts.hpp"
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

std::vector<std::string> layer_row(const Json& layer) {
  std::string holds;
  std::vector<std::string> notes;
  if (const Json* cells = layer.find("cells")) holds = cells->dump() + " cells";
  if (const Json* objects = layer.find("objects")) {
    holds = objects->dump() + " objects";
    notes.push_back(tally_text(layer.at(layer.at("types").members().empty() ? "shapes" : "types")));
  }
  if (const Json* values = layer.find("values")) {
    for (const Json& value : values->items()) {
      const Json& name = value.at("name");
      notes.push_back(fmt::format("{} of {}{}", value.at("cells").dump(), value.at("value").dump(),
                                  name.is_null() ? "" : " (" + name.text() + ")"));
    }
  }
  if (layer.at("offset") != Json::list({0, 0}))
    notes.push_back("offset " + joined_pair(layer.at("offset"), ", "));
  if (!layer.at("visible").flag()) notes.emplace_back("hidden");
  std::erase(notes, "");
  return {"  " + layer.at("name").text(), layer.at("kind").text(), holds, join(notes, "; ")};
}

void print_level(const Json& level) {
  const Json& world = level.at("world");
  print(fmt::format("\n{}{}: {} px{}\n", world.is_null() ? "" : world.text() + "/",
                    level.at("name").text(), joined_pair(level.at("size"), " x "),
                    level.at("infinite").flag() ? ", infinite" : ""));
  std::vector<std::vector<std::string>> rows(level.at("layers").items().size() +
                                             level.at("other_layers").items().size());
  for (const char* key : {"layers", "other_layers"}) {
    for (const Json& layer : level.at(key).items()) {
      rows[static_cast<std::size_t>(layer.at("index").integer())] = layer_row(layer);
    }
  }
  print_table(rows);

  rows.clear();
  const Json& by_default = level.at("by_default");
  if (const Json* unclear = by_default.find("unclear"))
    rows.push_back({"  By default:", unclear->text()});
  for (const char* role : {"solid", "one_way", "triggers"}) {
    const std::string tally = tally_text(by_default.at(role));
    if (!tally.empty()) rows.push_back({fmt::format("  By default, {}:", role), tally});
  }
  for (const Json& marker : level.at("markers").items()) {
    rows.push_back({fmt::format("  Marker {}:", marker.at("name").text()),
                    joined_pair(marker.at("position"), ", ")});
  }
  if (!rows.empty()) print("\n");
  print_table(rows);
}

int show_level(const std::string& path, bool json) {
  FileStore files;
  const Json facts = levels::level_facts(*levels::load_level_file({path, {}}, files));
  if (json) {
    print_json(facts);
    return kSuccess;
  }
  print(fmt::format("{}, {}, cells of {} px\n", facts.at("format").text(),
                    facts.at("orientation").text(), joined_pair(facts.at("tile_size"), " x ")));
  for (const Json& tileset : facts.at("tilesets").items()) {
    const Json& source = tileset.at("source");
    print(fmt::format("Tileset from {}: {}, {} tiles with collision shapes\n",
                      tileset.at("firstgid").dump(), source.is_null() ? "embedded" : source.text(),
                      tileset.at("tiles_with_collision").dump()));
  }
  for (const Json& level : facts.at("levels").items()) print_level(level);
  return kSuccess;
}

}  // namespace

void add_level_command(CLI::App& program) {
  struct Arguments {
    std::string file;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command =
      add_command(program, "level", "Show the layers, markers and solids of a Tiled or LDtk file.",
                  "feelbench level scenarios/levels/cave.tmx",
                  [arguments] { return show_level(arguments->file, arguments->json); });
  command.add_option("file", arguments->file, "A Tiled map or an LDtk project.")->required();
  add_json_flag(command, arguments->json);
}

}  // namespace feelbench::cli
