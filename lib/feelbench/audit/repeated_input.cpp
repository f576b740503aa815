// One press is played against none, and the difference followed in the velocity and the variables.
// It acts twice if that difference comes in equal parts, or doubles where a frame has two steps.
#include <algorithm>
#include <map>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/dialect.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/measures/presses.hpp"

namespace feelbench::auditing {
namespace {

/// In fixed steps, or frames. Whatever acts for as long as a button is held then does so many
/// times.
constexpr int kHeldSteps = 6;
constexpr double kWatchedAfter = 0.2;

/// By a column's name within the actor: its value in each row from the press on.
using Responses = std::map<std::string, std::vector<double>>;

double peak_of(const std::vector<double>& series) {
  const auto [low, high] = std::minmax_element(series.begin(), series.end());
  return *high > -*low ? *high : *low;
}

/// Equal leaps, each of which adds to those before.
struct Leaps {
  int count = 0;
  double size = 0;
};

Leaps leaps_in(const std::vector<double>& series) {
  Leaps leaps;
  const double way = sign(peak_of(series));
  std::vector<double> changes;
  for (std::size_t row = 1; row < series.size(); ++row)
    changes.push_back(way * (series[row] - series[row - 1]));
  const auto first = std::find_if(changes.begin(), changes.end(),
                                  [](double change) { return std::abs(change) > 1e-9; });
  if (first == changes.end() || *first < 0) return leaps;
  leaps.size = *first;
  for (std::size_t row = 0; row < changes.size(); ++row) {
    if (changes[row] < 0.1 * leaps.size ||
        way * series[row + 1] < (0.6 * leaps.count + 0.9) * leaps.size)
      continue;
    if (std::abs(changes[row] / leaps.size - 1) > 0.3) return {};
    ++leaps.count;
  }
  return leaps;
}

class RepeatCheck {
 public:
  RepeatCheck(AuditContext& audit, const Actor& actor, std::string button, Ticks time)
      : audit_(audit),
        actor_(actor),
        button_(std::move(button)),
        fixed_(audit.model().clock.fixed_hz()),
        rate_(fixed_.value_or(audit.model().clock.hz())),
        pressed_at_(std::ceil(to_seconds(time) * rate_ / 2 - 1e-6) * 2 / rate_) {}

  void run() {
    if (fixed_ && compare_clocks()) return;
    // With several frames to a step, what a frame does and what a step does come apart.
    const double frames = fixed_ ? 4 : 1;
    for (const auto& [name, series] : response(frames, 1, kHeldSteps)) {
      const Leaps leaps = leaps_in(series);
      const bool lasts = name.starts_with("vel.") || std::abs(series.back()) > 1.9 * leaps.size;
      // A counter or a dash goes on for many steps by design, but the push of a jump does not.
      const bool may_be_many = name == "vel.y" && peak_of(series) > 0;
      if (leaps.count < 2 || !lasts || (leaps.count > 2 && !may_be_many)) continue;
      // What acts while the button is held does less after a tap.
      if (leaps_in(response(frames, 1, 1).at(name)).count != leaps.count) continue;
      // An acceleration that is over in a few steps shrinks with them.
      const Leaps finer = leaps_in(response(2 * frames, 2, kHeldSteps).at(name));
      if (finer.count < 2 || std::abs(finer.size / leaps.size - 1) > 0.3 ||
          (leaps.count > 2 && finer.count <= leaps.count))
        continue;
      return report(
          name, leaps.count,
          fmt::format("it changes {} by {:.3g}, {} times over", name, leaps.size, leaps.count),
          "Act on the press in one place, and clear what remembers it once it has acted.");
    }
  }

 private:
  bool compare_clocks() {
    const AuditSettings& settings = audit_.settings();
    const double own = audit_.model().clock.hz();
    const bool whole = audit_.game() == nullptr || std::fmod(rate_, 2) == 0;
    if (!whole || std::min(own, settings.rates.empty() ? own : settings.rates.front()) >= rate_)
      return false;
    const Responses halved = response(0.5, 1, kHeldSteps);
    for (const auto& [name, series] : response(1, 1, kHeldSteps)) {
      const double once = peak_of(series);
      const double twice = peak_of(halved.at(name));
      const bool doubles = std::abs(twice - 2 * once) < 0.4 * std::abs(once);
      const bool cancels = twice == 0 && std::abs(once) == 1 && series.back() == once;
      if (std::abs(once) < 1e-6 || !(doubles || cancels)) continue;
      // A press that is scaled by the frame's length doubles too, but then with one step as well.
      if (std::abs(peak_of(response(0.5, 0.5, kHeldSteps).at(name)) / once - 1) > 0.3) continue;
      report(name, 2,
             fmt::format("in a frame with two fixed steps, as at {:g} Hz, it changes {} by {:.3g} "
                         "and not by {:.3g}",
                         rate_ / 2, name, twice, once),
             actor_.playback ? std::string(dialect_of(audit_.model(), actor_).read_press_once)
                             : fmt::format("Read the press in the fixed step itself, with "
                                           "`pressed({})`, or clear the flag "
                                           "that carries it there once it has acted.",
                                           button_));
      return true;
    }
    return false;
  }

  void report(const std::string& name, int times, const std::string& how, std::string fix) {
    audit_.add(
        {Flaw::repeated_input, actor_.name, to_ticks(pressed_at_), static_cast<double>(times),
         "times",
         fmt::format("one press of '{}' acts on {} more than once: {}", button_, actor_.name, how),
         std::move(fix),
         line_for(audit_, actor_,
                  {.shows_in = {name}, .from = {"pressed", "input." + button_}, .words = {"+="}})},
        {}, button_);
  }

  /// The difference that a press makes, with frames and fixed steps at those multiples of the rate.
  [[nodiscard]] Responses response(double frames, double steps, int held) const {
    OtherClock clock{.hz = rate_ * frames,
                     .seconds = pressed_at_ + kHeldSteps / rate_ + kWatchedAfter};
    if (fixed_) clock.fixed_hz = rate_ * steps;
    Json input = Json::list();
    const double released_at = pressed_at_ + held / rate_;
    const Json written = audit_.retimed_input(actor_, clock);
    for (Json entry : written.items()) {
      entry.erase(button_);
      if (entry.members().size() > 1 && entry.at("at").number() < pressed_at_) input.push(entry);
    }
    const auto pressing = [&](double delay) {
      Json timeline = input;
      for (const auto& [time, down] : {std::pair{pressed_at_, true}, {released_at, false}})
        timeline.push(Json::object({{"at", std::max(time + delay - 1e-7, 0.0)}, {button_, down}}));
      return record(clock, timeline);
    };
    // A press after the end is as good as none, and leaves the button a button.
    const Responses without = pressing(1 + kHeldSteps / rate_);
    Responses with = pressing(0);
    for (auto& [name, series] : with) {
      const std::vector<double>& plain = without.at(name);
      std::transform(series.begin(), series.end(), plain.begin(), series.begin(), std::minus<>());
    }
    return with;
  }

  [[nodiscard]] Responses record(const OtherClock& clock, const Json& input) const {
    const Variation run =
        audit_.vary("pressed", clock,
                    {{"windows", {}},
                     {"measures", {}},
                     {"expect", {}},
                     {"actors", Json::object({{actor_.name, Json::object({{"input", input}})}})}});
    const std::string prefix = actor_.name + ".";
    Responses values;
    std::vector<std::pair<Slot, std::vector<double>*>> followed;
    for (const Column& column : all_columns(run.model().layout)) {
      const Channel& channel = *column.channel;
      if (channel.name == prefix + "vel" ||
          (channel.name.starts_with(prefix) && channel.use.user && channel.size > 0))
        followed.emplace_back(column.slot, &values[column.name.substr(prefix.size())]);
    }
    run.play([&](const State& state) {
      if (to_seconds(state.moment.now) < pressed_at_ - 1e-6) return;
      for (const auto& [slot, series] : followed) series->push_back(state[slot]);
    });
    return values;
  }

  AuditContext& audit_;
  const Actor& actor_;
  std::string button_;
  std::optional<double> fixed_;
  double rate_;
  double pressed_at_;  ///< On a frame of each of the clocks that are tried.
};

void check_repeated_input(AuditContext& audit, const Actor& actor) {
  const Clock& clock = audit.model().clock;
  for (const InputChannel& input : actor.input->channels()) {
    if (!input.set || !input.read || !input.is_button || input.size != 1) continue;
    const Presses presses(actor, input);
    if (presses.count() > 0 && presses.frame(0) < clock.frames())
      RepeatCheck(audit, actor, input.name, clock.time_of(presses.frame(0))).run();
  }
}

}  // namespace

Check repeated_input_check() { return {.of_design = check_repeated_input}; }

}  // namespace feelbench::auditing
