#include "feelbench/measures/selection.hpp"

#include "feelbench/kernel/model.hpp"
#include "feelbench/measures/measures.hpp"

namespace feelbench {

Selection::Selection(const Model& model, const Wanted& wanted)
    : all_(false), wanted_(&wanted), needed_(model.layout.initial().slots.size()) {
  const auto& measures = model.system<Measures>();
  for (const Measures::Formula& measure : measures.measures)
    needed_[measure.result] = reports(measure.name.text);
  for (const Measures::BuiltIn& measure : measures.built_in)
    needed_[measure.slot] = !measure.hidden && reports(measure.name);
  if (wanted.expectations) {
    for (const Measures::Formula& expectation : measures.expectations)
      need(Measures::results_of(expectation.parts));
  }
  add_dependencies(model);
}

Selection::Selection(const Model& model, const std::vector<Slot>& results)
    : all_(false), needed_(model.layout.initial().slots.size()) {
  need(results);
  add_dependencies(model);
}

void Selection::need(const std::vector<Slot>& results) {
  for (const Slot result : results) needed_[result] = true;
}

void Selection::add_dependencies(const Model& model) {
  const auto& measures = model.system<Measures>();
  for (auto link = measures.dependencies.rbegin(); link != measures.dependencies.rend(); ++link) {
    if (needed_[link->result]) need(link->uses);
  }
  gauges_.resize(model.meters.size());
  for (const Measures::BuiltIn& measure : measures.built_in) {
    if (measure.source != nullptr && needed_[measure.slot])
      gauges_[measure.meter] |= measure.source->gauges;
  }
}

}  // namespace feelbench
