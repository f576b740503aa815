#pragma once

#include "grid/walkers.hpp"

namespace feelbench::test {

/// A 2D scenario at 10 Hz with the items axe (worth 5), ore (2) and wood (1), and more `keys`.
inline Spec camp(double seconds, std::string_view keys) {
  return spec_of(fmt::format(R"({{"dims": 2, "clock": {{"hz": 10, "seconds": {}}},
                                 "items": {{"axe": 5, "ore": 2, "wood": 1}}, {}}})",
                             seconds, keys));
}

/// The key `input`, with a short press of `interact` at each time.
inline std::string presses(const std::vector<double>& times) {
  std::vector<std::string> changes;
  changes.reserve(times.size());
  for (const double at : times) {
    changes.push_back(fmt::format(
        R"({{"at": {}, "interact": true}}, {{"at": {}, "interact": false}})", at, at + 0.1));
  }
  return fmt::format(R"("input": [{}])", fmt::join(changes, ", "));
}

/// The key `actors`, with one who stands at the origin and has these keys.
inline std::string hero(std::string_view keys) {
  return fmt::format(R"("actors": {{"hero": {{{}}}}})", keys);
}

/// Every entry of an actor's `interaction` channel that is not empty.
inline Rows outcomes(const Played& played, const std::string& actor = "hero") {
  Rows all = played.texts(actor + ".interaction");
  std::erase(all, "");
  return all;
}

}  // namespace feelbench::test
