#include "feelbench/world/levels/level.hpp"

#include <algorithm>

#include "feelbench/base/limits.hpp"
#include "feelbench/world/levels/loader.hpp"
#include "feelbench/world/meshes/mesh_level.hpp"

namespace feelbench::levels {
namespace {

void count_values(Layer& layer, const std::string& path) {
  layer.for_each_cell([&](Cell, std::uint32_t value) {
    ++layer.counts[value & kValueBits];
    if (std::ssize(layer.counts) > limits::kLevelShapes) {
      fail(Place::in(path), "the layer '{}' holds more than the limit of {} different values",
           layer.labels.name, limits::kLevelShapes);
    }
  });
}

LevelFile read_level_file(const SourceText& path, FileStore& files) {
  if (meshes::is_mesh_file(path.text)) {
    fail(Place::in(path.text), "this is a level of meshes, and has no tiles");
  }
  Loader loader(files);
  const Json document = loader.document(path);
  const bool is_ldtk =
      document.find("defs") != nullptr || document.find("layerInstances") != nullptr;
  if (!is_ldtk && document.find("layers") == nullptr) {
    fail(Place::in(path.text), "this is neither a Tiled map nor an LDtk project");
  }
  LevelFile file = is_ldtk ? read_ldtk(document, loader) : read_tiled(document, loader);
  file.path = path.text;
  if (file.levels.empty()) fail(Place::in(path.text), "this project has no levels");
  for (Level& level : file.levels) {
    for (Layer& layer : level.layers) count_values(layer, path.text);
  }
  return file;
}

}  // namespace

bool Object::has_extent() const {
  if (shape == Shape::polygon || shape == Shape::polyline) return points.size() > 1;
  return shape != Shape::point && shape != Shape::text && size.x != 0 && size.y != 0;
}

const Tile& Tileset::tile(std::uint32_t id) const {
  const auto found = tiles.find(id & kValueBits);
  return found != tiles.end() ? found->second : plain;
}

const TilesetUse& tileset_of(const Tilesets& tilesets, std::uint32_t value) {
  static const TilesetUse none{.tileset = std::make_shared<const Tileset>()};
  const auto after = std::partition_point(
      tilesets.begin(), tilesets.end(),
      [&](const TilesetUse& use) { return use.first_value <= (value & kValueBits); });
  return after == tilesets.begin() ? none : after[-1];
}

void Layer::for_each_cell(FunctionRef<void(Cell, std::uint32_t)> visit) const {
  for (const CellBlock& block : blocks) {
    int index = 0;
    for (const std::uint32_t value : block.values) {
      if ((value & kValueBits) != 0) {
        visit(block.first + Cell{index % block.width, index / block.width}, value);
      }
      ++index;
    }
  }
  for (const PlacedTile& tile : placed) visit(tile.cell, tile.value);
}

std::shared_ptr<const LevelFile> load_level_file(const SourceText& path, FileStore& files) {
  return files.cached<LevelFile>("level:" + path.text,
                                 [&] { return read_level_file(path, files); });
}

}  // namespace feelbench::levels
