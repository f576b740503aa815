// LDtk projects, and the level files that they may keep beside them.

#include <algorithm>
#include <set>

#include "feelbench/base/text.hpp"
#include "feelbench/world/levels/reading.hpp"

namespace feelbench::levels {
namespace {

Vec3 ldtk_point(const Json& list) {
  if (list.items().size() != 2) fail(list.place, "expected a list of 2 numbers");
  return {coordinate(list.items()[0]), coordinate(list.items()[1])};
}

/// The names of an IntGrid's values, and of the groups that they are in.
Tileset read_value_names(const Json& definition, Reading& reading) {
  std::map<double, std::string> groups;
  for (const Json& group : list_or_empty(definition, "intGridValuesGroups")) {
    groups[group.at("uid").number()] = text_or_empty(group, "identifier");
  }
  Tileset names;
  for (const Json& entry : list_or_empty(definition, "intGridValues")) {
    Labels& labels = names.tiles[cell_value(entry.at("value"))].labels;
    labels.type = text_or_empty(entry, "identifier");
    const Json* group = find_given(entry, "groupUid");
    if (group == nullptr || groups[group->number()].empty()) continue;
    labels.flags.push_back(groups[group->number()]);
    reading.reserve(std::ssize(labels.flags.back()), entry.place, "this value");
  }
  return names;
}

Tileset read_tile_tags(const Json& definition, Reading& reading) {
  Tileset tags;
  for (const Json& tag : list_or_empty(definition, "enumTags")) {
    const std::string& name = tag.at("enumValueId").text();
    for (const Json& id : list_or_empty(tag, "tileIds")) {
      reading.reserve(std::ssize(name), id.place, "this tag");
      tags.tiles[cell_value(id)].labels.flags.push_back(name);
    }
  }
  return tags;
}

Object read_entity(const Json& source) {
  Object entity;
  entity.place = source.place;
  entity.labels.type = source.at("__identifier").text();
  for (const Json& tag : list_or_empty(source, "__tags")) entity.labels.flags.push_back(tag.text());
  for (const Json& field : list_or_empty(source, "fieldInstances")) {
    const std::string& key = field.at("__identifier").text();
    const Json& value = field.at("__value");
    if (value.is_flag() && value.flag()) entity.labels.flags.push_back(key);
    if (value.is_text() && lower_case(key) == "name") entity.labels.name = value.text();
  }
  entity.position = ldtk_point(source.at("px"));
  entity.size = pair_of(source, "width", "height");
  if (const Json* pivot = find_given(source, "__pivot")) entity.pivot = ldtk_point(*pivot);
  return entity;
}

/// A cell's value is its topmost tile's id plus 1, since 0 is empty.
void read_ldtk_tiles(const std::vector<Json>& tiles, Layer& layer) {
  std::map<std::pair<int, int>, std::uint32_t> by_row;
  for (const Json& tile : tiles) {
    const Vec3 at = ldtk_point(tile.at("px")) / layer.cell_size.x;
    const std::pair cell(static_cast<int>(std::floor(at.y)), static_cast<int>(std::floor(at.x)));
    by_row[cell] = cell_value(tile.at("t")) % kValueBits + 1;
  }
  for (const auto& [cell, value] : by_row)
    layer.blocks.push_back({{cell.second, cell.first}, 1, {value}});
  layer.drawn_tiles = tiles.size();
}

class LdtkReader {
 public:
  explicit LdtkReader(Reading& reading) : reading_(reading) {}

  LevelFile read(const Json& project) {
    file_.format = "ldtk";
    file_.version = text_or_empty(project, "jsonVersion");
    file_.world_layout = text_or_empty(project, "worldLayout");
    const Json* grid = find_given(project, "defaultGridSize");
    file_.tile_size.x = file_.tile_size.y = grid != nullptr ? whole_number(*grid, 1) : 16;
    if (const Json* definitions = project.find("defs")) {
      read_definitions(*definitions);
    } else {
      read_level(project, "");
    }
    for (const Json& level : list_or_empty(project, "levels")) read_level(level, "");
    for (const Json& world : list_or_empty(project, "worlds")) {
      for (const Json& level : list_or_empty(world, "levels")) {
        read_level(level, world.at("identifier").text());
      }
    }
    return std::move(file_);
  }

 private:
  using Palettes = std::map<double, std::shared_ptr<const Palette>>;

  static std::shared_ptr<const Palette> palette_from(std::uint32_t first_value, Tileset tileset) {
    return std::make_shared<const Palette>(
        Palette{{first_value, "", std::make_shared<const Tileset>(std::move(tileset))}});
  }

  static std::shared_ptr<const Palette> find_palette(const Palettes& palettes, const Json* uid) {
    const auto found = uid != nullptr ? palettes.find(uid->number()) : palettes.end();
    return found != palettes.end() ? found->second : std::make_shared<const Palette>();
  }

  void read_definitions(const Json& definitions) {
    for (const Json& layer : list_or_empty(definitions, "layers")) {
      value_names_[layer.at("uid").number()] = palette_from(0, read_value_names(layer, reading_));
    }
    for (const Json& tileset : list_or_empty(definitions, "tilesets")) {
      tile_tags_[tileset.at("uid").number()] = palette_from(1, read_tile_tags(tileset, reading_));
    }
  }

  void read_level(const Json& source, const std::string& world) {
    reading_.reserve(std::ssize(world), source.place, "this level");
    Level& level = file_.levels.emplace_back();
    level.name = source.at("identifier").text();
    level.world = world;
    level.position = pair_of(source, "worldX", "worldY");
    level.size.x = whole_number(source.at("pxWid"), 0);
    level.size.y = whole_number(source.at("pxHei"), 0);
    level.cell_size = file_.tile_size;
    Json separate;
    if (find_given(source, "layerInstances") == nullptr) {
      const Json* path = find_given(source, "externalRelPath");
      if (path == nullptr) fail(source.place, "the level '{}' has no layerInstances", level.name);
      level.source = path->text();
      const SourceText named = named_file(*path);
      if (!level_files_.insert(named.text).second) {
        fail(named.place, "{} is the file of two levels", named.text);
      }
      separate = reading_.document(named);
    }
    for (const Json& layer :
         (level.source.empty() ? source : separate).at("layerInstances").items()) {
      level.layers.push_back(read_layer(layer));
    }
  }

  Layer read_layer(const Json& source) {
    Layer layer;
    layer.labels.name = source.at("__identifier").text();
    layer.visible = flag_or(source, "visible", true);
    layer.offset = pair_of(source, "__pxTotalOffsetX", "__pxTotalOffsetY");
    layer.cell_size.x = layer.cell_size.y = whole_number(source.at("__gridSize"), 1);
    layer.size = {whole_number(source.at("__cWid"), 0), whole_number(source.at("__cHei"), 0)};
    layer.palette = find_palette(tile_tags_, find_given(source, "__tilesetDefUid"));
    const Json& type = source.at("__type");
    if (type.text() == "IntGrid") {
      layer.kind = Layer::Kind::int_grid;
      layer.palette = find_palette(value_names_, find_given(source, "layerDefUid"));
      const EncodedCells cells{source.at("intGridCsv"), layer.labels.name, layer.size};
      layer.blocks.push_back({{}, layer.size.x, decode_cells(cells, reading_)});
      layer.drawn_tiles = list_or_empty(source, "autoLayerTiles").size();
    } else if (type.text() == "AutoLayer") {
      layer.kind = Layer::Kind::auto_tiles;
      read_ldtk_tiles(list_or_empty(source, "autoLayerTiles"), layer);
    } else if (type.text() == "Tiles") {
      read_ldtk_tiles(list_or_empty(source, "gridTiles"), layer);
    } else if (type.text() == "Entities") {
      layer.kind = Layer::Kind::objects;
      for (const Json& entity : list_or_empty(source, "entityInstances")) {
        layer.objects.push_back(read_entity(entity));
      }
    } else {
      fail(type.place, "the layer '{}' is of the unknown type '{}'", layer.labels.name,
           type.text());
    }
    return layer;
  }

  Reading& reading_;
  LevelFile file_;
  Palettes value_names_;
  Palettes tile_tags_;
  std::set<std::string> level_files_;
};

}  // namespace

LevelFile read_ldtk(const Json& project, Reading& reading) {
  return LdtkReader(reading).read(project);
}

}  // namespace feelbench::levels
