#include "feelbench/check/golden.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "feelbench/kernel/model.hpp"
#include "feelbench/reach/reach.hpp"
#include "feelbench/scenario/spec.hpp"
#include "feelbench/trace/diff.hpp"
#include "feelbench/trace/trace_writer.hpp"

namespace feelbench {
namespace {

namespace fs = std::filesystem;
using CheckStatus = CheckResult::Status;

std::string beside(const std::string& scenario, std::string_view ending) {
  return fs::path(scenario).replace_extension(ending).string();
}

std::vector<std::string> json_files_under(const std::string& folder) {
  std::vector<std::string> files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
    const std::string path = entry->path().generic_string();
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() && !entry->is_other() && extension_of(path) == ".json") {
      files.push_back(path);
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

/// Nothing for a level, a machine or a file that is only there to be extended.
std::optional<Spec> load_if_scenario(const CheckTarget& target) {
  if (target.named || fs::exists(beside(target.path, ".golden.csv")))
    return Spec::load(target.path);
  Json document = Json::parse(read_text(target.path), target.path);
  const auto has = [&](std::string_view key) { return document.find(key) != nullptr; };
  if (!has("actors") && !has("extends") && !has("clock")) return std::nullopt;
  Spec spec = Spec::from_json(std::move(document), target.path);
  if (spec.is_whole()) return spec;
  spec.check_keys();
  return std::nullopt;
}

/// A thinned trace cannot give the measures back, so they are stored beside it.
void add_moved_measures(const std::string& path, const RunResult& run, CheckResult& result) {
  if (!fs::exists(path)) return;
  const Json before = Json::parse(read_text(path), path);
  const std::size_t heading = result.lines.size();
  for (const MeasureResult& measure : run.measures) {
    const Json* old = before.find(measure.name);
    const Json now(measure.value);
    if (old == nullptr || *old == now) continue;
    if (result.lines.size() == heading) result.lines.emplace_back("measures that moved");
    result.lines.push_back(fmt::format("  {}: {} -> {}", measure.name, old->dump(), now.dump()));
  }
}

/// One run, with its golden files.
class GoldenRun {
 public:
  GoldenRun(const Setup& setup, Coverage& coverage, CheckResult& result)
      : setup_(setup),
        model_(*setup.model),
        coverage_(coverage, model_),
        result_(result),
        trace_path_(beside(result.path, ".golden.csv")),
        measures_path_(beside(result.path, ".golden.measures")) {}

  RunResult check(const CheckOptions& options) {
    if (model_.golden && options.update) return update();
    if (model_.golden && fs::exists(trace_path_)) return compare(options.tolerance);
    if (model_.golden) {
      result_.lines.push_back(
          fmt::format("the golden trace {} is missing; `check --update` writes it", trace_path_));
    }
    return run(setup_, {&coverage_});
  }

 private:
  RunResult update() {
    TraceWriter writer(trace_path_, model_.layout, model_.trace);
    RowCallback write([&](const State& state) { writer.add_row(state); });
    RunResult outcome = run(setup_, {&coverage_, &write});
    writer.commit();
    write_text(measures_path_, outcome.to_json().at("measures").dump(true) + "\n");
    result_.status = CheckStatus::updated;
    return outcome;
  }

  RunResult compare(double tolerance) {
    const StoredTrace golden(trace_path_);
    const std::vector<Column> columns = all_columns(model_.layout);
    TraceComparison comparison(golden, column_names(columns), tolerance);
    RowCallback compare_row([&](const State& state) {
      if (!model_.trace.keeps(state.moment.frame)) return;
      comparison.add_row([&](std::size_t index) -> TraceCell {
        const Column& column = columns[index];
        if (!column.is_text()) return state[column.slot];
        std::string text;
        column.channel->text(state, text);
        return cell_of_text(std::move(text));
      });
    });
    RunResult outcome = run(setup_, {&coverage_, &compare_row});
    const TraceDifference difference = comparison.finish();
    if (difference.first_frame) {
      result_.lines = difference.to_lines();
      result_.difference = difference.to_json();
      add_moved_measures(measures_path_, outcome, result_);
    }
    return outcome;
  }

  const Setup& setup_;
  const Model& model_;
  CoverageObserver coverage_;
  CheckResult& result_;
  std::string trace_path_;
  std::string measures_path_;
};

}  // namespace

std::string_view CheckResult::status_name() const {
  constexpr std::array kNames{"passed", "updated", "skipped", "failed", "error"};
  return kNames.at(static_cast<std::size_t>(status));
}

std::vector<CheckTarget> find_check_targets(const std::vector<std::string>& paths) {
  std::vector<CheckTarget> targets;
  for (const std::string& path : paths) {
    if (!fs::exists(path)) fail(Place::in(path), "there is no such file or folder");
    if (!fs::is_directory(path)) {
      targets.push_back({path, true});
      continue;
    }
    for (std::string& file : json_files_under(path)) targets.push_back({std::move(file), false});
  }
  return targets;
}

CheckResult check_scenario(const CheckTarget& target, const CheckOptions& options,
                           Coverage& coverage) try {
  const std::optional<Spec> spec = load_if_scenario(target);
  if (!spec) return {target.path, CheckStatus::skipped, {"not a whole scenario"}};
  const Setup setup = spec->bind();
  CheckResult result{.path = target.path, .warnings = setup.model->warnings};
  const RunResult outcome = GoldenRun(setup, coverage, result).check(options);
  for (const ExpectResult& expectation : outcome.expect) {
    if (expectation.passed) continue;
    result.lines.push_back("expected " + expectation.text);
    if (!expectation.detail.empty()) result.lines.push_back("  " + expectation.detail);
  }
  for (std::string& line : broken_requirements(*spec)) result.lines.push_back(std::move(line));
  if (!result.lines.empty()) result.status = CheckStatus::failed;
  return result;
} catch (const Error& error) {
  return {target.path, CheckStatus::error, {error.what()}};
}

}  // namespace feelbench
