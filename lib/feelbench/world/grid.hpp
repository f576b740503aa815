#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "feelbench/base/error.hpp"
#include "feelbench/base/maths.hpp"

namespace feelbench {

/// A column and a row, or a step between cells. Row 0 is on top, as in map files.
struct Cell {
  int x = 0;
  int y = 0;

  constexpr bool operator==(const Cell&) const = default;
};

constexpr Cell operator+(Cell a, Cell b) { return {a.x + b.x, a.y + b.y}; }
constexpr Cell operator-(Cell a, Cell b) { return {a.x - b.x, a.y - b.y}; }

/// Where a grid lies in the world. In 3D it lies on the ground, with its top row at the largest z.
struct GridPlacement {
  int dims = 2;
  Vec3 origin{};  ///< The bottom-left corner.
  double cell_width = 1;
  double cell_height = 1;  ///< Along y in 2D, along z in 3D.
};

/// A rectangle of cells, each a wall or open ground with a terrain cost.
class Grid {
 public:
  /// The cost of a wall.
  static constexpr double kWall = kInfinity;
  /// The limits of open ground's cost, which keep the sums along a route accurate.
  static constexpr double kLeastCost = 1e-3;
  static constexpr double kMostCost = 1e6;

  /// A block of cells; both corners are part of it.
  struct Rectangle {
    Cell first;
    Cell last;
  };

  Grid() = default;
  /// All open, at cost 1. Fails at `place` if it would have no cells, or too many.
  Grid(std::int64_t width, std::int64_t height, const Place& place = {});

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] bool empty() const { return open_.empty(); }
  [[nodiscard]] std::size_t size() const { return open_.size(); }
  [[nodiscard]] bool contains(Cell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < width_ && cell.y < height_;
  }
  /// Row by row from the top. The cell must be inside.
  [[nodiscard]] std::size_t index(Cell cell) const {
    return static_cast<std::size_t>(cell.y) * static_cast<std::size_t>(width_) +
           static_cast<std::size_t>(cell.x);
  }

  /// False for a wall, and outside the grid.
  [[nodiscard]] bool is_open(Cell cell) const { return contains(cell) && open_[index(cell)] != 0; }
  /// How many times longer than plain ground the cell takes to walk into.
  [[nodiscard]] double cost(Cell cell) const {
    return !is_open(cell) ? kWall : costs_.empty() ? 1 : costs_[index(cell)];
  }
  /// The cell must be inside. `cost` is `kWall`, or from `kLeastCost` to `kMostCost`.
  void set_cost(Cell cell, double cost);
  void set_wall(Cell cell) { set_cost(cell, kWall); }

  /// A point given in cells from the top-left corner, as a position in the world.
  [[nodiscard]] Vec3 position(double column, double row) const;
  [[nodiscard]] Vec3 centre(Cell cell) const { return position(cell.x + 0.5, cell.y + 0.5); }
  /// The inverse of `position`: the column in x and the row in y.
  [[nodiscard]] Vec3 coordinates(Vec3 point) const;
  /// The cell that holds a position, which may be outside the grid. A point on a border belongs to
  /// the cell to its right or above it.
  [[nodiscard]] Cell cell_at(Vec3 point) const;

  /// Large rectangles that cover each wall once.
  [[nodiscard]] std::vector<Rectangle> merged_walls() const;

  GridPlacement placement;

 private:
  int width_ = 0;
  int height_ = 0;
  std::vector<std::uint8_t> open_;
  std::vector<double> costs_;  ///< Empty while all open ground costs 1.
};

}  // namespace feelbench
