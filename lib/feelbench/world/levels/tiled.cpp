// Tiled maps, with their tilesets and templates.

#include <algorithm>
#include <filesystem>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/world/levels/reading.hpp"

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
  if (properties == nullptr || !properties->is_list()) return;
  for (const Json& property : properties->items()) {
    const Json* value = property.find("value");
    if (value == nullptr || !value->is_flag()) continue;
    const std::string& name = property.at("name").text();
    if (value->flag()) {
      labels.flags.push_back(name);
    } else {
      std::erase(labels.flags, name);
    }
  }
}

std::int64_t bytes_in(const Labels& labels) {
  std::size_t bytes = labels.name.size() + labels.type.size();
  for (const std::string& flag : labels.flags) bytes += sizeof(std::string) + flag.size();
  return static_cast<std::int64_t>(bytes);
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
    for (const Json& point : points->items()) object.points.push_back(pair_of(point, "x", "y"));
  }
}

Vec3 pivot_of(std::string_view alignment) {
  if (alignment.empty() || alignment == "unspecified") return {0, 1};
  return {alignment.ends_with("left")    ? 0
          : alignment.ends_with("right") ? 1
                                         : 0.5,
          alignment.starts_with("top")      ? 0
          : alignment.starts_with("bottom") ? 1
                                            : 0.5};
}

class TiledReader {
 public:
  explicit TiledReader(Reading& reading) : reading_(reading) {}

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
    for (const Json& use : list_or_empty(map, "tilesets")) file.tilesets.push_back(read_use(use));
    std::stable_sort(file.tilesets.begin(), file.tilesets.end(),
                     [](const auto& a, const auto& b) { return a.first_value < b.first_value; });

    level_.name = std::filesystem::path(*map.place.file).stem().string();
    level_.infinite = flag_or(map, "infinite", false);
    level_.cell_size = file.tile_size;
    if (file.orientation == "isometric") {
      level_.isometric_ratio = file.tile_size.x / file.tile_size.y;
      level_.cell_size.x = file.tile_size.y;
    }
    Layer top;
    top.size = {whole_number(map.at("width"), 0), whole_number(map.at("height"), 0)};
    top.cell_size = level_.cell_size;
    top.palette = std::make_shared<const Palette>(file.tilesets);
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
    T made = make(reading_.document(file));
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
    tileset->alignment = text_or_empty(source, "objectalignment");
    tileset->fits_cell = text_or_empty(source, "tilerendersize") == "grid";
    tileset->keeps_aspect = text_or_empty(source, "fillmode") == "preserve-aspect-fit";
    const Json* tiles = find_given(source, "tiles");
    if (tiles != nullptr && tiles->is_object()) {
      fail(tiles->place, "this tileset is from before Tiled 1.2; save it again with a newer Tiled");
    }
    for (const Json& entry : list_or_empty(source, "tiles")) {
      Tile& tile = tileset->tiles[cell_value(entry.at("id"))];
      read_tiled_labels(entry, tile.labels);
      // A tile may be part of a picture, a picture of its own, or a cell of the tileset's.
      tile.size = pair_of(entry, "width", "height");
      if (tile.size == Vec3{}) tile.size = pair_of(entry, "imagewidth", "imageheight");
      if (tile.size == Vec3{}) tile.size = tileset->plain.size;
      if (const Json* group = find_given(entry, "objectgroup"))
        tile.shapes = read_objects(*group, {});
    }
    return tileset;
  }

  Object read_template(const Json& source) {
    Palette palette;
    if (const Json* use = find_given(source, "tileset")) palette.push_back(read_use(*use));
    Object object = read_object(source.at("object"), palette);
    object.from_template = true;
    return object;
  }

  Object read_object(const Json& source, const Palette& palette) {
    Object object;
    if (const Json* path = find_given(source, "template")) {
      object = once(templates_, *path, [&](const Json& file) { return read_template(file); });
    }
    object.place = source.place;
    object.position = pair_of(source, "x", "y");
    for (const auto& [key, number] : {std::pair{"width", &object.size.x},
                                      {"height", &object.size.y},
                                      {"rotation", &object.rotation}}) {
      if (const Json* value = find_given(source, key)) *number = coordinate(*value);
    }
    read_tiled_shape(source, object);
    if (const Json* gid = find_given(source, "gid"); gid != nullptr && cell_value(*gid) != 0) {
      show_tile(object, cell_value(*gid), palette);
    }
    read_tiled_labels(source, object.labels);
    const std::size_t bytes = sizeof(Object) + object.points.size() * sizeof(Vec3);
    reading_.reserve(static_cast<std::int64_t>(bytes) + bytes_in(object.labels), source.place,
                     "this object");
    return object;
  }

  static void show_tile(Object& object, std::uint32_t gid, const Palette& palette) {
    const TilesetUse& use = tileset_of(palette, gid);
    object.shape = Shape::tile;
    object.tileset = use.tileset;
    object.tile = gid - use.first_value;
    object.pivot = pivot_of(use.tileset->alignment);
    const Tile& tile = use.tileset->tile(object.tile);
    if (object.size == Vec3{}) object.size = tile.size;
    if (object.labels.type.empty()) object.labels.type = tile.labels.type;
    if (object.labels.flags.empty()) object.labels.flags = tile.labels.flags;
  }

  std::vector<Object> read_objects(const Json& group, const Palette& palette) {
    std::vector<Object> objects;
    for (const Json& source : list_or_empty(group, "objects")) {
      objects.push_back(read_object(source, palette));
    }
    return objects;
  }

  void read_layers(const Json& parent, const Layer& group) {
    for (const Json& source : list_or_empty(parent, "layers")) {
      reading_.reserve(bytes_in(group.labels), source.place, "this layer");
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
        layer.objects = read_objects(source, *layer.palette);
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
      layer.blocks.push_back({first, size.x, decode_cells(cells, reading_)});
    };
    if (!level_.infinite && source.find("chunks") == nullptr) add_block(source, {});
    for (const Json& chunk : list_or_empty(source, "chunks")) {
      constexpr int kLeast = -1'000'000'000;
      add_block(chunk, {whole_number(chunk.at("x"), kLeast), whole_number(chunk.at("y"), kLeast)});
    }
  }

  Reading& reading_;
  Level level_;
  std::map<std::string, std::shared_ptr<const Tileset>> tilesets_;
  std::map<std::string, Object> templates_;
  std::vector<std::string> open_;
};

}  // namespace

LevelFile read_tiled(const Json& map, Reading& reading) { return TiledReader(reading).read(map); }

}  // namespace feelbench::levels
