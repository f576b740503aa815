#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "feelbench/base/random.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench {

/// A sweep as the user asks for it.
struct SweepSettings {
  /// Each is NAME=A,B,C or NAME=LOW:HIGH:COUNT, or for sampling NAME=LOW:HIGH or a bare NAME.
  std::vector<std::string> vary{};
  std::int64_t samples = 0;
  std::string sampling = "latin";  ///< Or "random".
  std::int64_t sample_seed = 0;
  std::int64_t seeds = 0;  ///< Repeats of every run, counting up from the scenario's seed.
  std::vector<std::string> measures{};  ///< Patterns of the measures to keep; all if empty.
};

/// The values that one parameter or setting takes.
struct SweepAxis {
  enum class Kind : std::uint8_t { list, spaced, random, latin };

  [[nodiscard]] bool sampled() const { return kind == Kind::random || kind == Kind::latin; }
  [[nodiscard]] Json value(std::int64_t index) const;

  std::string name;
  Kind kind = Kind::list;
  std::vector<Json> values{};
  double low = 0;
  double high = 0;
  std::int64_t count = 0;
  std::int64_t stride = 1;  ///< Runs from one of its values to the next.
  Random stream{};
};

/// Which values each run gets. They follow from the run's number alone, so that nothing is stored
/// and any process can take up any part.
class SweepPlan {
 public:
  /// `model` gives the parameters' bounds and the first seed.
  SweepPlan(const SweepSettings& settings, const Model& model);

  [[nodiscard]] std::int64_t runs() const { return runs_; }
  [[nodiscard]] const std::vector<SweepAxis>& axes() const { return axes_; }
  /// One for each axis. The last list or grid changes fastest, and seeds faster still.
  [[nodiscard]] std::vector<Override> values(std::int64_t run) const;

 private:
  void count_runs();

  std::vector<SweepAxis> axes_;
  std::int64_t runs_ = 1;
};

}  // namespace feelbench
