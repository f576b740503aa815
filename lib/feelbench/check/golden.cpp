#include "feelbench/check/golden.hpp"

#include <cmath>
#include <map>

#include "feelbench/base/files.hpp"
#include "feelbench/check/discovery.hpp"
#include "feelbench/kernel/model.hpp"

namespace feelbench {

GoldenWriter::GoldenWriter(const std::string& scenario, const Model& model)
    : trace_(golden_path(scenario, kGoldenTrace), model.layout, model.trace),
      measures_(golden_path(scenario, kGoldenMeasures)) {}

void GoldenWriter::commit(const RunResult& result) {
  measures_.write(result.to_json().at("measures").dump(true) + "\n");
  OutputFile::commit_all(std::vector{&trace_.finish(), &measures_});
}

GoldenComparison::GoldenComparison(const std::string& scenario, const Model& model,
                                   double tolerance)
    : model_(model),
      tolerance_(tolerance),
      measures_path_(golden_path(scenario, kGoldenMeasures)),
      columns_(all_columns(model.layout)),
      golden_(golden_path(scenario, kGoldenTrace)),
      comparison_(golden_, column_names(columns_), tolerance) {}

void GoldenComparison::observe(const State& state) {
  if (!model_.trace.keeps(state.moment.frame)) return;
  comparison_.add_row([&](std::size_t index) -> TraceCell {
    const Column& column = columns_[index];
    if (!column.is_text()) return state[column.slot];
    std::string text;
    column.channel->text(state, text);
    return cell_of_text(std::move(text));
  });
}

std::vector<std::string> GoldenComparison::measure_differences(const RunResult& result) const {
  if (std::error_code absent; !exists(symlink_status(platform::to_path(measures_path_), absent))) {
    // A whole trace holds all that the measures come from.
    if (model_.trace.every == 1 && model_.trace.channels.empty()) return {};
    return {fmt::format("the trace is thinned, and {} is missing; `check --update` writes it",
                        measures_path_)};
  }
  std::map<std::string_view, Json> measured;
  for (const MeasureResult& measure : result.measures)
    measured.emplace(measure.name, measure.value);
  std::vector<std::string> lines;
  const Json stored = Json::parse(read_text(measures_path_), measures_path_);
  for (const auto& [name, before, place] : stored.members()) {
    const auto found = measured.find(name);
    const Json* now = found == measured.end() ? nullptr : &found->second;
    // What never happened may since have ceased to be measured.
    if (now == nullptr ? before.is_null() : before == *now) continue;
    if (now != nullptr && before.is_number() && now->is_number() &&
        std::abs(before.number() - now->number()) <= tolerance_)
      continue;
    if (lines.empty()) lines.emplace_back("measures that moved");
    lines.push_back(fmt::format("  {}: {} -> {}", name, before.dump(),
                                now == nullptr ? "(missing)" : now->dump()));
  }
  return lines;
}

}  // namespace feelbench
