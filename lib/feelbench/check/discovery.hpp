#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace feelbench {

inline constexpr std::string_view kGoldenTrace = ".golden.csv";
inline constexpr std::string_view kGoldenMeasures = ".golden.measures";

/// The path of a scenario's golden file with that ending.
std::string golden_path(const std::string& scenario, std::string_view ending);

/// A file that `check` came upon.
struct CheckTarget {
  enum class Kind : std::uint8_t {
    scenario,
    part,         ///< A level, a machine, or a file that is there to be extended.
    orphan,       ///< A golden file whose scenario is gone.
    broken_link,  ///< It may have led to a folder of scenarios.
  };

  std::string path;
  Kind kind = Kind::scenario;
};

/// The files named, and what lies in and under the folders named, in name order. Linked folders are
/// searched, each once. Hidden ones are not.
std::vector<CheckTarget> find_check_targets(const std::vector<std::string>& paths);

}  // namespace feelbench
