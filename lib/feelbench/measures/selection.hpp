#pragma once

#include <set>
#include <string>
#include <vector>

#include "feelbench/kernel/meter.hpp"

namespace feelbench {

struct Model;

/// The results that a caller will read.
struct Wanted {
  std::set<std::string, std::less<>> measures;
  bool expectations = false;
};

/// The part of a model's measuring that some results need. The rest is not done.
class Selection {
 public:
  /// All of it.
  Selection() = default;
  /// `wanted` must outlive it.
  Selection(const Model& model, const Wanted& wanted);
  /// What an expression needs that reads these results.
  Selection(const Model& model, const std::vector<Slot>& results);

  /// Whether the measure or function over the run that has this result is needed.
  [[nodiscard]] bool needs(Slot result) const { return all_ || needed_[result]; }
  [[nodiscard]] GaugeSet gauges(std::size_t meter) const {
    return all_ ? kAllGauges : gauges_[meter];
  }
  [[nodiscard]] bool reports(std::string_view measure) const {
    return wanted_ == nullptr || wanted_->measures.contains(measure);
  }
  [[nodiscard]] bool checks_expectations() const {
    return wanted_ == nullptr || wanted_->expectations;
  }

 private:
  void need(const std::vector<Slot>& results);
  void add_dependencies(const Model& model);

  bool all_ = true;
  const Wanted* wanted_ = nullptr;
  std::vector<bool> needed_;      ///< By slot.
  std::vector<GaugeSet> gauges_;  ///< By meter.
};

}  // namespace feelbench
