// A level as a grid, for the grid mover and for paths.

#include "feelbench/world/levels/level_grid.hpp"

#include <algorithm>

#include "feelbench/base/limits.hpp"
#include "feelbench/world/levels/polygons.hpp"

namespace feelbench::levels {
namespace {

/// Sets the cost of the cells whose centres the chosen elements of a level cover.
class GridPainter {
 public:
  GridPainter(const Level& level, const LevelGrid& target, Vec3 cell_size, const Place& place)
      : level_(level),
        grid_(*target.grid),
        corner_(target.area.min),
        cell_size_(cell_size),
        place_(place) {}

  void paint(double cost, FunctionRef<bool(const Element&)> chosen, bool over_walls) {
    const Shapes shapes = footprints_of(level_, chosen, place_);
    const auto set = [&](Cell cell) {
      if (over_walls || grid_.is_open(cell)) grid_.set_cost(cell, cost);
    };
    for (const Box& box : shapes.boxes) visit(box, [&](Cell cell, Vec3) { set(cell); });
    for (const Polygon& polygon : shapes.polygons) {
      visit(bounds_of(polygon), [&](Cell cell, Vec3 centre) {
        if (covers(polygon, centre)) set(cell);
      });
    }
  }

 private:
  template <class Visit>
  void visit(const Box& box, Visit visit_cell) {
    const auto first_from = [&](Vec3 edge) {
      const auto along = [&](int axis, int cells) {
        const double index = std::ceil((edge - corner_)[axis] / cell_size_[axis] - 0.5);
        return static_cast<int>(clamp(index, 0, cells));
      };
      return Cell{along(0, grid_.width()), along(1, grid_.height())};
    };
    const Cell first = first_from(box.min);
    const Cell end = first_from(box.max);
    visited_ += std::int64_t{end.x - first.x} * (end.y - first.y);
    if (visited_ > 4 * limits::kCells) {
      fail(place_, "the shapes of the level '{}' cover more than the limit of {} cells",
           level_.name, 4 * limits::kCells);
    }
    for (int y = first.y; y < end.y; ++y) {
      for (int x = first.x; x < end.x; ++x) {
        visit_cell(Cell{x, y}, corner_ + Vec3{(x + 0.5) * cell_size_.x, (y + 0.5) * cell_size_.y});
      }
    }
  }

  const Level& level_;
  Grid& grid_;
  Vec3 corner_;
  Vec3 cell_size_;
  const Place& place_;
  std::int64_t visited_ = 0;
};

}  // namespace

LevelGrid make_grid(const Level& level, const LevelSettings& settings, const Roles& roles,
                    Vec3 cell_size) {
  LevelGrid made{nullptr, level_area(level)};
  const double columns = std::ceil(made.area.size().x / cell_size.x);
  const double rows = std::ceil(made.area.size().y / cell_size.y);
  if (columns * rows < 1 || columns * rows > limits::kCells) return made;
  made.area.max = made.area.min + Vec3{columns * cell_size.x, rows * cell_size.y};
  made.grid =
      std::make_shared<Grid>(static_cast<std::int64_t>(columns), static_cast<std::int64_t>(rows));

  GridPainter painter(level, made, cell_size, settings.file.place);
  const auto paint_selected = [&](double cost, const Selectors& selectors, bool over_walls) {
    painter.paint(
        cost, [&](const Element& element) { return best_match(selectors, element) != Match::none; },
        over_walls);
  };
  if (settings.walkable) {
    for (int y = 0; y < made.grid->height(); ++y) {
      for (int x = 0; x < made.grid->width(); ++x) made.grid->set_wall({x, y});
    }
    paint_selected(1, *settings.walkable, true);
  }
  // Where terrains overlap, the dearest counts.
  std::vector<TerrainCost> costs = settings.costs;
  std::stable_sort(costs.begin(), costs.end(),
                   [](const auto& a, const auto& b) { return a.cost < b.cost; });
  for (const TerrainCost& terrain : costs) paint_selected(terrain.cost, terrain.selectors, false);
  const auto blocks = [&](const Element& element) {
    const Role& role = roles.of(element);
    const bool is_bare_tile = element.value != 0 && element.shape == nullptr && !role.slope;
    return role.collision == Collision::solid &&
           !(is_bare_tile && settings.tiles == TileShapes::shapes);
  };
  painter.paint(Grid::kWall, blocks, true);
  return made;
}

}  // namespace feelbench::levels
