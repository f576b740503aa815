#pragma once

#include <optional>
#include <string>
#include <vector>

#include "feelbench/script/program.hpp"
#include "feelbench/settings/settings.hpp"

namespace feelbench {

class Builder;

/// Whose input a search tries, how finely, and for how long.
struct ReachSettings {
  void declare(Fields& fields);

  SourceText actor;
  std::vector<SourceText> inputs;
  std::vector<SourceText> axes;
  std::vector<SourceText> avoid;
  bool hazards = true;
  std::vector<SourceText> markers;
  std::vector<SourceText> levels;
  std::optional<double> seconds;
  int hold = 0;
  std::int64_t budget = 200'000'000;
  std::int64_t memory = 1024;  ///< MiB.
};

/// A condition, taken apart so that a search can tell how far a state is from meeting it.
struct GoalPart {
  enum class Kind : std::uint8_t {
    all,
    any,
    flag,    ///< It holds or it does not.
    gap,     ///< A comparison, which fails by `gap`.
    region,  ///< A body overlaps what is named `region`.
  };

  Kind kind = Kind::flag;
  std::vector<GoalPart> parts{};
  script::Expression holds{};
  script::Expression gap{};
  std::string region{};
};

/// One entry of a scenario's `reach`. One with no `goal` asks for a map, and never holds.
struct Goal {
  bool is_map = false;
  SourceText text;
  bool reachable = true;
  int least_window = 0;  ///< In frames, for a requirement on markers.
  ReachSettings settings;
  script::Expression holds;
  GoalPart whole;
  std::vector<script::Expression> avoided;  ///< For each of `settings.avoid`.
};

void declare_goals(Fields& scenario, std::vector<Goal>& goals);
void compile_goal(Goal& goal, Builder& builder);

}  // namespace feelbench
