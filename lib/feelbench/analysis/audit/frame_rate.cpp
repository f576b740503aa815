#include <algorithm>
#include <array>

#include "feelbench/analysis/audit/checks.hpp"
#include "feelbench/analysis/audit/rate_gaps.hpp"
#include "feelbench/core/text.hpp"
#include "feelbench/sim/actor_scripts.hpp"
#include "feelbench/sim/measures.hpp"

namespace feelbench::auditing {
namespace {

/// Multiples of the lowest rate. They are irregular, so that no timer's length suits them all.
constexpr std::array kSlowRates{1.0, 1.071, 1.157, 1.237, 1.377, 1.497, 1.633, 1.811};
/// Slow frames run past the end, so that the last rows have neighbours.
constexpr int kOverrun = 8;
constexpr double kMostValues = 5e7;

/// A number that is compared between rates.
struct Signal {
  /// A facing is compared by its direction's parts, which do not wrap.
  enum class Form : std::uint8_t { plain, cosine, sine };

  const Actor* actor = nullptr;
  std::string channel;
  int part = 0;
  std::string name;
  std::string unit;
  double least = 0;  ///< The smallest gap that counts.
  double share = 0;  ///< The same, as a share of its extent so far.
  int slack = 2;     ///< The shift in slow frames that is put down to sampling.
  Form form = Form::plain;
};

bool is_measured(const Model& model, const std::string& channel) {
  const auto names_it = [&](const Measures::Formula& formula) {
    return formula.text.text.find(channel) != std::string::npos;
  };
  const Measures& measures = *model.measures;
  return std::any_of(measures.measures.begin(), measures.measures.end(), names_it) ||
         std::any_of(measures.expectations.begin(), measures.expectations.end(), names_it);
}

/// Each actor's position and facing, and those of its `vars` that the scenario measures.
std::vector<Signal> signals_of(const Inquiry& inquiry) {
  const Model& model = inquiry.model();
  const double share = inquiry.settings().tolerance;
  std::vector<Signal> signals;
  for (const auto& actor : model.actors) {
    if (actor->playback) continue;
    const auto add = [&](const std::string& channel, int size, Signal signal) {
      signal.actor = actor.get();
      signal.channel = actor->name + "." + channel;
      for (signal.part = 0; signal.part < size; ++signal.part) {
        signal.name = size == 1 ? signal.channel : signal.channel + '.' + "xyz"[signal.part];
        signals.push_back(signal);
      }
    };
    add("pos", model.dims,
        {.unit = length_unit(model), .least = unseen_distance(model, *actor), .share = share});
    // Feedback goes round once a frame, and is the cause of whatever it does to a facing.
    if (!inquiry.has_found(Flaw::camera_feedback)) {
      for (const Signal::Form form : {Signal::Form::cosine, Signal::Form::sine})
        add("facing", 1, {.unit = "deg", .least = 0.1, .share = share, .slack = 4, .form = form});
    }
    for (const ActorScripts::Variable& variable : actor->scripts->variables) {
      if (is_measured(model, actor->name + "." + variable.name.text))
        add(variable.name.text, variable.size, {.least = 1e-6, .share = 5 * share});
    }
  }
  return signals;
}

/// A state's first unbroken spell.
struct Stay {
  Ticks began = -1;
  Ticks last = -1;
  bool over = false;
};

struct Recording {
  Recording(const Variation& run, const std::vector<Signal>& signals)
      : hz(run.model().clock.hz()), series(signals.size()) {
    const Model& model = run.model();
    std::vector<Slot> slots;
    slots.reserve(signals.size());
    for (const Signal& signal : signals)
      slots.push_back(model.layout.find(signal.channel)->slot + static_cast<Slot>(signal.part));
    for (const auto& actor : model.actors) stays.emplace_back(actor->machine.chart().states.size());
    run.play([&](const State& state) {
      for (std::size_t i = 0; i < slots.size(); ++i) series[i].push_back(state[slots[i]]);
      for (const auto& actor : model.actors) note_stays(*actor, state);
    });
  }

  void note_stays(const Actor& actor, const State& state) {
    if (actor.playback) return;
    for (const StateId id : actor.machine.active(state)) {
      Stay& stay = stays[static_cast<std::size_t>(actor.index)][id];
      if (stay.began < 0) stay.began = state.moment.before;
      stay.over = stay.over || (stay.last >= 0 && stay.last < state.moment.before);
      if (!stay.over) stay.last = state.moment.now;
    }
  }

  [[nodiscard]] std::vector<double> compared(std::size_t index, const Signal& signal) const {
    std::vector<double> values = series[index];
    if (signal.form == Signal::Form::plain) return values;
    std::transform(values.begin(), values.end(), values.begin(),
                   signal.form == Signal::Form::cosine ? maths::cos_degrees : maths::sin_degrees);
    return values;
  }

  /// Null if the state was never entered.
  [[nodiscard]] double seconds_in(const Actor& actor, StateId id) const {
    const Stay& stay = stays[static_cast<std::size_t>(actor.index)][id];
    return stay.began < 0 ? kNull : to_seconds(stay.last - stay.began);
  }

  double hz;
  std::vector<std::vector<double>> series;
  std::vector<std::vector<Stay>> stays;  ///< By actor and state.
};

struct RatePair {
  [[nodiscard]] double dt() const { return 1 / slow.hz - 1 / fast.hz; }

  Recording slow;
  Recording fast;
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
  explicit RateComparison(Inquiry& inquiry)
      : inquiry_(inquiry), rates_(inquiry.settings().rates), signals_(signals_of(inquiry)) {
    const double per_second =
        2 * rates_.back() * static_cast<double>((signals_.size() + 1) * kSlowRates.size());
    seconds_ = std::min(inquiry.seconds(), kMostValues / per_second);
    if (seconds_ < inquiry.seconds()) {
      inquiry.report.notes.push_back(
          fmt::format("frame rates were compared over the first {:.3g} s only", seconds_));
    }
    for (const double multiple : kSlowRates) {
      const double hz = rates_.front() * multiple;
      const int factor = std::max(2, static_cast<int>(std::lround(rates_.back() / hz)));
      pairs_.push_back({record(hz, 1), record(hz * factor, factor), factor});
    }
  }

  void check(const Actor& actor) {
    // A path says more than a facing, and either more than the variables that they follow from.
    Dependence found;
    for (std::size_t i = 0; i < signals_.size(); ++i) {
      if (signals_[i].actor != &actor) continue;
      if (found.worst > 0 && signals_[i].channel != signals_[found.signal].channel) break;
      const Dependence candidate = dependence(i);
      if (candidate.worst > found.worst) found = candidate;
    }
    if (found.worst > 0) return report(found);
    for (StateId id = 1; id < actor.machine.chart().states.size(); ++id) check_state(actor, id);
  }

 private:
  [[nodiscard]] Recording record(double hz, int input_every) const {
    const double seconds = seconds_ + kOverrun / rates_.front();
    return {inquiry_.vary("compared", {.hz = hz, .seconds = seconds, .input_every = input_every}),
            signals_};
  }

  /// A gap for each row of the pair's slow run.
  [[nodiscard]] std::vector<double> gaps_of(const RatePair& pair, std::size_t index) const {
    const Signal& signal = signals_[index];
    const std::vector<double> slow = pair.slow.compared(index, signal);
    const std::vector<double> fast = pair.fast.compared(index, signal);
    std::vector<double> gaps;
    for (int row = 0; row <= seconds_ * pair.slow.hz + 2; ++row)
      gaps.push_back(gap_beyond_shift(slow, fast, pair.factor, row, signal.slack));
    return gaps;
  }

  [[nodiscard]] Dependence dependence(std::size_t index) const {
    const Signal& signal = signals_[index];
    std::vector<std::vector<double>> gaps;
    gaps.reserve(pairs_.size());
    for (const RatePair& pair : pairs_) gaps.push_back(gaps_of(pair, index));
    const std::vector<double> values = pairs_[0].slow.compared(index, signal);

    Dependence found{index};
    double lowest = values[0];
    double highest = values[0];
    double longest_step = 0;
    for (std::size_t row = 1; static_cast<double>(row) <= seconds_ * rates_.front(); ++row) {
      lowest = std::min(lowest, values[row]);
      highest = std::max(highest, values[row]);
      longest_step = std::max(longest_step, std::abs(values[row] - values[row - 1]));
      const double time = static_cast<double>(row) / rates_.front();
      std::array<RateGap, kSlowRates.size()> now;
      for (std::size_t i = 0; i < pairs_.size(); ++i) {
        // Each pair's input waits for frames of its own, so its events come a little apart.
        const auto near = gaps[i].begin() + std::lround(time * pairs_[i].slow.hz);
        now[i] = {pairs_[i].dt(), *std::max_element(near - 1, near + 2, [](double a, double b) {
                    return std::abs(a) < std::abs(b);
                  })};
      }
      const double excess = steady_gap(now, 3 * longest_step) /
                            std::max(signal.least, signal.share * (highest - lowest));
      if (excess <= 1) continue;
      if (found.worst == 0) found.first = time;
      if (excess > found.worst * 1.001) found = {index, found.first, time, excess};
    }
    return found;
  }

  /// The audit's rates and the scenario's own, with the input as it was written.
  const std::vector<Recording>& plain_runs() {
    if (!plain_.empty()) return plain_;
    std::set<double> rates(rates_.begin(), rates_.end());
    rates.insert(inquiry_.model().clock.hz());
    for (const double hz : rates) plain_.push_back(record(hz, 0));
    return plain_;
  }

  /// Each run's value at `time`, or at the turning point near it if they all have one.
  std::pair<std::string, std::vector<double>> values_near(std::size_t index, double time) {
    std::vector<double> at_time;
    std::array<std::vector<double>, 2> turns;
    for (const Recording& run : plain_runs()) {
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
           const std::vector<double>& values, const std::string& unit, std::string fix) {
    std::vector<std::string> parts;
    double lowest = kInfinity;
    double highest = -kInfinity;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::isnan(values[i])) continue;
      parts.push_back(fmt::format("{:.3f} at {} Hz", values[i], plain_runs()[i].hz));
      lowest = std::min(lowest, values[i]);
      highest = std::max(highest, values[i]);
    }
    inquiry_.add({Flaw::frame_rate, actor.name, to_ticks(time), highest - lowest, unit,
                  fmt::format("{} {}, a spread of {:.3g}{}{}", lead, join(parts, ", "),
                              highest - lowest, unit.empty() ? "" : " ", unit),
                  std::move(fix)});
  }

  /// Whether the gaps shrink with `dt`, as an error of integration does.
  [[nodiscard]] static bool converges(const std::vector<double>& values, double extent) {
    const std::size_t last = values.size() - 1;
    return std::abs(values[last] - values[0]) < 0.5 * extent &&
           (last < 2 ||
            std::abs(values[last] - values[last - 1]) < 0.5 * std::abs(values[1] - values[0]));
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
    add(*signal.actor, found.first,
        fmt::format("{} depends on the frame rate: {}", signal.name, verb), values, signal.unit,
        fix + " Or run it in `fixed_update`, with clock.fixed_hz and clock.interpolate.");
  }

  void check_state(const Actor& actor, StateId id) {
    std::vector<RateGap> gaps;
    for (const RatePair& pair : pairs_) {
      const double gap = pair.slow.seconds_in(actor, id) - pair.fast.seconds_in(actor, id);
      if (std::isnan(gap)) return;
      gaps.push_back({pair.dt(), gap});
    }
    const double slack = 3 / rates_.front();
    if (steady_gap(gaps, slack) <= slack) return;
    std::vector<double> lengths;
    for (const Recording& run : plain_runs()) lengths.push_back(run.seconds_in(actor, id));
    const Stay& stay = pairs_[0].fast.stays[static_cast<std::size_t>(actor.index)][id];
    add(actor, to_seconds(stay.began),
        fmt::format("{}'s time in the state '{}' depends on the frame rate: in seconds it is",
                    actor.name, actor.machine.chart().states[id].id.text),
        lengths, "s", "Count seconds and not frames: use `after`, or give a clip its own `hz`.");
  }

  Inquiry& inquiry_;
  const std::vector<double>& rates_;
  std::vector<Signal> signals_;
  double seconds_ = 0;
  std::vector<RatePair> pairs_;
  std::vector<Recording> plain_;
};

}  // namespace

void check_frame_rate(Inquiry& inquiry) {
  const std::vector<double>& rates = inquiry.settings().rates;
  if (rates.empty() || rates.front() == rates.back()) return;
  RateComparison comparison(inquiry);
  for (const auto& actor : inquiry.model().actors) comparison.check(*actor);
}

}  // namespace feelbench::auditing
