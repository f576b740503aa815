// LDtk projects, and the level files that they may keep beside them.

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>
#include <tuple>

#include "feelbench/base/text.hpp"
#include "feelbench/world/levels/loader.hpp"

namespace feelbench::levels {
namespace {

Vec3 ldtk_point(const Json& list) {
  if (list.items().size() != 2) fail(list.place, "expected a list of 2 numbers");
  return {coordinate(list.items()[0]), coordinate(list.items()[1])};
}

/// The names of an IntGrid's values, and of the groups that they are in.
Tileset read_value_names(const Json& definition, Loader& loader) {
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
    labels.tags.push_back(groups[group->number()]);
    loader.reserve(std::ssize(labels.tags.back()), entry.place, "this value");
  }
  return names;
}

/// Custom data is free text. Games put JSON there, or words, or lines such as `slope: 0_1`.
void read_custom_data(const Json& data, Labels& labels) {
  std::string text(trim(data.text()));
  if (text.starts_with('{')) {
    try {
      set_json_property(labels, "", Json::parse(text, ""));
      return;
    } catch (const Error&) {
      std::erase_if(text, [](char letter) { return letter == '{' || letter == '}'; });
    }
  }
  std::erase(text, '"');
  std::replace_if(
      text.begin(), text.end(), [](char letter) { return letter == ',' || letter == ';'; }, '\n');
  for (const std::string_view line : split_lines(text)) {
    const std::size_t mark = line.find_first_of("=:");
    if (mark != std::string_view::npos) {
      labels.set(
          {std::string(trim(line.substr(0, mark))), std::string(trim(line.substr(mark + 1)))});
    } else if (!trim(line).empty()) {
      labels.tags.emplace_back(trim(line));
    }
  }
}

Tileset read_tile_labels(const Json& definition, Loader& loader) {
  Tileset tags;
  for (const Json& tag : list_or_empty(definition, "enumTags")) {
    const std::string& name = tag.at("enumValueId").text();
    for (const Json& id : list_or_empty(tag, "tileIds")) {
      loader.reserve(std::ssize(name), id.place, "this tag");
      tags.tiles[cell_value(id)].labels.tags.push_back(name);
    }
  }
  for (const Json& entry : list_or_empty(definition, "customData"))
    read_custom_data(entry.at("data"), tags.tiles[cell_value(entry.at("tileId"))].labels);
  return tags;
}

Object read_entity(const Json& source) {
  Object entity;
  entity.place = source.place;
  entity.labels.type = source.at("__identifier").text();
  for (const Json& tag : list_or_empty(source, "__tags")) entity.labels.tags.push_back(tag.text());
  for (const Json& field : list_or_empty(source, "fieldInstances")) {
    const std::string& key = field.at("__identifier").text();
    const Json& value = field.at("__value");
    // Points, tiles and references are objects, whose members are not the entity's.
    if (!value.is_object() && value != Json("")) set_json_property(entity.labels, key, value);
    if (value.is_text() && lower_case(key) == "name") entity.labels.name = value.text();
  }
  entity.position = ldtk_point(source.at("px"));
  entity.size = pair_of(source, "width", "height");
  if (const Json* pivot = find_given(source, "__pivot")) entity.pivot = ldtk_point(*pivot);
  return entity;
}

/// A tile's value is its id plus 1, since 0 is empty. Rules may nudge a tile off the grid, so it
/// goes to the cell that it covers most.
void read_ldtk_tiles(const Json* tiles, Layer& layer, Loader& loader) {
  loader.for_each_item(tiles, [&](const Json& tile) {
    const Vec3 at = ldtk_point(tile.at("px")) / layer.cell_size.x;
    const auto nearest = [](double cells) { return static_cast<int>(std::ceil(cells - 0.5)); };
    const Json* flip_bits = find_given(tile, "f");
    const std::uint32_t flips = flip_bits != nullptr ? cell_value(*flip_bits) : 0;
    const std::uint32_t value = (cell_value(tile.at("t")) % kValueBits + 1) |
                                ((flips & 1U) != 0 ? kFlipX : 0) | ((flips & 2U) != 0 ? kFlipY : 0);
    layer.placed.push_back({{nearest(at.x), nearest(at.y)}, value});
  });
  std::stable_sort(layer.placed.begin(), layer.placed.end(), [](const auto& a, const auto& b) {
    return std::tie(a.cell.y, a.cell.x) < std::tie(b.cell.y, b.cell.x);
  });
  layer.placed.shrink_to_fit();
  layer.drawn_tiles = layer.placed.size();
}

/// Each layer has its own. The project's default counts only if a layer of cells has it.
Vec3 main_cell_size(const std::vector<Layer>& layers, Vec3 default_size) {
  const Layer* best = nullptr;
  const auto rank = [&](const Layer& layer) {
    return std::tuple(layer.has_cells(), layer.cell_size == default_size,
                      layer.kind == Layer::Kind::int_grid);
  };
  for (const Layer& layer : layers) {
    if (best == nullptr || rank(layer) > rank(*best)) best = &layer;
  }
  return best != nullptr ? best->cell_size : default_size;
}

class LdtkReader {
 public:
  explicit LdtkReader(Loader& loader) : loader_(loader) {}

  LevelFile read(const Json& project) {
    file_.format = "ldtk";
    file_.version = text_or_empty(project, "jsonVersion");
    file_.world_layout = text_or_empty(project, "worldLayout");
    const Json* grid = find_given(project, "defaultGridSize");
    file_.default_grid = grid != nullptr ? whole_number(*grid, 1) : 16;
    if (const Json* definitions = project.find("defs")) {
      read_definitions(*definitions);
    } else {
      read_project_definitions(*project.place.file);
      read_level(project, "");
    }
    read_levels(project, "");
    for (const Json& world : list_or_empty(project, "worlds"))
      read_levels(world, world.at("identifier").text());
    if (!file_.levels.empty()) file_.tile_size = file_.levels.front().cell_size;
    return std::move(file_);
  }

 private:
  using TilesetsByUid = std::map<double, std::shared_ptr<const Tilesets>>;

  static std::shared_ptr<const Tilesets> one_tileset(std::uint32_t first_value, Tileset tileset) {
    return std::make_shared<const Tilesets>(
        Tilesets{{first_value, "", std::make_shared<const Tileset>(std::move(tileset))}});
  }

  static std::shared_ptr<const Tilesets> find_tilesets(const TilesetsByUid& by_uid,
                                                       const Json* uid) {
    const auto found = uid != nullptr ? by_uid.find(uid->number()) : by_uid.end();
    return found != by_uid.end() ? found->second : std::make_shared<const Tilesets>();
  }

  void read_definitions(const Json& definitions) {
    for (const Json& layer : list_or_empty(definitions, "layers")) {
      value_names_[layer.at("uid").number()] = one_tileset(0, read_value_names(layer, loader_));
    }
    for (const Json& tileset : list_or_empty(definitions, "tilesets")) {
      tile_tags_[tileset.at("uid").number()] = one_tileset(1, read_tile_labels(tileset, loader_));
    }
  }

  /// A level's own file holds no names of values. LDtk keeps it in a folder named as its project.
  void read_project_definitions(const std::string& level_path) {
    std::error_code unknown;
    const std::filesystem::path folder =
        std::filesystem::absolute(level_path, unknown).parent_path();
    const std::string project = resolve_path(
        level_path, fmt::format("../{}.ldtk", folder.lexically_normal().filename().string()));
    if (loader_.exists(project)) read_definitions(loader_.document({project, {}}).at("defs"));
  }

  void read_levels(const Json& parent, const std::string& world) {
    loader_.for_each_item(find_given(parent, "levels"),
                          [&](const Json& level) { read_level(level, world); });
  }

  void read_level(const Json& source, const std::string& world) {
    loader_.reserve(std::ssize(world), source.place, "this level");
    Level& level = file_.levels.emplace_back();
    level.name = source.at("identifier").text();
    level.world = world;
    level.position = pair_of(source, "worldX", "worldY");
    level.size.x = whole_number(source.at("pxWid"), 0);
    level.size.y = whole_number(source.at("pxHei"), 0);
    Json separate;
    if (find_given(source, "layerInstances") == nullptr) {
      const Json* path = find_given(source, "externalRelPath");
      if (path == nullptr) fail(source.place, "the level '{}' has no layerInstances", level.name);
      level.source = path->text();
      const SourceText named = named_file(*path);
      if (!level_files_.insert(named.text).second) {
        fail(named.place, "{} is the file of two levels", named.text);
      }
      separate = loader_.document(named);
    }
    for (const Json& layer :
         (level.source.empty() ? source : separate).at("layerInstances").items()) {
      level.layers.push_back(read_layer(layer));
    }
    const double grid = file_.default_grid;
    level.cell_size = main_cell_size(level.layers, {grid, grid});
  }

  Layer read_layer(const Json& source) {
    Layer layer;
    layer.labels.name = source.at("__identifier").text();
    layer.visible = flag_or(source, "visible", true);
    layer.offset = pair_of(source, "__pxTotalOffsetX", "__pxTotalOffsetY");
    layer.cell_size.x = layer.cell_size.y = whole_number(source.at("__gridSize"), 1);
    layer.size = {whole_number(source.at("__cWid"), 0), whole_number(source.at("__cHei"), 0)};
    layer.tilesets = find_tilesets(tile_tags_, find_given(source, "__tilesetDefUid"));
    const Json& type = source.at("__type");
    if (type.text() == "IntGrid") {
      layer.kind = Layer::Kind::int_grid;
      layer.tilesets = find_tilesets(value_names_, find_given(source, "layerDefUid"));
      const EncodedCells cells{source.at("intGridCsv"), layer.labels.name, layer.size};
      layer.blocks.push_back({{}, layer.size.x, decode_cells(cells, loader_)});
      loader_.for_each_item(find_given(source, "autoLayerTiles"),
                            [&](const Json&) { ++layer.drawn_tiles; });
    } else if (type.text() == "AutoLayer") {
      layer.kind = Layer::Kind::auto_tiles;
      read_ldtk_tiles(find_given(source, "autoLayerTiles"), layer, loader_);
    } else if (type.text() == "Tiles") {
      read_ldtk_tiles(find_given(source, "gridTiles"), layer, loader_);
    } else if (type.text() == "Entities") {
      layer.kind = Layer::Kind::objects;
      loader_.for_each_item(find_given(source, "entityInstances"), [&](const Json& entity) {
        loader_.reserve(sizeof(Object), entity.place, "this entity");
        layer.objects.push_back(read_entity(entity));
      });
    } else {
      fail(type.place, "the layer '{}' is of the unknown type '{}'", layer.labels.name,
           type.text());
    }
    return layer;
  }

  Loader& loader_;
  LevelFile file_;
  TilesetsByUid value_names_;
  TilesetsByUid tile_tags_;
  std::set<std::string> level_files_;
};

}  // namespace

LevelFile read_ldtk(const Json& project, Loader& loader) {
  return LdtkReader(loader).read(project);
}

}  // namespace feelbench::levels
