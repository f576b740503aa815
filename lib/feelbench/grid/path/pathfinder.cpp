#include "feelbench/grid/path/pathfinder.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/grid/path/astar.hpp"

namespace feelbench::path {
namespace {

using ThreeNames = std::array<std::string_view, 3>;
constexpr ThreeNames kAlgorithmNames{"astar", "jps", "jps+"};
constexpr ThreeNames kCornerNames{"never", "one_wall", "always"};

/// About where JPS+ has saved the time that its table takes to fill, on maps like those of games.
constexpr std::size_t kQueriesWorthATable = 200;

int position_in(const ThreeNames& names, std::string_view name, std::string_view kind) {
  const auto position = std::find(names.begin(), names.end(), name) - names.begin();
  if (position == std::ssize(names)) {
    fail({}, "unknown {} '{}': it is {}, {} or {}", kind, name, names[0], names[1], names[2]);
  }
  return static_cast<int>(position);
}

/// What the algorithm needs and the map lacks; empty if it suits the map.
std::string_view unmet_need(const SearchMap& map, Algorithm algorithm) {
  if (algorithm == Algorithm::astar) return {};
  if (!map.uniform()) return "all open ground to cost the same";
  if (!map.rules().diagonals) return "8 neighbours";
  if (map.rules().corners != Corners::never) return "the corner rule 'never'";
  const int side = std::max(map.grid().width(), map.grid().height());
  if (algorithm == Algorithm::jps_plus && side > JumpTable::kLongestSide) {
    return "a map under 32768 cells each way";
  }
  return {};
}

Algorithm fastest(const SearchMap& map, std::size_t queries) {
  if (queries >= kQueriesWorthATable && unmet_need(map, Algorithm::jps_plus).empty()) {
    return Algorithm::jps_plus;
  }
  return unmet_need(map, Algorithm::jps).empty() ? Algorithm::jps : Algorithm::astar;
}

}  // namespace

std::string_view name_of(Algorithm algorithm) {
  return kAlgorithmNames[static_cast<std::size_t>(algorithm)];
}

Algorithm algorithm_named(std::string_view name) {
  return static_cast<Algorithm>(position_in(kAlgorithmNames, name, "algorithm"));
}

Corners corners_named(std::string_view name) {
  return static_cast<Corners>(position_in(kCornerNames, name, "corner rule"));
}

Pathfinder::Pathfinder(Grid grid, StepRules rules, std::optional<Algorithm> algorithm,
                       std::size_t queries)
    : map_(std::move(grid), rules), algorithm_(algorithm.value_or(fastest(map_, queries))) {
  if (const std::string_view need = unmet_need(map_, algorithm_); !need.empty()) {
    fail({}, "{} needs {}; astar works on any grid", name_of(algorithm_), need);
  }
  if (algorithm_ == Algorithm::jps) rows_.emplace(map_);
  if (algorithm_ == Algorithm::jps_plus) table_.emplace(map_);
}

const Route& Pathfinder::find(Cell start, Cell goal, Workspace& workspace,
                              const Place& place) const {
  require_open(map_.grid(), start, "the start", place);
  require_open(map_.grid(), goal, "the goal", place);
  if (table_) return table_->find(start, goal, workspace);
  if (rows_) return rows_->find(start, goal, workspace);
  return astar(map_, start, goal, workspace);
}

Workspace& thread_workspace(const SearchMap& map) {
  thread_local Workspace workspace;
  workspace.reserve(map);
  return workspace;
}

}  // namespace feelbench::path
