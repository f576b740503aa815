#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "feelbench/settings/json.hpp"
#include "feelbench/sweep/statistics.hpp"

namespace feelbench {

/// A sweep's runs, summed up over their seeds and over nothing else.
class SweepSummary {
 public:
  struct Settings {
    double confidence = 0.95;
    /// What the others are compared with: NAME=VALUE of a varied name, or the thing that some
    /// measures are of, such as a replica. By default, the first value of the first name whose
    /// values are not numbers, or else of the first name.
    std::string baseline{};
  };

  /// `varied` has "seed" among it.
  SweepSummary(std::vector<std::string> varied, std::vector<std::string> measures,
               const Settings& settings);

  /// One run: a value for each varied name, and for each measure.
  void add(std::vector<Json> values, std::span<const double> measured);

  /// The varied names but `seed`, then `measure` and its figures.
  [[nodiscard]] std::vector<std::string> columns() const;
  /// A list of cells for each measure of each combination of values.
  [[nodiscard]] std::vector<std::vector<Json>> rows();

 private:
  /// The runs that differ only in their seeds.
  struct Group {
    std::vector<Json> values;
    std::map<double, std::size_t> run_of_seed{};
    std::vector<std::vector<double>> samples{};  ///< By measure, and then by run.
  };
  /// The sample that one is compared with.
  struct Partner {
    const Group* group = nullptr;
    std::size_t measure = 0;
    std::string label{};
  };

  void read_baseline(const std::string& baseline);
  void choose_baseline();
  [[nodiscard]] Partner partner_of(const Group& group, std::size_t measure) const;

  std::vector<std::string> varied_;  ///< Less "seed".
  std::size_t seed_column_;
  std::vector<std::string> measures_;
  Estimator estimator_;
  std::string baseline_owner_;
  std::optional<std::size_t> baseline_column_;
  Json baseline_value_;
  std::vector<Group> groups_;
  std::map<std::string, std::size_t> group_index_;
};

/// A varied value as a table shows it.
std::string cell_text(const Json& value);

}  // namespace feelbench
