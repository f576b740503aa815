#include "feelbench/sweep/summary.hpp"

#include <algorithm>

#include "feelbench/scenario/spec.hpp"

namespace feelbench {
namespace {

std::string key_of(const std::vector<Json>& values) {
  std::string key;
  for (const Json& value : values) key += value.dump() + '\n';
  return key;
}

std::string_view owner_of(std::string_view measure) {
  const std::size_t dot = measure.find('.');
  return dot == std::string_view::npos ? std::string_view() : measure.substr(0, dot);
}

}  // namespace

std::string cell_text(const Json& value) { return value.is_text() ? value.text() : value.dump(); }

SweepSummary::SweepSummary(std::vector<std::string> varied, std::vector<std::string> measures,
                           const Settings& settings)
    : varied_(std::move(varied)),
      seed_column_(static_cast<std::size_t>(std::ranges::find(varied_, "seed") - varied_.begin())),
      measures_(std::move(measures)),
      estimator_(settings.confidence) {
  if (std::erase(varied_, "seed") == 0)
    fail({}, "a summary is over seeds, but this sweep has none; give a number of seeds");
  if (!settings.baseline.empty()) read_baseline(settings.baseline);
}

void SweepSummary::read_baseline(const std::string& baseline) {
  if (baseline.find('=') == std::string::npos) {
    std::vector<std::string> owners;
    owners.reserve(measures_.size());
    for (const std::string& measure : measures_) owners.emplace_back(owner_of(measure));
    if (std::ranges::count(owners, baseline) == 0) {
      fail({}, "the baseline is NAME=VALUE, or a thing that has measures, and '{}' has none{}",
           baseline, suggest(baseline, owners));
    }
    baseline_owner_ = baseline;
    return;
  }
  const Override chosen = Override::parse(baseline);
  const auto column = std::ranges::find(varied_, chosen.name);
  if (column == varied_.end()) {
    fail({}, "the baseline names '{}', which is not varied{}", chosen.name,
         suggest(chosen.name, varied_));
  }
  baseline_column_ = static_cast<std::size_t>(column - varied_.begin());
  baseline_value_ = chosen.value;
}

void SweepSummary::add(std::vector<Json> values, std::span<const double> measured) {
  const double seed = values[seed_column_].number();
  values.erase(values.begin() + static_cast<std::ptrdiff_t>(seed_column_));
  const auto [entry, is_new] = group_index_.try_emplace(key_of(values), groups_.size());
  if (is_new) groups_.emplace_back(Group{std::move(values)}).samples.resize(measures_.size());
  Group& group = groups_[entry->second];
  // A value that is listed twice gives the same runs again, which are no further evidence.
  if (!group.run_of_seed.try_emplace(seed, group.run_of_seed.size()).second) return;
  for (std::size_t i = 0; i < measures_.size(); ++i) group.samples[i].push_back(measured[i]);
}

std::vector<std::string> SweepSummary::columns() const {
  std::vector<std::string> names = varied_;
  for (std::string name : {"measure", "n", "missing", "mean", "sd", "low", "high", "baseline",
                           "pairs", "difference", "difference_low", "difference_high"}) {
    while (std::ranges::count(varied_, name) > 0) name.insert(0, "run.");
    names.push_back(name);
  }
  return names;
}

void SweepSummary::choose_baseline() {
  if (!baseline_owner_.empty() || varied_.empty() || groups_.empty()) return;
  if (!baseline_column_) {
    const std::vector<Json>& first = groups_[0].values;
    const auto named = std::ranges::find_if_not(first, &Json::is_number);
    const auto column = static_cast<std::size_t>(named == first.end() ? 0 : named - first.begin());
    baseline_column_ = column;
    baseline_value_ = first[column];
    return;
  }
  const std::size_t column = *baseline_column_;
  std::vector<std::string> known;
  for (const Group& group : groups_) {
    if (group.values[column] == baseline_value_) {
      baseline_value_ = group.values[column];  // An object's keys may be in another order.
      return;
    }
    known.push_back(cell_text(group.values[column]));
  }
  fail({}, "the baseline is no value that '{}' takes{}", varied_[column],
       suggest(cell_text(baseline_value_), known));
}

SweepSummary::Partner SweepSummary::partner_of(const Group& group, std::size_t measure) const {
  if (baseline_column_) {
    std::vector<Json> values = group.values;
    values[*baseline_column_] = baseline_value_;
    const auto found = group_index_.find(key_of(values));
    if (found == group_index_.end() || &groups_[found->second] == &group) return {};
    return {&groups_[found->second], measure,
            fmt::format("{}={}", varied_[*baseline_column_], cell_text(baseline_value_))};
  }
  const std::string& name = measures_[measure];
  const std::string_view owner = owner_of(name);
  if (owner.empty() || baseline_owner_.empty() || owner == baseline_owner_) return {};
  const auto found = std::ranges::find(measures_, baseline_owner_ + name.substr(owner.size()));
  if (found == measures_.end()) return {};
  return {&group, static_cast<std::size_t>(found - measures_.begin()), *found};
}

std::vector<std::vector<Json>> SweepSummary::rows() {
  choose_baseline();
  std::vector<std::vector<Json>> rows;
  for (const Group& group : groups_) {
    for (std::size_t measure = 0; measure < measures_.size(); ++measure) {
      const std::vector<double>& sample = group.samples[measure];
      const Partner partner = partner_of(group, measure);
      std::vector<double> differences;
      for (const auto& [seed, run] : group.run_of_seed) {
        if (partner.group == nullptr) break;
        const auto other = partner.group->run_of_seed.find(seed);
        if (other != partner.group->run_of_seed.end())
          differences.push_back(sample[run] -
                                partner.group->samples[partner.measure][other->second]);
      }
      const Estimate own = estimator_(sample);
      const Estimate paired = estimator_(differences);
      std::vector<Json>& row = rows.emplace_back(group.values);
      row.insert(row.end(), {measures_[measure], own.count, std::ssize(sample) - own.count,
                             own.mean, own.deviation, own.low, own.high, partner.label,
                             paired.count, paired.mean, paired.low, paired.high});
    }
  }
  return rows;
}

}  // namespace feelbench
