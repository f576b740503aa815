#include "feelbench/sweep/sweep.hpp"

#include <cstdio>

#include "feelbench/base/platform.hpp"
#include "feelbench/base/plural.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/base/thread_pool.hpp"
#include "feelbench/game/progress.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/measures/measures.hpp"
#include "feelbench/sweep/summary.hpp"
#include "feelbench/sweep/sweep_file.hpp"
#include "feelbench/trace/table.hpp"
#include "output.hpp"
#include "scenario_options.hpp"
#include "stopping.hpp"

namespace feelbench::cli {
namespace {

struct SweepArguments : ScenarioArguments {
  SweepSettings settings;
  std::int64_t threads = 0;
  std::string out;
  bool resume = false;
  bool summary = false;
  SweepSummary::Settings statistics;
};

struct StoppedBySignal {};

/// Counts the rows as they come and, if asked, prints them as a JSON list.
class SweepTally {
 public:
  SweepTally(const Sweep& sweep, bool json, SweepSummary* summary)
      : sweep_(sweep), json_(json && summary == nullptr), summary_(summary) {}

  void add(std::string_view lines) {
    std::string text;
    for (std::size_t end = 0; (end = lines.find('\n')) != std::string_view::npos; ++rows) {
      const std::string_view line = lines.substr(0, end);
      lines.remove_prefix(end + 1);
      // The last two cells are `passed` and `error`.
      if (line.ends_with(",1,")) ++passed;
      if (!line.ends_with(',') && failed++ == 0) first_error = decoded(line).error;
      if (summary_ != nullptr) summarise(decoded(line));
      if (json_) text += (rows == 0 ? "[\n  " : ",\n  ") + to_json(decoded(line)).dump();
    }
    if (!text.empty()) print(text);
  }

  void finish() const {
    if (json_) print(rows == 0 ? "[]\n" : "\n]\n");
  }

  std::int64_t rows = 0;
  std::int64_t passed = 0;
  std::int64_t failed = 0;
  std::string first_error;

 private:
  [[nodiscard]] SweepRow decoded(std::string_view line) const {
    return sweep_.decode(rows, line).value_or(SweepRow{});
  }

  void summarise(const SweepRow& row) const {
    std::vector<Json> values;
    values.reserve(row.values.size());
    for (const Override& varied : row.values) values.push_back(varied.value);
    summary_->add(std::move(values), row.measures);
  }

  [[nodiscard]] Json to_json(const SweepRow& row) const {
    Json object = Json::object();
    auto name = sweep_.columns().begin();
    const auto add_cell = [&](const Json& value) { object.members().push_back({*name++, value}); };
    for (const Override& varied : row.values) add_cell(varied.value);
    for (const double measure : row.measures) add_cell(measure);
    add_cell(row.passed);
    add_cell(row.error.empty() ? Json() : Json(row.error));
    return object;
  }

  const Sweep& sweep_;
  bool json_;
  SweepSummary* summary_;
};

std::unique_ptr<SweepSummary> make_summary(const Sweep& sweep, const SweepArguments& arguments) {
  if (!arguments.summary) return nullptr;
  const auto measures = sweep.columns().begin() + std::ssize(sweep.plan().axes());
  return std::make_unique<SweepSummary>(std::vector(sweep.columns().begin(), measures),
                                        std::vector(measures, sweep.columns().end() - 2),
                                        arguments.statistics);
}

void print_summary(SweepSummary& summary, bool json) {
  const std::vector<std::string> columns = summary.columns();
  std::vector<std::vector<Json>> rows = summary.rows();
  if (json) {
    Json list = Json::list();
    for (const std::vector<Json>& row : rows) {
      Json& object = list.push(Json::object());
      for (std::size_t i = 0; i < row.size(); ++i) object.members().push_back({columns[i], row[i]});
    }
    return print(list.dump(true) + "\n");
  }
  rows.emplace(rows.begin(), columns.begin(), columns.end());
  std::string text;
  for (const std::vector<Json>& row : rows) {
    for (const Json& cell : row) {
      if (cell.is_number()) {
        append_number(text, cell.number());
      } else if (!cell.is_null()) {
        append_csv_text(text, cell_text(cell));
      }
      text += &cell == &row.back() ? '\n' : ',';
    }
  }
  print(text);
}

int run_sweep(const SweepArguments& arguments) {
  const int threads = thread_count(arguments.threads);
  const auto [spec, setup] = arguments.load();
  const Sweep sweep(spec, arguments.settings);
  const std::int64_t runs = sweep.plan().runs();
  const std::unique_ptr<SweepSummary> summary = make_summary(sweep, arguments);
  SweepTally tally(sweep, arguments.json, summary.get());
  std::optional<SweepFile> file;
  for (const std::string& warning : sweep.warnings()) warn(warning);
  if (!arguments.out.empty()) {
    file.emplace(arguments.out, sweep, arguments.force);
    if (arguments.resume) {
      file->resume(threads, [&](std::string_view line) { tally.add(line); });
    } else {
      file->start();
    }
  }
  const bool prints_table = !file && !arguments.json && !summary;
  if (prints_table) print(sweep.header());

  defer_stop_signals();
  try {
    Progress progress("sweep");
    // A game's runs are slow, so they are counted in a log and beside JSON too.
    std::optional<feelbench::Progress> slow;
    if (setup.play_again && (file || !platform::is_terminal(stdout))) slow.emplace("sweep");
    sweep.run(tally.rows, runs, threads, [&](std::string_view lines) {
      if (file) file->append(lines);
      if (prints_table && !lines.empty()) print(lines);
      tally.add(lines);
      if (slow) {
        slow->tick(fmt::format("{} of {} runs", tally.rows, runs));
      } else if (file && !arguments.json) {
        progress.show(tally.rows, runs);
      }
      if (stop_signal() != 0) throw StoppedBySignal{};
    });
  } catch (const StoppedBySignal&) {
    tally.finish();
    const std::string advice =
        file
            ? fmt::format("; their rows are in {}, and --resume goes on from them", file->growing())
            : "";
    std::fputs(fmt::format("Stopped after {} of {} runs{}\n", tally.rows, runs, advice).c_str(),
               stderr);
    return status_after_stop(kFailure);
  }
  tally.finish();
  if (summary) {
    print_summary(*summary, arguments.json);
  } else if (file && !arguments.json) {
    const bool expects = !setup.model->system<Measures>().expectations.empty();
    print(fmt::format("Wrote {} to {}{}\n", counted(runs, "run"), arguments.out,
                      expects ? fmt::format("; {} met every expectation", tally.passed) : ""));
  }
  if (tally.failed > 0)
    warn(fmt::format("{} of {} runs failed; the first: {}", tally.failed, runs, tally.first_error));
  return tally.failed == runs ? kFailure : kSuccess;
}

}  // namespace

void add_sweep_command(CLI::App& program) {
  const auto arguments = std::make_shared<SweepArguments>();
  SweepSettings& settings = arguments->settings;
  CLI::App& command = add_command(
      program, "sweep",
      "Run a scenario over many values, on every core, and write a row for each run.",
      "feelbench sweep scenarios/jump.json --vary gravity=20:80:13 --vary clock.hz=30,60 --out "
      "table.csv",
      [arguments] { return run_sweep(*arguments); });
  arguments->add_to(command);
  command.add_option(
      "--vary", settings.vary,
      "NAME=A,B,C or NAME=LOW:HIGH:COUNT; with --samples also NAME=LOW:HIGH, or NAME for its "
      "bounds. Repeat it for a grid.");
  command.add_option("--samples", settings.samples,
                     "How many points to draw from the ranges without a count.");
  command.add_option("--sampling", settings.sampling,
                     "latin (a Latin hypercube, the default) or random.");
  command.add_option("--sample-seed", settings.sample_seed, "Draws another set of samples.");
  command.add_option("--seeds", settings.seeds, "Repeat every run with this many seeds.");
  command.add_option("--measure", settings.measures,
                     "Work out only the measures that match this pattern.");
  CLI::Option* summary = command.add_flag(
      "--summary", arguments->summary,
      "Print each measure's mean over the seeds, its confidence interval, and its paired "
      "difference from a baseline, in place of the table.");
  command
      .add_option("--baseline", arguments->statistics.baseline,
                  "What the summary compares with: a varied NAME=VALUE, or an actor, camera or "
                  "replica.")
      ->needs(summary);
  command
      .add_option("--confidence", arguments->statistics.confidence,
                  "Of the summary's intervals; 0.95 by default.")
      ->needs(summary);
  add_threads_option(command, arguments->threads);
  CLI::Option* out =
      command.add_option("--out", arguments->out, "The table, as CSV; standard output by default.");
  command
      .add_flag("--resume", arguments->resume,
                "Keep the rows that the table has, and go on from them.")
      ->needs(out);
  add_force_flag(command, arguments->force);
}

}  // namespace feelbench::cli
