#include <memory>

#include "feelbench/audit/timing.hpp"
#include "feelbench/base/maths.hpp"
#include "feelbench/game/progress.hpp"
#include "output.hpp"
#include "scenario_options.hpp"

namespace feelbench::cli {
namespace {

struct WindowArguments : ScenarioArguments {
  /// An entry of `windows`; null if no flag asks for one.
  [[nodiscard]] Json asked() const {
    Json window;
    const auto take = [&](std::string_view key, const auto& value) {
      if (value) window[key] = *value;
    };
    take("press", press);
    take("goal", goal);
    take("actor", actor);
    take("nth", nth);
    take("range", range);
    take("timing_error", timing_error);
    take("aim", aim);
    if (!window.is_null() && !(press && goal)) fail({}, "give both --press and --goal");
    return window;
  }

  std::optional<std::string> press;
  std::optional<std::string> goal;
  std::optional<std::string> actor;
  std::optional<double> nth;
  std::optional<double> range;
  std::optional<double> timing_error;
  std::optional<std::string> aim;
};

/// Shows how the search goes, for a game whose every run takes a while.
class TrialCounter final : public Observer {
 public:
  void observe(const State& state) override {
    if (state.moment.frame == 0) progress_.tick(fmt::format("{} runs", ++runs_));
  }
  [[nodiscard]] bool sees_every_pass() const override { return true; }

 private:
  feelbench::Progress progress_{"moving the press"};
  int runs_ = 0;
};

Json windows_of(const WindowArguments& arguments) {
  const auto [spec, setup] = arguments.load();
  TrialCounter counter;
  return timing_windows(
      spec, arguments.asked(),
      setup.play_again ? std::vector<Observer*>{&counter} : std::vector<Observer*>{});
}

int measure_windows(const WindowArguments& arguments) {
  const Json windows = windows_of(arguments);
  std::vector<std::vector<std::string>> table{{""}};
  bool all_open = true;
  for (const Json::Member& window : windows.members()) {
    all_open = all_open && window.value.at("frames").number() > 0;
    table[0].push_back(window.key);
    std::size_t row = 0;
    for (const Json::Member& measure : window.value.members()) {
      if (++row == table.size()) table.push_back({measure.key});
      table[row].push_back(brief(measure.value.is_null() ? kNull : measure.value.number()));
    }
  }
  if (arguments.json) {
    print_json(Json::object({{"windows", windows}}));
  } else {
    print_table(table);
  }
  return all_open ? kSuccess : kFailure;
}

}  // namespace

void add_window_command(CLI::App& program) {
  const auto arguments = std::make_shared<WindowArguments>();
  CLI::App& command = add_command(
      program, "window", "Find how much earlier or later a press could come and still succeed.",
      "feelbench window scenarios/timing/gap.json --press jump --goal \"hero.grounded and "
      "hero.pos.x > 9\" --timing-error 0.04",
      [arguments] { return measure_windows(*arguments); });
  arguments->add_to(command);
  command.add_option(
      "--press", arguments->press,
      "The input whose press is moved. Without it, the scenario's `windows` are shown.");
  command.add_option("--goal", arguments->goal,
                     "A condition that must hold on some row, or an expression over the run.");
  command.add_option("--actor", arguments->actor, "Whose press it is, if several actors have one.");
  command.add_option("--nth", arguments->nth, "Which press of that input; by default the first.");
  command.add_option("--range", arguments->range, "Seconds to search on each side; by default 1.");
  command.add_option("--timing-error", arguments->timing_error,
                     "The standard deviation of players' timing in seconds, for a success rate.");
  command.add_option("--aim", arguments->aim, "What players aim at: press (as written) or middle.");
}

}  // namespace feelbench::cli
