#pragma once

#include <algorithm>

#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {

/// One preset character, "hero", on a wide floor whose top is at y = 0. Texts are JSON, less their
/// brackets.
struct Stage {
  std::string preset{};
  std::string input{};
  std::string params{};
  double hz = 60;
  double seconds = 2;
  int dims = 2;
  std::string unit = "m";
  double start_y = 0;
  double floor_end = 1e5;  ///< Its largest x.
  std::string solids{};
  std::string clock{};

  [[nodiscard]] Played play() const {
    const auto after_comma = [](const std::string& text) {
      return text.empty() ? "" : ", " + text;
    };
    const auto z = [&](const char* text) { return dims == 3 ? after_comma(text) : ""; };
    return test::play(fmt::format(
        R"({{"dims": {}, "unit": "{}", "clock": {{"hz": {}, "seconds": {}{}}}, "params": {{{}}},
            "world": {{"solids": [{{"box": {{"min": [-1e5, -50{}], "max": [{}, 0{}]}}}}{}]}},
            "actors": {{"hero": {{"position": [0, {}{}], "machine": "{}", "input": [{}]}}}}}})",
        dims, unit, hz, seconds, after_comma(clock), params, z("-1e5"), floor_end, z("1e5"),
        after_comma(solids), start_y, z("0"), preset, input));
  }
};

/// A channel in the row at `seconds`.
inline double value_at(const Played& run, std::string_view channel, double seconds) {
  const std::vector<double> times = run.column("time");
  const auto row = std::lower_bound(times.begin(), times.end(), seconds - 1e-8) - times.begin();
  return run.column(channel).at(static_cast<std::size_t>(row));
}

inline double highest(const Played& run, std::string_view channel) {
  const std::vector<double> values = run.column(channel);
  return *std::max_element(values.begin(), values.end());
}

inline double lowest(const Played& run, std::string_view channel) {
  const std::vector<double> values = run.column(channel);
  return *std::min_element(values.begin(), values.end());
}

inline std::ptrdiff_t rows_near(const Played& run, std::string_view channel, double value) {
  const std::vector<double> values = run.column(channel);
  return std::count_if(values.begin(), values.end(),
                       [&](double x) { return std::abs(x - value) < 1e-6; });
}

/// The first row off the ground after having been on it.
inline int first_air_row(const Played& run) {
  const std::vector<double> grounded = run.column("hero.grounded");
  return static_cast<int>(
      std::find(std::find(grounded.begin(), grounded.end(), 1), grounded.end(), 0) -
      grounded.begin());
}

}  // namespace feelbench::test
