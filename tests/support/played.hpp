#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "feelbench/scenario/spec.hpp"

namespace feelbench::test {

/// A scenario written in a test. Its paths are relative to the repository's root.
Spec spec_of(std::string_view json);

/// A finished run with every row's state kept.
class Played {
 public:
  explicit Played(const Spec& spec, const std::vector<Override>& overrides = {});

  /// A numeric channel's value in every row, such as "hero.pos.x".
  [[nodiscard]] std::vector<double> column(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view name) const;
  [[nodiscard]] double last(std::string_view name) const { return column(name).back(); }
  [[nodiscard]] double measure(std::string_view name) const { return result.measure(name); }

  Setup setup;
  std::vector<State> rows;
  RunResult result;
};

inline Played play(std::string_view json, const std::vector<Override>& overrides = {}) {
  return Played(spec_of(json), overrides);
}

}  // namespace feelbench::test
