#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {

inline constexpr double kFrame = 1.0 / 60;

/// A 2D scenario with the actor `hero`, the link `wan` and the replica `ghost`. Each text is the
/// inside of a JSON object.
struct NetScene {
  std::string smoothing = R"("model": "snap")";
  std::string link = R"("latency": 0.05)";
  std::string sender = R"("send_hz": 30)";
  std::string hero = R"("machine": {"enter": ["vel.x = 5"]})";
  std::string clock = R"("hz": 60, "seconds": 4)";
  std::string replicas{};  ///< More of them, each followed by a comma.
  std::string top{};       ///< More top-level keys, likewise.

  [[nodiscard]] std::string json() const {
    return fmt::format(R"({{{} "dims": 2, "clock": {{{}}}, "links": {{"wan": {{{}}}}},
        "actors": {{"hero": {{"mover": {{"model": "translate"}}, {}}}}},
        "replicas": {{{} "ghost": {{"of": "hero", "link": "wan", {}, "smoothing": {{{}}}}}}}}})",
                       top, clock, link, hero, replicas, sender, smoothing);
  }
  [[nodiscard]] Played play() const { return test::play(json()); }
};

/// A hero whose `update` is one line.
inline std::string hero_doing(std::string_view line) {
  return fmt::format(R"("machine": {{"update": ["{}"]}})", line);
}

}  // namespace feelbench::test
