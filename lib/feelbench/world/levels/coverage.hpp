#pragma once

#include <vector>

#include "feelbench/world/levels/level_shapes.hpp"

namespace feelbench::levels {

/// The cells of a level that some of its elements reach into. Comparing two tells a picture of the
/// ground, which lies where the solids do, from ground that has been left out.
class Coverage {
 public:
  Coverage(const Level& level, FunctionRef<bool(const Element&)> chosen, const Place& place);

  [[nodiscard]] std::int64_t cells() const;
  [[nodiscard]] std::int64_t cells_outside(const Coverage& other) const;
  [[nodiscard]] bool lies_mostly_in(const Coverage& other) const {
    return 2 * cells_outside(other) <= cells();
  }
  [[nodiscard]] bool covers(Vec3 pixel) const;
  /// Its columns, as one row.
  [[nodiscard]] Coverage flattened() const;

 private:
  /// Columns [first, end) of a row.
  struct Run {
    std::int64_t row;
    std::int64_t first;
    std::int64_t end;
  };

  void set_runs(std::vector<Run> all);

  Vec3 cell_size_;
  std::vector<Run> runs_;  ///< In order, and apart from one another.
};

}  // namespace feelbench::levels
