#include "feelbench/world/grid_reader.hpp"

#include <map>
#include <utility>

#include "feelbench/world/movingai.hpp"

namespace feelbench {
namespace {

struct GridSettings {
  std::vector<SourceText> rows{};
  SourceText file{};
  std::map<char, double> terrain{{'.', 1}, {'#', Grid::kWall}};
  double cell_size = 1;
  Vec3 origin{};
  std::optional<double> wall_height{};
};

void declare_terrain(Setting terrain, std::map<char, double>& costs) {
  terrain.map([&](const SourceText& symbol, Setting& entry) {
    entry.check(symbol.text.size() == 1,
                "must be named by one ASCII character, as the rows use it");
    double cost = 1;
    entry.number(cost, between(Grid::kLeastCost, Grid::kMostCost));
    if (!symbol.text.empty()) costs[symbol.text.front()] = cost;
  });
}

void declare_grid_keys(Fields& fields, GridSettings& settings) {
  constexpr Range kLength = between(1e-6, 1e6, "length");
  fields
      .key("rows", "The cells, top row first: '.' is open, '#' is a wall, and others are terrain.")
      .texts(settings.rows);
  fields.key("file", "A Moving AI .map file, in place of rows.").file(settings.file);
  declare_terrain(
      fields.key("terrain",
                 "For other characters in rows, how many times longer they take to walk into."),
      settings.terrain);
  settings.cell_size = length_in(fields.self().context().unit, 1, 1);
  fields.key("cell_size", "The side of a cell.").number(settings.cell_size, kLength);
  fields.key("origin", "Where the grid's bottom-left corner lies.")
      .vector(settings.origin, between(-1e9, 1e9, "length"));
  fields.key("wall_height", "How tall walls are as solids in 3D; three cells by default.")
      .number(settings.wall_height, kLength);
}

Grid grid_of_rows(const GridSettings& settings) {
  const SourceText& top = settings.rows.front();
  Grid grid(std::ssize(top.text), std::ssize(settings.rows), top.place);
  for (int y = 0; y < grid.height(); ++y) {
    const SourceText& row = settings.rows[y];
    for (int x = 0; x < std::ssize(row.text); ++x) {
      const auto terrain = settings.terrain.find(row.text[x]);
      if (terrain == settings.terrain.end()) {
        const bool printable = row.text[x] >= ' ' && row.text[x] <= '~';
        fail(row.place,
             "cell ({}, {}) is {}: use '.', '#', or a character that the grid's terrain gives a "
             "cost",
             x, y, printable ? fmt::format("'{}'", row.text[x]) : "no printable ASCII character");
      }
      if (x < grid.width()) grid.set_cost({x, y}, terrain->second);
    }
    if (std::ssize(row.text) != grid.width()) {
      fail(row.place, "row {} has {} cells, but row 0 has {}", y, row.text.size(), grid.width());
    }
  }
  return grid;
}

void add_grid(const GridSettings& settings, FileStore& files, WorldDefinition& world) {
  const SourceText& file = settings.file;
  Grid grid = settings.rows.empty()
                  ? movingai::parse_map(files.text(file.text, file.place), file.text)
                  : grid_of_rows(settings);
  grid.placement = {world.dims, settings.origin, settings.cell_size, settings.cell_size};
  const auto add_solid = [&](const Grid::Rectangle& cells, double bottom, double top,
                             const char* tag) {
    Box box{grid.position(cells.first.x, cells.last.y + 1),
            grid.position(cells.last.x + 1, cells.first.y)};
    if (world.dims == 3) box = {box.min + Vec3{0, bottom}, box.max + Vec3{0, top}};
    world.solids.push_back({.outline = {box}, .tags = {tag}});
  };
  const double height = settings.wall_height.value_or(3 * settings.cell_size);
  for (const Grid::Rectangle& wall : grid.merged_walls()) add_solid(wall, 0, height, "wall");
  if (world.dims == 3)
    add_solid({{}, {grid.width() - 1, grid.height() - 1}}, -settings.cell_size, 0, "floor");
  if (!world.grid) world.grid = std::make_shared<const Grid>(std::move(grid));
}

}  // namespace

void declare_grid(Setting setting, FileStore& files, WorldDefinition& world) {
  GridSettings settings;
  setting.object([&](Fields& fields) { declare_grid_keys(fields, settings); });
  if (setting.json() == nullptr) return;
  setting.check(!settings.rows.empty() || !settings.file.text.empty(), "needs rows or a file");
  setting.check(settings.rows.empty() || settings.file.text.empty(),
                "give either rows or file, not both");
  setting.check(!settings.rows.empty() || settings.terrain == GridSettings{}.terrain,
                "terrain applies to rows, not to a file");
  add_grid(settings, files, world);
}

void add_map_file(const SourceText& file, double cell_size, Vec3 origin,
                  std::optional<double> wall_height, FileStore& files, WorldDefinition& world) {
  add_grid({.file = file, .cell_size = cell_size, .origin = origin, .wall_height = wall_height},
           files, world);
}

}  // namespace feelbench
