#pragma once

#include <gtest/gtest.h>

#include "feelbench/reach/reach.hpp"
#include "support/played.hpp"

namespace feelbench::test {

/// `settings` is a JSON object of further keys.
inline ReachAnswer search(const Spec& spec, std::string_view goal, std::string_view settings = "{}",
                          std::int64_t threads = 0) {
  Json request = Json::parse(settings, "request");
  request["goal"] = goal;
  return reach_goal(spec, request, {threads});
}

/// Whether a route was found, and an ordinary run of its solution ends with the goal met.
inline ::testing::AssertionResult replays(const ReachAnswer& answer) {
  if (answer.solution.is_null()) return ::testing::AssertionFailure() << answer.report.dump();
  const RunResult result = run(Spec::from_json(answer.solution, "solution").bind());
  if (result.expect.size() == 1 && result.passed() && answer.report.at("frames") == result.frames)
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "it does not replay: " << answer.report.dump();
}

inline ::testing::AssertionResult is_exhausted(const ReachAnswer& answer) {
  if (answer.report.at("exhausted").flag()) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << answer.report.dump();
}

inline Spec gap_with(const std::vector<Override>& overrides = {}) {
  return Spec::load("scenarios/reach/gap.json").with(overrides);
}

/// The gap's jumper, in another world.
inline Spec jumper_in(std::string_view world, const std::vector<Override>& overrides = {}) {
  Json document = gap_with().document();
  document["world"] = Json::parse(world, "world");
  document.erase("reach");
  return Spec::from_json(std::move(document), "jumper").with(overrides);
}

}  // namespace feelbench::test
