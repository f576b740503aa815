#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "feelbench/base/files.hpp"
#include "feelbench/settings/json.hpp"
#include "feelbench/world/grid.hpp"
#include "feelbench/world/levels/labels.hpp"

/// Level files as their editors describe them: lengths are pixels, and y points down.
namespace feelbench::levels {

// Tiled keeps a tile's mirroring in the top bits of its number.
inline constexpr std::uint32_t kFlipX = 1U << 31U;
inline constexpr std::uint32_t kFlipY = 1U << 30U;
inline constexpr std::uint32_t kFlipDiagonal = 1U << 29U;
inline constexpr std::uint32_t kValueBits = (1U << 28U) - 1;

using Polygon = std::vector<Vec3>;
struct Tileset;

struct Object {
  enum class Shape : std::uint8_t {
    rectangle,
    ellipse,
    capsule,
    point,
    polygon,
    polyline,
    tile,
    text
  };

  /// Points, texts and boxes of no size have nothing to collide with.
  [[nodiscard]] bool has_extent() const;

  Labels labels;
  Shape shape = Shape::rectangle;
  Vec3 position;
  Vec3 size;
  Vec3 pivot;           ///< Where `position` lies in it, as shares of its size from the top left.
  double rotation = 0;  ///< Clockwise, about `position`.
  Polygon points;       ///< Relative to `position`.
  std::shared_ptr<const Tileset> tileset;
  std::uint32_t tile = 0;  ///< Its id in `tileset`, with the flip bits.
  bool from_template = false;
  Place place;
};

struct Tile {
  Labels labels;
  Vec3 size;                   ///< Of its picture.
  std::vector<Object> shapes;  ///< For collision, from the picture's top left.
};

/// What a layer's values stand for: a tileset, or the names of an IntGrid's values.
struct Tileset {
  [[nodiscard]] const Tile& tile(std::uint32_t id) const;

  Labels labels;  ///< Its class and properties, which its tiles fall back on.
  Tile plain;     ///< Any tile that is not in `tiles`.
  std::map<std::uint32_t, Tile> tiles;
  Vec3 offset;
  std::string alignment;  ///< Of tile objects, in Tiled's words.
  bool fits_cell = false;
  bool keeps_aspect = false;
};

struct TilesetUse {
  std::uint32_t first_value = 0;
  std::string source{};  ///< Empty if it is embedded.
  std::shared_ptr<const Tileset> tileset{};
};

/// In the order of their first values.
using Tilesets = std::vector<TilesetUse>;
/// The tileset that a value belongs to, or an empty one.
const TilesetUse& tileset_of(const Tilesets& tilesets, std::uint32_t value);

/// A rectangle of cells, row by row. 0 is empty.
struct CellBlock {
  Cell first;
  int width = 1;
  std::vector<std::uint32_t> values;
};

/// One of LDtk's tiles, of which a cell can hold several.
struct PlacedTile {
  Cell cell;
  std::uint32_t value = 0;
};

struct Layer {
  enum class Kind : std::uint8_t { tiles, int_grid, auto_tiles, objects, image };

  [[nodiscard]] bool has_cells() const { return kind != Kind::objects && kind != Kind::image; }
  /// Visits the cells that are not empty. Values keep their flip bits, and a cell is visited
  /// once for each tile stacked in it.
  void for_each_cell(FunctionRef<void(Cell, std::uint32_t)> visit) const;

  Labels labels;  ///< In groups, its name is "Group/Layer".
  Kind kind = Kind::tiles;
  bool visible = true;
  Vec3 offset;  ///< Its groups' included.
  Vec3 cell_size;
  Cell size;
  std::string encoding;
  std::vector<CellBlock> blocks;
  std::vector<PlacedTile> placed;  ///< Row by row, and from the bottom of each stack.
  std::shared_ptr<const Tilesets> tilesets;
  std::map<std::uint32_t, std::int64_t> counts;  ///< Of cells, by value.
  std::size_t drawn_tiles = 0;                   ///< In LDtk, where a cell can hold several.
  std::vector<Object> objects;
};

struct Level {
  std::string name;
  std::string world;
  std::string source;  ///< Its own file, if it has one.
  Vec3 position;       ///< In its world.
  Vec3 size;
  Vec3 cell_size;  ///< An isometric level is seen from above, where its cells are square.
  /// A diamond's width over its height, or 0 if the level is not isometric.
  double isometric_ratio = 0;
  bool infinite = false;
  std::vector<Layer> layers;
};

struct LevelFile {
  std::string path;
  std::string format;  ///< "tmx", "tiled-json" or "ldtk".
  std::string version;
  std::string orientation = "orthogonal";
  std::string world_layout;
  Vec3 tile_size;        ///< In LDtk, that of the first level's cells.
  int default_grid = 0;  ///< What LDtk gives a new layer.
  Tilesets tilesets;
  std::vector<Level> levels;
};

/// A Tiled map or an LDtk project with all that it refers to, bar images. Each store parses it
/// once.
std::shared_ptr<const LevelFile> load_level_file(const SourceText& path, FileStore& files);

}  // namespace feelbench::levels
