#include "results.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "output.hpp"

namespace feelbench::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;
using Owned = std::vector<const MeasureResult*>;

constexpr std::size_t kScreenWidth = 118;

std::string owner_of(const MeasureResult& measure) {
  return measure.name.substr(0, measure.name.find('.'));
}

std::string short_name(const MeasureResult& measure) {
  return measure.name.substr(measure.name.find('.') + 1);
}

/// The built-in measures of each owner, with owners that have the same ones together.
std::vector<std::vector<Owned>> group_alike(const RunResult& result) {
  std::map<std::string, Owned> by_owner;
  for (const MeasureResult& measure : result.measures) {
    if (measure.built_in) by_owner[owner_of(measure)].push_back(&measure);
  }
  std::vector<std::vector<Owned>> groups;
  for (const auto& entry : by_owner) {
    const Owned& owned = entry.second;
    const auto alike = std::find_if(groups.begin(), groups.end(), [&](const auto& group) {
      return std::equal(owned.begin(), owned.end(), group[0].begin(), group[0].end(),
                        [](auto* a, auto* b) { return short_name(*a) == short_name(*b); });
    });
    (alike == groups.end() ? groups.emplace_back() : *alike).push_back(owned);
  }
  return groups;
}

/// Columns that do not fit the screen go on in a table below.
void print_comparison(const std::vector<Owned>& owners) {
  Rows names(2, {""});
  std::size_t name_width = 0;
  for (const Owned& owned : owners) {
    names.push_back({owner_of(*owned[0])});
    name_width = std::max(name_width, names.back()[0].size());
  }
  Rows rows = names;
  std::size_t width = name_width;
  const auto flush = [&] {
    if (rows[0].size() == 1) return;
    print("\n");
    print_table(rows);
    rows = names;
    width = name_width;
  };
  for (std::size_t i = 0; i < owners[0].size(); ++i) {
    if (std::all_of(owners.begin(), owners.end(),
                    [&](const Owned& owned) { return std::isnan(owned[i]->value); }))
      continue;
    const MeasureResult& first = *owners[0][i];
    const std::size_t column_width = std::max<std::size_t>(short_name(first).size(), 9) + 2;
    if (width + column_width > kScreenWidth) flush();
    width += column_width;
    rows[0].push_back(short_name(first));
    rows[1].push_back(paint(first.unit, Colour::faint));
    for (std::size_t row = 0; row < owners.size(); ++row) {
      const double value = owners[row][i]->value;
      const int digits = std::abs(value) < 9999.5 ? 4 : 6;  // Counts of frames stay whole.
      rows[row + 2].push_back(std::isnan(value) ? "-"
                                                : fmt::format("{:.{}g}", value + 0.0, digits));
    }
  }
  flush();
}

}  // namespace

void print_results(const RunResult& result) {
  Rows rows;
  const auto add = [&](const MeasureResult& measure) {
    rows.push_back({measure.name, brief(measure.value), paint(measure.unit, Colour::faint)});
  };
  for (const MeasureResult& measure : result.measures) {
    if (!measure.built_in) add(measure);
  }
  const std::vector<std::vector<Owned>> groups = group_alike(result);
  for (const std::vector<Owned>& group : groups) {
    for (const MeasureResult* measure : group[0]) {
      if (group.size() == 1 && !std::isnan(measure->value)) add(*measure);
    }
  }
  if (!rows.empty()) print("\n");
  print_table(rows);
  for (const std::vector<Owned>& group : groups) {
    if (group.size() > 1) print_comparison(group);
  }

  if (!result.expect.empty()) print("\n");
  for (const ExpectResult& expectation : result.expect) {
    print(fmt::format("{}  {}\n",
                      expectation.passed ? paint("pass", Colour::good) : paint("FAIL", Colour::bad),
                      expectation.text));
    if (!expectation.detail.empty()) print(fmt::format("      {}\n", expectation.detail));
  }
}

}  // namespace feelbench::cli
