#include "feelbench/sweep/sweep.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "feelbench/base/text.hpp"
#include "feelbench/base/thread_pool.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/measures/measures.hpp"
#include "feelbench/scenario/game_settings.hpp"
#include "feelbench/scenario/idle_changes.hpp"
#include "feelbench/scenario/profile_seam.hpp"
#include "feelbench/settings/document.hpp"
#include "feelbench/sweep/summary.hpp"
#include "feelbench/trace/table.hpp"

namespace feelbench {
namespace {

/// Some milliseconds of work: long beside the cost of handing it over, short beside a key press.
constexpr std::int64_t kWorkPerBatch = 50'000;

struct Cancelled {};

/// Ends a long run once its row is no longer wanted.
class CancelCheck : public Observer {
 public:
  explicit CancelCheck(const std::atomic<bool>& cancelled) : cancelled_(cancelled) {}
  void observe(const State& /*state*/) override {
    if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled{};
  }
  [[nodiscard]] bool sees_every_pass() const override { return true; }

 private:
  const std::atomic<bool>& cancelled_;
};

std::int64_t work_of(const Model& model) {
  constexpr std::int64_t kStartInFrames = 100;
  constexpr std::int64_t kFigureInFrames = 10'000;
  return (model.clock.frames() + kStartInFrames) *
             std::max<std::int64_t>(std::ssize(model.actors), 1) +
         kFigureInFrames * std::ssize(model.system<Measures>().profiled);
}

/// A project's folder has no input, so only its profile says anything.
std::vector<std::string> measures_of(const Spec& spec, const SweepSettings& settings) {
  const bool is_project =
      find_given(spec.document(), "game") != nullptr && scenario_for_project(spec.name());
  return settings.measures.empty() && is_project ? std::vector<std::string>{"hero.profile.*"}
                                                 : settings.measures;
}

std::string on_one_line(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return text;
}

void append_values(std::string& out, const std::vector<Override>& values) {
  for (const auto& [name, value] : values) {
    if (value.is_number()) {
      append_number(out, value.number());
    } else {
      append_csv_text(out, on_one_line(cell_text(value)));
    }
    out += ',';
  }
}

void append_row(std::string& out, const SweepRow& row) {
  append_values(out, row.values);
  for (const double measure : row.measures) {
    if (!std::isnan(measure)) append_number(out, measure);
    out += ',';
  }
  out += row.passed ? "1," : "0,";
  append_csv_text(out, row.error);
  out += '\n';
}

std::string unquoted(std::string_view cell) {
  if (!cell.starts_with('"')) return std::string(cell);
  std::string text;
  for (std::size_t i = 1; i + 1 < cell.size(); i += cell[i] == '"' ? 2 : 1) text += cell[i];
  return text;
}

/// Binds trial values, to learn which measures the runs have and whether any can start.
class DryRun {
 public:
  explicit DryRun(const Spec& spec) : spec_(spec) { note(*spec.bind().model); }

  /// Tries some of `count` choices, evenly spread, until one binds; with `all`, every choice.
  bool any_binds(std::int64_t count, bool all,
                 FunctionRef<std::vector<Override>(std::int64_t)> choice) {
    constexpr std::int64_t kTrials = 33;
    const std::int64_t trials = all ? count : std::min(count, kTrials);
    bool bound = false;
    for (std::int64_t i = 0; i < trials && (all || !bound); ++i) {
      try {
        note(*spec_.bind(choice(i * (count - 1) / std::max<std::int64_t>(trials - 1, 1))).model);
        bound = true;
      } catch (const Error& error) {
        if (i == 0) first_error = error.what();
      }
    }
    return bound;
  }

  std::vector<std::string> measures;
  std::int64_t most_work = 1;
  std::string first_error;

 private:
  void note(const Model& model) {
    most_work = std::max(most_work, work_of(model));
    const auto add = [&](const std::string& name) {
      if (seen_.insert(name).second) measures.push_back(name);
    };
    for (const Measures::Formula& measure : model.system<Measures>().measures)
      add(measure.name.text);
    for (const Measures::BuiltIn& measure : model.system<Measures>().built_in) add(measure.name);
  }

  const Spec& spec_;
  std::set<std::string> seen_;
};

}  // namespace

Sweep::Sweep(const Spec& spec, const SweepSettings& settings)
    : spec_(with_profile_measures(spec, measures_of(spec, settings))),
      plan_(settings, *spec_.bind().model) {
  try_values();
  check_effects();
  choose_columns(measures_of(spec, settings));
  choose_twin();
}

void Sweep::try_values() {
  DryRun dry_run(spec_);
  const bool some_run_binds =
      dry_run.any_binds(plan_.runs(), false, [&](std::int64_t run) { return plan_.values(run); });
  for (const SweepAxis& axis : plan_.axes()) {
    // Another model or machine may bring measures of its own.
    const bool names_things =
        !std::all_of(axis.values.begin(), axis.values.end(), std::mem_fn(&Json::is_number));
    const auto alone = [&](std::int64_t i) {
      return std::vector<Override>{{axis.name, axis.value(i)}};
    };
    if (!dry_run.any_binds(axis.count, names_things, alone) && !some_run_binds)
      throw Error(dry_run.first_error);
  }
  measures_ = std::move(dry_run.measures);
  work_per_run_ = dry_run.most_work;
}

void Sweep::check_effects() {
  // Another machine or formula may be the one that reads a value, so each run is a fresh chance.
  constexpr std::int64_t kMostTried = 1000;
  std::int64_t choices = 1;
  std::vector<const SweepAxis*> lists;
  for (const SweepAxis& axis : plan_.axes()) {
    if (std::all_of(axis.values.begin(), axis.values.end(), std::mem_fn(&Json::is_number)))
      continue;
    lists.push_back(&axis);
    choices *= axis.count;
  }
  if (choices > kMostTried) return;
  std::map<std::string, std::int64_t> idle_counts;
  std::int64_t tried = 0;
  for (std::int64_t choice = 0; choice < choices; ++choice) {
    std::int64_t run = 0;
    std::int64_t rest = choice;
    for (const SweepAxis* axis : lists)
      run += std::exchange(rest, rest / axis->count) % axis->count * axis->stride;
    try {
      for (const IdleChange& idle : find_idle_changes(spec_, plan_.values(run))) {
        if (idle.hidden_from.empty()) {
          ++idle_counts[idle.message];
        } else if (std::count(warnings_.begin(), warnings_.end(), idle.message) == 0) {
          warnings_.push_back(idle.message);
        }
      }
      ++tried;
    } catch (const Error&) {
      continue;  // That run's row will tell of it.
    }
  }
  for (const auto& [message, count] : idle_counts) {
    if (count == tried) fail(Place::in(spec_.name()), "{}", message);
  }
}

Fingerprint Sweep::fingerprint() const { return Fingerprint(spec_); }

void Sweep::choose_columns(const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    if (std::none_of(measures_.begin(), measures_.end(),
                     [&](const std::string& name) { return matches_pattern(name, pattern); })) {
      fail({}, "no measure matches '{}'{}", pattern, suggest(pattern, measures_));
    }
  }
  std::erase_if(measures_, [&](const std::string& name) {
    return !patterns.empty() && std::none_of(patterns.begin(), patterns.end(), [&](const auto& p) {
      return matches_pattern(name, p);
    });
  });
  if (!patterns.empty()) wanted_ = {{measures_.begin(), measures_.end()}, true};

  std::set<std::string> taken;
  const auto add = [&](std::string name) {
    while (!taken.insert(name).second) name.insert(0, "run.");
    columns_.push_back(name);
  };
  for (const SweepAxis& axis : plan_.axes()) add(axis.name);
  for (const std::string& name : measures_) {
    measure_index_.emplace(name, measure_index_.size());
    add(name);
  }
  add("passed");
  add("error");
}

std::string Sweep::header() const {
  std::string line;
  for (const std::string& name : columns_) {
    append_csv_text(line, on_one_line(name));
    line += &name == &columns_.back() ? '\n' : ',';
  }
  return line;
}

SweepRow Sweep::perform(const Spec& spec, std::int64_t run,
                        const std::atomic<bool>& cancelled) const {
  SweepRow row{plan_.values(run), std::vector<double>(measures_.size(), kNull), false, {}};
  CancelCheck watch(cancelled);
  try {
    const Setup setup = spec.bind(row.values);
    std::vector<Observer*> observers;
    if (work_of(*setup.model) > kWorkPerBatch) observers.push_back(&watch);
    const RunResult result =
        wanted_ ? feelbench::run(setup, observers, *wanted_) : feelbench::run(setup, observers);
    for (const MeasureResult& measure : result.measures) {
      const auto column = measure_index_.find(measure.name);
      if (column != measure_index_.end()) row.measures[column->second] = measure.value;
    }
    row.passed = result.passed();
  } catch (const Error& error) {
    row.error = on_one_line(error.what());
  }
  return row;
}

void Sweep::run(std::int64_t first, std::int64_t end, std::int64_t threads,
                FunctionRef<void(std::string_view)> take) const {
  ThreadPool pool(threads);
  const std::int64_t fair_share = (end - first) / (std::int64_t{16} * pool.threads());
  const std::int64_t batch =
      std::max<std::int64_t>(std::min(kWorkPerBatch / work_per_run_, fair_share), 1);
  std::atomic<bool> cancelled = false;
  const auto hand_over = [&](std::string_view lines) {
    try {
      take(lines);
    } catch (...) {
      cancelled = true;
      throw;
    }
  };
  pool.while_waiting = [&] { hand_over({}); };
  pool.map<std::string>((end - first + batch - 1) / batch,
                        [&](std::int64_t index) {
                          std::string lines;
                          const std::int64_t begin = first + index * batch;
                          for (std::int64_t i = begin;
                               i < std::min(begin + batch, end) && !cancelled; ++i)
                            append_row(lines, perform(i, cancelled));
                          return lines;
                        },
                        [&](std::int64_t, const std::string& lines) {
                          hand_over(lines);
                          return true;
                        });
}

std::optional<SweepRow> Sweep::decode(std::int64_t run, std::string_view line) const {
  if (run < 0 || run >= plan_.runs()) return std::nullopt;
  SweepRow row{plan_.values(run), {}, false, {}};
  std::string start;
  append_values(start, row.values);
  if (!line.starts_with(start)) return std::nullopt;
  line.remove_prefix(start.size());
  row.measures.reserve(measures_.size());
  while (row.measures.size() < measures_.size()) {
    const std::size_t comma = line.find(',');
    const std::optional<double> number = comma == 0 ? kNull : parse_number(line.substr(0, comma));
    if (comma == std::string_view::npos || !number) return std::nullopt;
    row.measures.push_back(*number);
    line.remove_prefix(comma + 1);
  }
  if (!line.starts_with("0,") && !line.starts_with("1,")) return std::nullopt;
  row.passed = line[0] == '1';
  row.error = unquoted(line.substr(2));
  return row;
}

}  // namespace feelbench
