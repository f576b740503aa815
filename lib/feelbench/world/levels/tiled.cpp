// Tiled maps, with their tilesets and templates.

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/world/levels/loader.hpp"

namespace feelbench::levels {
namespace {

using Shape = Object::Shape;

/// Lays what `source` says over what a template or a group gave.
void read_tiled_labels(const Json& source, Labels& labels, std::string_view type_key = "type") {
  if (const Json* name = find_given(source, "name")) labels.name = name->text();
  // Tiled 1.9 alone calls an object's type its class.
  for (const std::string_view key : {type_key, std::string_view("class")}) {
    if (std::string type = text_or_empty(source, key); !type.empty()) labels.type = std::move(type);
  }
  const Json* properties = source.find("properties");
  if (properties == nullptr) return;
  // Before Tiled 1.2 they were one object.
  if (properties->is_object()) set_json_property(labels, "", *properties);
  if (!properties->is_list()) return;
  for (const Json& property : properties->items()) {
    if (const Json* value = property.find("value"))
      set_json_property(labels, property.at("name").text(), *value);
  }
}

/// An empty property marks its tile, unless other tiles fill it in: then it was left unset.
void drop_unset_properties(Tileset& tileset) {
  std::set<std::string> filled;
  for (const auto& [id, tile] : tileset.tiles) {
    for (const Property& property : tile.labels.properties) {
      if (!property.value.empty()) filled.insert(property.name);
    }
  }
  for (auto& [id, tile] : tileset.tiles) {
    std::erase_if(tile.labels.properties, [&](const Property& property) {
      return property.value.empty() && filled.contains(property.name);
    });
  }
}

/// Tiled writes null for a coordinate that is not a number, and that is no place at all.
Vec3 position_of(const Json& source) {
  const auto part = [&](std::string_view key) {
    const Json* value = source.find(key);
    return value != nullptr ? coordinate(*value) : 0;
  };
  return {part("x"), part("y")};
}

/// Before Tiled 1.2, a JSON tileset kept its tiles and their properties in two tables by id.
Json tiles_from_tables(const Json& tileset) {
  std::map<std::string, Json> by_id;
  for (const std::string_view table : {"tiles", "tileproperties"}) {
    const Json* entries = find_given(tileset, table);
    if (entries == nullptr) continue;
    for (const Json::Member& entry : entries->members()) {
      const std::optional<double> id = parse_number(entry.key);
      if (!id) fail(entry.place, "a tile's id should be a number, but is '{}'", entry.key);
      Json& tile = by_id[entry.key];
      (table == "tiles" ? tile : tile["properties"]) = entry.value;
      tile["id"] = *id;
      tile["id"].place = entry.place;
    }
  }
  Json tiles = Json::list();
  for (auto& entry : by_id) tiles.push(std::move(entry.second));
  return tiles;
}

void read_tiled_shape(const Json& source, Object& object) {
  for (const auto& [key, shape] : {std::pair{"ellipse", Shape::ellipse},
                                   {"capsule", Shape::capsule},
                                   {"point", Shape::point}}) {
    if (flag_or(source, key, false)) object.shape = shape;
  }
  if (find_given(source, "text") != nullptr) object.shape = Shape::text;
  for (const auto& [key, shape] :
       {std::pair{"polygon", Shape::polygon}, {"polyline", Shape::polyline}}) {
    const Json* points = find_given(source, key);
    if (points == nullptr) continue;
    object.shape = shape;
    object.points.clear();
    for (const Json& point : points->items()) object.points.push_back(position_of(point));
  }
}

Vec3 pivot_of(std::string_view alignment, bool isometric) {
  if (alignment.empty() || alignment == "unspecified") return {isometric ? 0.5 : 0, 1};
  return {alignment.ends_with("left")    ? 0
          : alignment.ends_with("right") ? 1
                                         : 0.5,
          alignment.starts_with("top")      ? 0
          : alignment.starts_with("bottom") ? 1
                                            : 0.5};
}

class TiledReader {
 public:
  explicit TiledReader(Loader& loader) : loader_(loader) {}

  LevelFile read(const Json& map) {
    LevelFile file;
    file.format = map.find("xml") != nullptr ? "tmx" : "tiled-json";
    if (const Json* version = find_given(map, "version")) {
      file.version = version->is_text() ? version->text() : version->dump();
    }
    if (const Json* orientation = find_given(map, "orientation")) {
      file.orientation = orientation->text();
    }
    file.tile_size.x = whole_number(map.at("tilewidth"), 1);
    file.tile_size.y = whole_number(map.at("tileheight"), 1);
    isometric_ = file.orientation == "isometric";
    for (const Json& use : list_or_empty(map, "tilesets")) file.tilesets.push_back(read_use(use));
    std::stable_sort(file.tilesets.begin(), file.tilesets.end(),
                     [](const auto& a, const auto& b) { return a.first_value < b.first_value; });

    level_.name = std::filesystem::path(*map.place.file).stem().string();
    level_.infinite = flag_or(map, "infinite", false);
    level_.cell_size = file.tile_size;
    if (isometric_) {
      level_.isometric_ratio = file.tile_size.x / file.tile_size.y;
      level_.cell_size.x = file.tile_size.y;
    }
    Layer top;
    top.size = {whole_number(map.at("width"), 0), whole_number(map.at("height"), 0)};
    top.cell_size = level_.cell_size;
    top.tilesets = std::make_shared<const Tilesets>(file.tilesets);
    level_.size = {top.size.x * top.cell_size.x, top.size.y * top.cell_size.y};
    read_layers(map, top);
    file.levels.push_back(std::move(level_));
    return file;
  }

 private:
  /// What `make` reads from a tileset's or template's file, which is opened once.
  template <class T, class Make>
  const T& once(std::map<std::string, T>& known, const Json& path, Make make) {
    const SourceText file = named_file(path);
    if (const auto found = known.find(file.text); found != known.end()) return found->second;
    if (std::find(open_.begin(), open_.end(), file.text) != open_.end()) {
      fail(file.place, "templates form a cycle: {} -> {}", join(open_, " -> "), file.text);
    }
    if (open_.size() >= limits::kNesting) {
      fail(file.place, "templates nest deeper than the limit of {}", limits::kNesting);
    }
    open_.push_back(file.text);
    T made = make(loader_.document(file));
    open_.pop_back();
    return known.emplace(file.text, std::move(made)).first->second;
  }

  TilesetUse read_use(const Json& source) {
    TilesetUse use{cell_value(source.at("firstgid")), text_or_empty(source, "source")};
    const auto read = [&](const Json& tileset) { return read_tileset(tileset); };
    use.tileset = use.source.empty() ? read(source) : once(tilesets_, source.at("source"), read);
    return use;
  }

  std::shared_ptr<const Tileset> read_tileset(const Json& source) {
    auto tileset = std::make_shared<Tileset>();
    tileset->plain.size = {coordinate(source.at("tilewidth")), coordinate(source.at("tileheight"))};
    if (const Json* offset = source.find("tileoffset"))
      tileset->offset = pair_of(*offset, "x", "y");
    read_tiled_labels(source, tileset->labels, "class");
    // Its name is that of a picture, and says nothing of collision.
    tileset->labels.name.clear();
    tileset->alignment = text_or_empty(source, "objectalignment");
    tileset->fits_cell = text_or_empty(source, "tilerendersize") == "grid";
    tileset->keeps_aspect = text_or_empty(source, "fillmode") == "preserve-aspect-fit";
    const Json* tiles = find_given(source, "tiles");
    const bool has_list = tiles != nullptr && !tiles->is_object();
    const Json tabled = has_list ? Json() : tiles_from_tables(source);
    for (const Json& entry : (has_list ? *tiles : tabled).items()) {
      Tile& tile = tileset->tiles[cell_value(entry.at("id"))];
      read_tiled_labels(entry, tile.labels);
      // A tile may be part of a picture, a picture of its own, or a cell of the tileset's.
      tile.size = pair_of(entry, "width", "height");
      if (tile.size == Vec3{}) tile.size = pair_of(entry, "imagewidth", "imageheight");
      if (tile.size == Vec3{}) tile.size = tileset->plain.size;
      const Json* group = find_given(entry, "objectgroup");
      if (group == nullptr) continue;
      Labels shared;
      read_tiled_labels(*group, shared, "class");
      tile.shapes = read_objects(*group, {});
      for (Object& shape : tile.shapes) inherit(shape, shared);
    }
    drop_unset_properties(*tileset);
    return tileset;
  }

  Object read_template(const Json& source) {
    Tilesets tilesets;
    if (const Json* use = find_given(source, "tileset")) tilesets.push_back(read_use(*use));
    Object object = read_object(source.at("object"), tilesets);
    object.from_template = true;
    return object;
  }

  Object read_object(const Json& source, const Tilesets& tilesets) {
    Object object;
    if (const Json* path = find_given(source, "template")) {
      object = once(templates_, *path, [&](const Json& file) { return read_template(file); });
    }
    object.place = source.place;
    object.position = position_of(source);
    for (const auto& [key, number] : {std::pair{"width", &object.size.x},
                                      {"height", &object.size.y},
                                      {"rotation", &object.rotation}}) {
      if (const Json* value = find_given(source, key)) *number = coordinate(*value);
    }
    read_tiled_shape(source, object);
    if (const Json* gid = find_given(source, "gid"); gid != nullptr && cell_value(*gid) != 0) {
      show_tile(object, cell_value(*gid), tilesets);
    }
    read_tiled_labels(source, object.labels);
    const std::size_t bytes = sizeof(Object) + object.points.size() * sizeof(Vec3);
    loader_.reserve(static_cast<std::int64_t>(bytes) + object.labels.bytes(), source.place,
                    "this object");
    return object;
  }

  void show_tile(Object& object, std::uint32_t gid, const Tilesets& tilesets) const {
    const TilesetUse& use = tileset_of(tilesets, gid);
    object.shape = Shape::tile;
    object.tileset = use.tileset;
    object.tile = gid - use.first_value;
    object.pivot = pivot_of(use.tileset->alignment, isometric_);
    if (object.size == Vec3{}) object.size = use.tileset->tile(object.tile).size;
  }

  void inherit(Object& object, const Labels& defaults) {
    loader_.reserve(defaults.bytes(), object.place, "this object");
    object.labels.inherit(defaults);
  }

  std::vector<Object> read_objects(const Json& group, const Tilesets& tilesets) {
    std::vector<Object> objects;
    loader_.for_each_item(find_given(group, "objects"), [&](const Json& source) {
      Object& object = objects.emplace_back(read_object(source, tilesets));
      // Only now, since an instance may show another tile than its template.
      if (object.tileset) inherit(object, object.tileset->tile(object.tile).labels);
    });
    return objects;
  }

  void read_layers(const Json& parent, const Layer& group) {
    for (const Json& source : list_or_empty(parent, "layers")) {
      loader_.reserve(group.labels.bytes(), source.place, "this layer");
      Layer layer = group;
      read_tiled_labels(source, layer.labels, "class");
      layer.labels.name = group.labels.name + text_or_empty(source, "name");
      layer.offset += pair_of(source, "offsetx", "offsety");
      layer.visible = group.visible && flag_or(source, "visible", true);
      const std::string& type = source.at("type").text();
      if (type == "group") {
        layer.labels.name += '/';
        read_layers(source, layer);
        continue;
      }
      if (type == "tilelayer") {
        read_cells(source, layer);
      } else if (type == "objectgroup") {
        layer.kind = Layer::Kind::objects;
        layer.objects = read_objects(source, *layer.tilesets);
      } else if (type == "imagelayer") {
        layer.kind = Layer::Kind::image;
      } else {
        fail(source.place, "the layer '{}' is of the unknown type '{}'", layer.labels.name, type);
      }
      level_.layers.push_back(std::move(layer));
    }
  }

  void read_cells(const Json& source, Layer& layer) {
    const std::string encoding = text_or_empty(source, "encoding");
    const std::string compression = text_or_empty(source, "compression");
    layer.encoding = encoding.empty() ? "array" : encoding;
    if (!compression.empty()) layer.encoding += "+" + compression;
    const auto add_block = [&](const Json& block, Cell first) {
      const Json* data = block.find("data");
      if (data == nullptr) fail(block.place, "the layer '{}' has no data", layer.labels.name);
      Cell size = layer.size;
      if (const Json* width = block.find("width")) size.x = whole_number(*width, 0);
      if (const Json* height = block.find("height")) size.y = whole_number(*height, 0);
      const EncodedCells cells{*data, layer.labels.name, size, compression, encoding == "base64"};
      layer.blocks.push_back({first, size.x, decode_cells(cells, loader_)});
    };
    if (!level_.infinite && source.find("chunks") == nullptr) add_block(source, {});
    loader_.for_each_item(find_given(source, "chunks"), [&](const Json& chunk) {
      constexpr int kLeast = -1'000'000'000;
      add_block(chunk, {whole_number(chunk.at("x"), kLeast), whole_number(chunk.at("y"), kLeast)});
    });
  }

  Loader& loader_;
  Level level_;
  bool isometric_ = false;
  std::map<std::string, std::shared_ptr<const Tileset>> tilesets_;
  std::map<std::string, Object> templates_;
  std::vector<std::string> open_;
};

}  // namespace

LevelFile read_tiled(const Json& map, Loader& loader) { return TiledReader(loader).read(map); }

}  // namespace feelbench::levels
