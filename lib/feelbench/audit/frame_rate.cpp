#include <algorithm>
#include <array>

#include "feelbench/audit/camera_easing.hpp"
#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/dialect.hpp"
#include "feelbench/audit/dropped_time.hpp"
#include "feelbench/audit/rate_gaps.hpp"
#include "feelbench/audit/rate_run.hpp"
#include "feelbench/base/text.hpp"

namespace feelbench::auditing {
namespace {

/// Multiples of the lowest rate. They are irregular, so that no timer's length suits them all.
constexpr std::array kSlowRates{1.0, 1.071, 1.157, 1.237, 1.377, 1.497, 1.633, 1.811};
/// Each transition that an actor takes by itself may come a frame late. After this many, runs
/// have drifted too far apart to be compared.
constexpr int kMostOwnChanges = 30;
/// Slow frames run past the end, so that the last rows have neighbours.
constexpr int kOverrun = kMostOwnChanges + 8;
constexpr int kGamesLastFrames = 6;
/// The tolerance is a share of how far a signal travels in this long.
constexpr double kPaceSeconds = 3;
constexpr double kLongestComparison = 300;
constexpr double kMostValues = 5e7;

/// A grid actor chooses only between steps, so a frame's lateness can cost it a whole step, or send
/// it another way. Its mover is exact at any rate.
bool moves_in_steps(const Actor& actor) { return actor.traits.on_grid; }

struct RatePair {
  [[nodiscard]] double dt() const { return 1 / slow.hz - 1 / fast.hz; }

  RateRun slow;
  RateRun fast;
  int factor;
};

/// Where a signal depends on the rate.
struct Dependence {
  std::size_t signal = 0;
  double first = kNull;
  double worst_at = 0;
  double worst = 0;  ///< In tolerances.
};

class RateComparison {
 public:
  explicit RateComparison(AuditContext& audit)
      : audit_(audit), rates_(audit.settings().rates), signals_(signals_of(audit)) {
    const double per_second =
        2 * rates_.back() * static_cast<double>((signals_.size() + 1) * kSlowRates.size());
    seconds_ = std::min({audit.seconds(), kLongestComparison, kMostValues / per_second});
    if (seconds_ < audit.seconds()) {
      audit.note(fmt::format("frame rates were compared over the first {:.3g} s only", seconds_));
    }
    if (audit.game() != nullptr)
      seconds_ = std::min(seconds_, audit.seconds() - kGamesLastFrames / rates_.front());
    record_pairs(1);
  }

  void check(const Actor& actor) {
    // A path says more than a facing, and either more than the variables that they follow from.
    Dependence found;
    const auto own = std::partition_point(
        signals_.begin(), signals_.end(),
        [&](const Signal& signal) { return signal.actor->index < actor.index; });
    for (auto i = static_cast<std::size_t>(own - signals_.begin());
         i < signals_.size() && signals_[i].actor == &actor; ++i) {
      if (found.worst > 0 && signals_[i].channel != signals_[found.signal].channel) break;
      const Dependence candidate = dependence(i);
      if (candidate.worst > found.worst) found = candidate;
    }
    if (found.worst > 0) return report(found);
    for (StateId id = 1; id < actor.machine.chart().states.size(); ++id) check_state(actor, id);
  }

 private:
  /// All pairs must differ for a finding, so the rest are played only once the first does.
  void record_pairs(std::size_t count = kSlowRates.size()) {
    pairs_.reserve(kSlowRates.size());
    while (pairs_.size() < count) {
      double hz = rates_.front() * kSlowRates.at(pairs_.size());
      if (audit_.game() != nullptr) hz = std::round(hz);
      const int factor = std::max(2, static_cast<int>(std::lround(rates_.back() / hz)));
      pairs_.push_back({record(hz, 1), record(hz * factor, factor), factor});
    }
  }

  [[nodiscard]] RateRun record(double hz, int input_every) const {
    // A game may well end soon after its scenario does, so its last rows are not compared instead.
    const double seconds =
        audit_.game() != nullptr ? audit_.seconds() : seconds_ + kOverrun / rates_.front();
    return {audit_.vary("compared", {.hz = hz, .seconds = seconds, .input_every = input_every}),
            signals_};
  }

  /// A gap for each row of the pair's slow run.
  [[nodiscard]] std::vector<double> gaps_of(const RatePair& pair, std::size_t index) const {
    const Signal& signal = signals_[index];
    const std::vector<double> slow = pair.slow.compared(index, signal);
    const std::vector<double> fast = pair.fast.compared(index, signal);
    const bool is_variable = signal.unit.empty();
    const int most_changes = moves_in_steps(*signal.actor) && !is_variable ? 0 : kMostOwnChanges;
    std::vector<double> gaps;
    for (int row = 0; row <= seconds_ * pair.slow.hz + 2; ++row) {
      const int changes = pair.slow.own_changes(row / pair.slow.hz);
      gaps.push_back(changes > most_changes
                         ? 0
                         : gap_beyond_shift(slow, fast, pair.factor, row, signal.slack + changes));
    }
    return gaps;
  }

  [[nodiscard]] Dependence dependence(std::size_t index) {
    const Signal& signal = signals_[index];
    const std::vector<double> first = gaps_of(pairs_[0], index);
    if (std::all_of(first.begin(), first.end(),
                    [&](double gap) { return std::abs(gap) <= signal.least; }))
      return {index};
    record_pairs();
    std::vector<std::vector<double>> gaps;
    gaps.reserve(pairs_.size());
    for (const RatePair& pair : pairs_) gaps.push_back(gaps_of(pair, index));
    const std::vector<double> values = pairs_[0].slow.compared(index, signal);

    Dependence found{index};
    Allowance allowance(values, static_cast<std::size_t>(kPaceSeconds * rates_.front()),
                        signal.least, signal.share);
    for (std::size_t row = 1; static_cast<double>(row) <= seconds_ * rates_.front(); ++row) {
      const double time = static_cast<double>(row) / rates_.front();
      std::array<RateGap, kSlowRates.size()> now;
      for (std::size_t i = 0; i < pairs_.size(); ++i) {
        // Each pair's input waits for frames of its own, so its events come a little apart.
        const auto middle = gaps[i].begin() + std::lround(time * pairs_[i].slow.hz);
        now[i] = {pairs_[i].dt(), *std::max_element(middle - 1, middle + 2, [](double a, double b) {
                    return std::abs(a) < std::abs(b);
                  })};
      }
      allowance.advance(row, now[0].gap);
      const double excess = steady_gap(now, 3 * allowance.longest_step()) / allowance.at(row);
      if (excess <= 1) continue;
      if (found.worst == 0) found.first = time;
      if (excess > found.worst * 1.001) found = {index, found.first, time, excess};
    }
    return found;
  }

  /// The audit's rates and the scenario's own, with the input as it was written.
  const std::vector<RateRun>& plain_runs() {
    if (!plain_.empty()) return plain_;
    std::set<double> rates(rates_.begin(), rates_.end());
    rates.insert(audit_.model().clock.hz());
    for (const double hz : rates) plain_.push_back(record(hz, 0));
    return plain_;
  }

  /// Each run's value at `time`, or at the turning point near it if they all have one.
  std::pair<std::string, std::vector<double>> values_near(std::size_t index, double time) {
    std::vector<double> at_time;
    std::array<std::vector<double>, 2> turns;
    for (const RateRun& run : plain_runs()) {
      const std::vector<double>& series = run.series[index];
      const auto row = [&](double seconds) {
        return series.begin() +
               std::clamp<std::ptrdiff_t>(std::lround(seconds * run.hz), 0, std::ssize(series) - 1);
      };
      at_time.push_back(*row(time));
      const auto first = row(time - 0.2);
      const auto last = row(time + 0.2);
      const auto [low, high] = std::minmax_element(first, last + 1);
      if (*high > std::max(*first, *last)) turns[0].push_back(*high);
      if (*low < std::min(*first, *last)) turns[1].push_back(*low);
    }
    if (turns[0].size() == at_time.size()) return {"it peaks at", turns[0]};
    if (turns[1].size() == at_time.size()) return {"it turns back at", turns[1]};
    return {fmt::format("at {:.3g} s it is", time), at_time};
  }

  void add(const Actor& actor, double time, const std::string& lead,
           const std::vector<double>& values, const std::string& unit, std::string fix,
           const Place& place) {
    std::vector<std::string> parts;
    double lowest = kInfinity;
    double highest = -kInfinity;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::isnan(values[i])) continue;
      parts.push_back(fmt::format("{:.3f} at {} Hz", values[i], plain_runs()[i].hz));
      lowest = std::min(lowest, values[i]);
      highest = std::max(highest, values[i]);
    }
    audit_.add({Flaw::frame_rate, actor.name, to_ticks(time), highest - lowest, unit,
                fmt::format("{} {}, a spread of {:.3g}{}{}", lead, join(parts, ", "),
                            highest - lowest, unit.empty() ? "" : " ", unit),
                std::move(fix), place});
  }

  /// Whether the gaps shrink with `dt`, as an error of integration does.
  [[nodiscard]] static bool converges(const std::vector<double>& values, double extent) {
    const std::size_t last = values.size() - 1;
    return std::abs(values[last] - values[0]) < 0.5 * extent &&
           (last < 2 ||
            std::abs(values[last] - values[last - 1]) < 0.5 * std::abs(values[1] - values[0]));
  }

  [[nodiscard]] Place line_of(const Signal& signal) const {
    Clue clue{.shows_in = {signal.name.substr(signal.actor->name.size() + 1)},
              .words = {"+=", "lerp"},
              .per_frame = true};
    if (signal.name.ends_with(".pos.y")) clue.words = {"+=", "dt"};
    if (signal.channel.ends_with(".pos")) clue.shows_in = motion_along({&signal.name.back(), 1});
    return line_for(audit_, *signal.actor, clue);
  }

  void report(const Dependence& found) {
    const Signal& signal = signals_[found.signal];
    const auto [verb, values] = values_near(found.signal, found.worst_at);
    const std::vector<double>& series = plain_runs().back().series[found.signal];
    const auto [low, high] = std::minmax_element(series.begin(), series.end());
    std::string fix =
        "Scale what is added each frame by `dt`, and write a factor `k` as `pow(k, 60 * dt)`.";
    if (signal.channel.ends_with(".pos") && converges(values, *high - *low)) {
      fix =
          "Move by the frame's mean velocity: apply half of an acceleration before the move, and "
          "half in `after_move`. Write a factor `k` as `pow(k, 60 * dt)`.";
    }
    fix += " Or run it in `fixed_update`, with clock.fixed_hz and clock.interpolate.";
    if (signal.actor->playback) {
      fix = dialect_of(audit_.model(), *signal.actor).heed_frame_rate;
    } else if (signal.channel.ends_with(".pos") && signal.actor->traits.integrates) {
      fix =
          "A rigid body needs a fixed step: set clock.fixed_hz, and call `add_force` in "
          "`fixed_update`. Scale by `dt` whatever `update` adds to `pos` or `vel`.";
    }
    add(*signal.actor, found.first,
        fmt::format("{} depends on the frame rate: {}", signal.name, verb), values, signal.unit,
        fix, line_of(signal));
  }

  void check_state(const Actor& actor, StateId id) {
    const double first =
        pairs_[0].slow.seconds_in(actor, id) - pairs_[0].fast.seconds_in(actor, id);
    if (!(std::abs(first) > 3 / pairs_[0].slow.hz)) return;
    record_pairs();
    std::vector<RateGap> gaps;
    for (const RatePair& pair : pairs_) {
      const double gap = pair.slow.seconds_in(actor, id) - pair.fast.seconds_in(actor, id);
      // A stay in row 0 alone is the machine finding its first state.
      if (std::isnan(gap) || pair.slow.seconds_in(actor, id) * pair.fast.seconds_in(actor, id) == 0)
        return;
      gaps.push_back({pair.dt(), gap});
    }
    const RateRun& slowest = pairs_[0].slow;
    const int changes = slowest.own_changes(to_seconds(slowest.stay(actor, id).ended));
    const double slack = (2 + std::max(changes, 1)) / slowest.hz;
    if (changes > kMostOwnChanges || steady_gap(gaps, slack) <= slack) return;
    // A lost step is as long at every rate, and a count of frames is not.
    if (moves_in_steps(actor) && std::abs(gaps.front().gap) - std::abs(gaps.back().gap) <= slack)
      return;
    std::vector<double> lengths;
    for (const RateRun& run : plain_runs()) lengths.push_back(run.seconds_in(actor, id));
    add(actor, to_seconds(pairs_[0].fast.stay(actor, id).began),
        fmt::format("{}'s time in the state '{}' depends on the frame rate: in seconds it is",
                    actor.name, actor.machine.chart().states[id].id.text),
        lengths, "s", "Count seconds and not frames: use `after`, or give a clip its own `hz`.",
        actor.machine.chart().states[id].id.place);
  }

  AuditContext& audit_;
  const std::vector<double>& rates_;
  std::vector<Signal> signals_;
  double seconds_ = 0;
  std::vector<RatePair> pairs_;
  std::vector<RateRun> plain_;
};

void check_frame_rate(AuditContext& audit) {
  const std::vector<double>& rates = audit.settings().rates;
  if (rates.empty() || rates.front() == rates.back()) return;
  const auto is_open = [&](const auto& actor) {
    return !audit.has_found(Flaw::frame_rate, actor->name);
  };
  const auto& actors = audit.model().actors;
  if (audit.is_trial() && std::none_of(actors.begin(), actors.end(), is_open)) return;
  find_dropped_time(audit);
  RateComparison comparison(audit);
  for (const auto& actor : actors) comparison.check(*actor);
}

}  // namespace

Check frame_rate_check() {
  return {.experiment = check_frame_rate, .of_actor = compare_camera_easing};
}

}  // namespace feelbench::auditing
