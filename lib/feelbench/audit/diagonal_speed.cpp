#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/dialect.hpp"
#include "feelbench/audit/trials.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/step.hpp"

namespace feelbench::auditing {
namespace {

constexpr double kLeastGain = 1.05;
constexpr Ticks kSettling = kTicksPerSecond / 2;
constexpr Ticks kHolding = 3 * kTicksPerSecond;
/// Situations of one actor in which keys are tried.
constexpr std::size_t kSituations = 8;

/// One direction of a stick or an axis, or a button.
struct Key {
  Slot raw = 0;
  double value = 1;
  bool of_stick = false;
};

/// An actor's sticks or, if it reads none, its axes and buttons.
std::vector<Key> keys_of(const Actor& actor) {
  std::vector<Key> sticks;
  std::vector<Key> others;
  for (const InputChannel& input : actor.input->channels()) {
    if (!input.read || input.name == "mouse") continue;
    for (const double value : {1.0, -1.0}) {
      if (input.size == 2) {
        sticks.push_back({input.raw, value, true});
        sticks.push_back({input.raw + 1, value, true});
      } else if (value > 0 || !input.is_button) {
        others.push_back({input.raw, value});
      }
    }
  }
  return sticks.empty() ? others : sticks;
}

/// What holding some keys does: the velocity that they add, step by step.
struct Stride {
  /// Ends at the first loss of speed, which is a wall's doing.
  [[nodiscard]] std::size_t unhindered() const {
    double top = 0;
    for (std::size_t i = 0; i < velocities.size(); ++i) {
      if (length(velocities[i]) < 0.98 * top) return i;
      top = std::max(top, length(velocities[i]));
    }
    return velocities.size();
  }
  [[nodiscard]] Vec3 fastest(std::size_t steps) const {
    Vec3 best;
    for (std::size_t i = 0; i < steps; ++i) {
      if (length(velocities[i]) > length(best)) best = velocities[i];
    }
    return best;
  }

  std::vector<Vec3> velocities;
  bool weighed_down = false;  ///< Whether it stood on the ground or fell, as in a side view.
};

struct Gain {
  double straight = 0;
  double diagonal = 0;
};

Finding diagonal_finding(const AuditContext& audit, const Actor& actor, const Gain& gain,
                         Ticks time) {
  const double percent = (gain.diagonal / gain.straight - 1) * 100;
  return {
      Flaw::diagonal_speed,
      actor.name,
      time,
      percent,
      "%",
      fmt::format("two keys held give {} {:.0f}% more speed than one: {:.4g} against {:.4g} {}/s",
                  actor.name, percent, gain.diagonal, gain.straight, audit.model().unit()),
      fmt::format("Limit the direction's length, as in `{}`.",
                  dialect_of(audit.model(), actor).limit_direction),
      line_for(audit, actor, {.shows_in = motion_along("x"), .from = {"input"}})};
}

/// Holds keys, alone and in pairs, on copies of one state. Only this actor moves.
class KeyTrials {
 public:
  KeyTrials(const Model& model, const Actor& actor, const std::vector<Key>& keys, State state)
      : model_(model), actor_(actor), keys_(keys), rest_(std::move(state)) {
    for (const Key& key : keys) rest_[key.raw] = 0;
    for (const Ticks end = rest_.moment.now + kSettling; rest_.moment.now < end;) advance(rest_);
    drift_ = hold({});
  }

  /// The speeds of the pair of keys at right angles that has the longest clear run.
  [[nodiscard]] std::optional<Gain> compare() const {
    if (model_.dims == 2 && drift_.weighed_down) return std::nullopt;
    std::vector<Stride> alone;
    alone.reserve(keys_.size());
    for (const Key& key : keys_) alone.push_back(hold({key}));
    std::optional<Gain> gain;
    std::size_t longest = 0;
    for (std::size_t a = 0; a < keys_.size(); ++a) {
      for (std::size_t b = a + 1; b < keys_.size(); ++b) {
        const std::size_t steps = std::min(alone[a].unhindered(), alone[b].unhindered());
        // A button may be a dash or a jump, so it must keep the actor going for longer.
        if (steps <= longest || steps * (keys_[a].of_stick ? 20 : 6) < alone[a].velocities.size())
          continue;
        const Vec3 one = alone[a].fastest(steps);
        const Vec3 other = alone[b].fastest(steps);
        const double straight = std::max(length(one), length(other));
        if (std::min(length(one), length(other)) < std::max(straight / 3, 1e-6) ||
            std::abs(dot(normalize(one), normalize(other))) > 0.3)
          continue;
        longest = steps;
        gain = {straight, length(hold({keys_[a], keys_[b]}).fastest(steps))};
      }
    }
    return gain;
  }

 private:
  void advance(State& state) const {
    model_.clock.advance(state);
    step_actor(model_, actor_, state);
  }

  [[nodiscard]] Stride hold(std::initializer_list<Key> keys) const {
    State state = rest_;
    for (const Key& key : keys) state[key.raw] = key.value;
    const bool fixed = actor_.moves_on_fixed_step && model_.clock.fixed_hz();
    Stride stride;
    while (state.moment.now < rest_.moment.now + kHolding) {
      const Vec3 from = state.get(actor_.body.pos);
      advance(state);
      const double dt = fixed
                            ? static_cast<double>(state.moment.fixed_due) * model_.clock.fixed_dt()
                            : state.moment.frame_dt;
      if (dt == 0) continue;
      Vec3 velocity = actor_.traits.whole_pixels ? state.get(actor_.body.vel)
                                                 : (state.get(actor_.body.pos) - from) / dt;
      if (state.flag(actor_.body.grounded) || velocity.y < -1e-3) stride.weighed_down = true;
      if (model_.dims == 3) velocity.y = 0;
      if (keys.size() > 0) velocity -= drift_.velocities[stride.velocities.size()];
      stride.velocities.push_back(velocity);
    }
    return stride;
  }

  const Model& model_;
  const Actor& actor_;
  const std::vector<Key>& keys_;
  State rest_;
  Stride drift_;
};

/// Tries an actor's keys in each new situation of the run: its states and the buttons held.
class Walker {
 public:
  explicit Walker(const Actor& actor) : actor_(&actor), keys_(keys_of(actor)) {}

  void observe(const Model& model, const State& state) {
    if (keys_.size() < 2) return;
    const auto held = [&](const Key& key) { return state[key.raw] * key.value > 0; };
    if (!first_diagonal_ && std::count_if(keys_.begin(), keys_.end(), held) > 1)
      first_diagonal_ = state.moment.now;
    if (gain_ || tried_.size() == kSituations || !tried_.insert(situation(state)).second) return;
    const std::optional<Gain> gain = KeyTrials(model, *actor_, keys_, state).compare();
    if (!gain || gain->diagonal < gain->straight * kLeastGain) return;
    gain_ = gain;
    found_at_ = state.moment.now;
  }

  void report(AuditContext& audit) const {
    if (!gain_) return;
    audit.add(
        diagonal_finding(audit, *actor_, *gain_, std::max(found_at_, first_diagonal_.value_or(0))));
  }

 private:
  [[nodiscard]] std::vector<StateId> situation(const State& state) const {
    const std::span<const StateId> active = actor_->machine.active(state);
    std::vector<StateId> facts(active.begin(), active.end());
    for (const InputChannel& input : actor_->input->channels()) {
      if (input.size == 1 && keys_[0].of_stick) facts.push_back(state.flag(input.raw) ? 1 : 0);
    }
    return facts;
  }

  const Actor* actor_;
  std::vector<Key> keys_;
  std::set<std::vector<StateId>> tried_;
  std::optional<Gain> gain_;
  Ticks found_at_ = 0;
  std::optional<Ticks> first_diagonal_;
};

void check_diagonal_speed(AuditContext& audit, const Actor& actor) {
  if (actor.playback || keys_of(actor).size() < 2) return;
  Walker walker(actor);
  audit.written().play([&](const State& state) { walker.observe(audit.model(), state); });
  walker.report(audit);
}

/// A game's state cannot be copied, so its keys are held from rest.
void try_diagonal(Trials& trials) {
  const auto& ahead =
      trials.controls()[trials.audit().model().dims == 3 ? Role::forward : Role::up];
  const auto& side = trials.controls()[Role::right];
  if (!trials.actor().playback || !ahead || !side) return;
  const Frame end = trials.after(1);
  const auto holding = [&](const Control& one, const Control& other) {
    return Trial{.frames = end}.hold(one, trials.after(0), end).hold(other, trials.after(0), end);
  };
  const Trial both = ahead->input == side->input && ahead->value.is_list()
                         ? holding({ahead->input, Json::list({1, 1})}, {})
                         : holding(*ahead, *side);
  const Gain gain{std::max(length(trials.pace(holding(*ahead, {}), end)),
                           length(trials.pace(holding(*side, {}), end))),
                  length(trials.pace(both, end))};
  if (gain.diagonal <= gain.straight * kLeastGain) return;
  trials.stage("with two keys", both)
      .add(diagonal_finding(trials.audit(), trials.actor(), gain, 0));
}

}  // namespace

Check diagonal_speed_check() { return {.of_actor = check_diagonal_speed, .trial = try_diagonal}; }

}  // namespace feelbench::auditing
