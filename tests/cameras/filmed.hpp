#pragma once

#include <fmt/format.h>

#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {

/// One actor, `hero`, followed by one camera, `main`. The texts are pieces of the scenario.
struct Shot {
  std::string camera{};                   ///< Keys besides `follow`.
  std::string script = R"("vel.x = 0")";  ///< The lines of `update`.
  std::string input{};
  double seconds = 4;
  double hz = 60;
  int dims = 2;
  std::string rest{};  ///< More keys for the scenario.
};

inline std::string after_comma(const std::string& keys) { return keys.empty() ? "" : ", " + keys; }

inline Played film(const Shot& shot) {
  return play(fmt::format(
      R"json({{"dims": {}, "clock": {{"hz": {}, "seconds": {}}},
          "actors": {{"hero": {{"mover": {{"model": "translate"}},
                                "machine": {{"update": [{}]}}, "input": [{}]}}}},
          "cameras": {{"main": {{"follow": "hero"{}}}}}{}}})json",
      shot.dims, shot.hz, shot.seconds, shot.script, shot.input, after_comma(shot.camera),
      after_comma(shot.rest)));
}

/// A script that moves the hero to wherever `x`, an expression, says in each frame.
inline std::string along_x(std::string_view x) {
  return fmt::format(R"json("vel.x = (({}) - pos.x) / dt")json", x);
}

}  // namespace feelbench::test
