#pragma once

#include <fmt/format.h>

#include "feelbench/kernel/model.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {

using Rows = std::vector<std::string>;
inline const Rows kRoom{".......", ".......", ".......", ".......", "......."};

/// One entry of `actors`. `keys` are more of its keys, and `mover` more of its mover's.
inline std::string walker(std::string_view name, int column, int row, std::string_view keys = {},
                          std::string_view mover = {}) {
  return fmt::format(R"("{}": {{"cell": [{}, {}], "mover": {{"model": "grid"{}{}}}{}{}}})", name,
                     column, row, mover.empty() ? "" : ", ", mover, keys.empty() ? "" : ", ", keys);
}

inline std::string sent_to(int column, int row) {
  return fmt::format(R"("input": [{{"at": 0, "go_to": [{}, {}]}}])", column, row);
}

/// A 2D scenario at 60 Hz, in which '~' costs 3.
inline Spec on_grid(const Rows& rows, double seconds, const std::vector<std::string>& actors,
                    std::string_view world_keys = {}) {
  return spec_of(fmt::format(
      R"({{"dims": 2, "clock": {{"hz": 60, "seconds": {}}},
           "world": {{"grid": {{"rows": ["{}"], "terrain": {{"~": 3}}}}{}{}}}, "actors": {{{}}}}})",
      seconds, fmt::join(rows, R"(", ")"), world_keys.empty() ? "" : ", ", world_keys,
      fmt::join(actors, ", ")));
}

inline std::pair<double, double> last_cell(const Played& played, const std::string& actor) {
  return {played.last(actor + ".cell.x"), played.last(actor + ".cell.y")};
}

inline std::pair<double, double> cell(double column, double row) { return {column, row}; }

/// The rows in which an actor handled an event.
inline std::vector<int> rows_with(const Played& played, const std::string& actor,
                                  std::string_view event) {
  const std::vector<std::string> events = played.texts(actor + ".events");
  std::vector<int> rows;
  for (int row = 0; row < std::ssize(events); ++row) {
    if (events[row].find(event) != std::string::npos) rows.push_back(row);
  }
  return rows;
}

}  // namespace feelbench::test
