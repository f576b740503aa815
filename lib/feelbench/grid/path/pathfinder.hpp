#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "feelbench/grid/path/jump_rows.hpp"
#include "feelbench/grid/path/jump_table.hpp"

namespace feelbench::path {

enum class Algorithm : std::uint8_t { astar, jps, jps_plus };

/// "astar", "jps" or "jps+".
std::string_view name_of(Algorithm algorithm);
/// These fail, listing the names, if there is no such thing.
Algorithm algorithm_named(std::string_view name);
Corners corners_named(std::string_view name);

/// Finds cheapest routes on one grid. It never changes once built, so threads may share it.
class Pathfinder {
 public:
  static constexpr std::size_t kManyQueries = SIZE_MAX;

  /// Fails if `algorithm` would not be optimal on this grid. With none given, it takes the one that
  /// is fastest for that many queries, preparation included.
  explicit Pathfinder(Grid grid, StepRules rules = {}, std::optional<Algorithm> algorithm = {},
                      std::size_t queries = kManyQueries);
  Pathfinder(const Pathfinder&) = delete;
  Pathfinder& operator=(const Pathfinder&) = delete;
  ~Pathfinder() = default;

  [[nodiscard]] const SearchMap& map() const { return map_; }
  [[nodiscard]] Algorithm algorithm() const { return algorithm_; }

  /// Fails at `place` if either end is outside the map or in a wall. `workspace` must have been
  /// reserved for `map()`, and holds the route until its next search.
  const Route& find(Cell start, Cell goal, Workspace& workspace, const Place& place = {}) const;

 private:
  SearchMap map_;
  Algorithm algorithm_;
  std::optional<JumpRows> rows_;
  std::optional<JumpTable> table_;
};

/// The calling thread's workspace, reserved for `map`. That allocates only if the thread has
/// searched no such map before.
Workspace& thread_workspace(const SearchMap& map);

}  // namespace feelbench::path
