#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/dialect.hpp"
#include "feelbench/audit/trials.hpp"
#include "feelbench/base/plural.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/measures/presses.hpp"

namespace feelbench::auditing {
namespace {

/// How long after its release a press may still take effect, and the longest hold that is followed.
constexpr Ticks kPatience = kTicksPerSecond / 2;
constexpr Ticks kLongestHold = 3 * kTicksPerSecond;
constexpr std::int64_t kGamesTries = 6;

/// The channels that a press changed. A change of `vars` alone may be mere bookkeeping, such as a
/// buffer's timer.
struct Effect {
  void add(const Channel& changed) {
    // A game's state is its own variable, but shows as a machine's does.
    if (changed.use.user && !(changed.size == 0 && changed.name.ends_with(".state"))) {
      variables.insert(&changed);
    } else {
      visible = true;
    }
  }

  bool visible = false;
  std::set<const Channel*> variables{};
};

/// What came of a press, and what would have.
struct Fate {
  bool visible = false;
  /// If it did nothing, the least shift in frames with which it does something.
  std::optional<std::int64_t> near_miss{};
};

/// Tries the presses of one button, in order, against runs without them.
class PressTrials {
 public:
  PressTrials(const AuditContext& audit, const Setup& setup, const Actor& actor,
              const InputChannel& input)
      : audit_(audit),
        setup_(setup),
        model_(*setup.model),
        in_game_(is_games(model_, actor)),
        presses_(actor, input),
        reach_(std::llround(audit.settings().near_miss * model_.clock.hz())),
        before_(setup.start) {
    for (const Channel& channel : model_.layout.channels()) {
      const bool echoes =
          channel.name.find(".input.") != std::string::npos || channel.name.ends_with(".events");
      if (channel.use.traced && !echoes) watched_.push_back(&channel);
    }
  }

  [[nodiscard]] const Presses& presses() const { return presses_; }

  Fate fate_of(std::size_t press) {
    const Clock& clock = model_.clock;
    const std::int64_t frame = presses_.frame(press);
    while (before_.moment.frame < frame - reach_) step(model_, before_);
    const Ticks held_until =
        std::min(clock.time_of(presses_.release(press).value_or(clock.frames())),
                 clock.time_of(frame) + kLongestHold);
    const std::int64_t last = clock.frame_at(held_until + kPatience);

    // The longer look tells an effect that is merely slow from none.
    const Effect written = effect(press, 0, last + 2 * reach_ + 1);
    if (written.visible) return {.visible = true};
    // Each try is a whole run of a game, so a fast clock's frames are tried a few at a time.
    const std::int64_t stride = in_game_ ? std::max<std::int64_t>(reach_ / kGamesTries, 1) : 1;
    for (std::int64_t away = stride; away <= reach_; away += stride) {
      for (const std::int64_t shift : {away, -away}) {
        if (!is_clear(press, shift)) continue;
        const Effect moved = effect(press, shift, last + shift);
        if (moved.visible || !std::includes(written.variables.begin(), written.variables.end(),
                                            moved.variables.begin(), moved.variables.end()))
          return {.near_miss = shift};
      }
    }
    return {};
  }

 private:
  /// Whether the moved press is in the run, and leaves the one before it whole.
  [[nodiscard]] bool is_clear(std::size_t press, std::int64_t shift) const {
    const std::int64_t frame = presses_.frame(press) + shift;
    return presses_.can_move(press, shift) && frame < model_.clock.frames() &&
           (press == 0 || frame > presses_.release(press - 1).value_or(0));
  }

  Effect effect(std::size_t press, std::int64_t shift, std::int64_t last) {
    const MovedPress moved(presses_, press, shift);
    const MovedPress left_out(presses_, press, std::nullopt);
    if (in_game_) return effect_in_game(moved, left_out, std::min(last, model_.clock.frames()));
    Effect effect;
    with_ = without_ = before_;
    while (with_.moment.frame < last && !effect.visible) {
      moved.apply(with_);
      left_out.apply(without_);
      step(model_, with_);
      step(model_, without_);
      for (const Channel* channel : watched_) {
        if (differs(*channel, *channel)) effect.add(*channel);
      }
    }
    return effect;
  }

  [[nodiscard]] std::optional<Setup> play_game(const MovedPress& press, std::int64_t last) const {
    audit_.count_run();
    return setup_.play_again({[&](State& state) { press.apply(state); }, last});
  }

  Effect effect_in_game(const MovedPress& moved, const MovedPress& left_out, std::int64_t last) {
    const std::optional<Setup> with = play_game(moved, last);
    const std::optional<Setup> without = play_game(left_out, last);
    Effect effect{.visible = with.has_value() != without.has_value()};
    if (!with || !without) return effect;
    with_ = with->start;
    without_ = without->start;
    while (with_.moment.frame < last && !effect.visible) {
      step(*with->model, with_);
      step(*without->model, without_);
      for (const Channel* channel : watched_) {
        if (differs(*with->model->layout.find(channel->name),
                    *without->model->layout.find(channel->name)))
          effect.add(*channel);
      }
    }
    return effect;
  }

  /// One channel, in the model of each of the two states.
  [[nodiscard]] bool differs(const Channel& of_with, const Channel& of_without) const {
    if (of_with.size > 0) {
      const auto first = with_.slots.begin() + of_with.slot;
      return !std::equal(first, first + of_with.size, without_.slots.begin() + of_without.slot);
    }
    std::string with;
    std::string without;
    of_with.text(with_, with);
    of_without.text(without_, without);
    return with != without;
  }

  const AuditContext& audit_;
  const Setup& setup_;
  const Model& model_;
  bool in_game_;
  Presses presses_;
  std::int64_t reach_;
  std::vector<const Channel*> watched_;
  State before_;  ///< The run as written, up to the earliest that the present press is tried.
  State with_;
  State without_;
};

/// One button of one actor, which each variation has its own copy of.
class ButtonCheck {
 public:
  ButtonCheck(AuditContext& audit, std::string actor, std::string button)
      : audit_(audit), actor_(std::move(actor)), button_(std::move(button)) {}

  /// The run as written must come first.
  void run(const Variation& variation) {
    const Clock& clock = variation.model().clock;
    const Actor& actor = *variation.model().find_actor(actor_);
    PressTrials trials(audit_, variation.setup, actor, *actor.input->find(button_));
    // Another rate moves both a press and its chance by up to a frame, which is only sampling.
    const double sampling =
        variation.as_written() ? 0 : 2 * std::max(1.0, clock.hz() / audit_.model().clock.hz());
    std::vector<Miss> lost;
    for (std::size_t press = 0;
         press < trials.presses().count() && trials.presses().frame(press) < clock.frames();
         ++press) {
      if (!variation.as_written() && !visible_as_written_.contains(press)) continue;
      const Fate fate = trials.fate_of(press);
      if (fate.visible && variation.as_written()) visible_as_written_.insert(press);
      if (static_cast<double>(std::abs(fate.near_miss.value_or(0))) > sampling)
        lost.push_back({trials.presses().frame(press), *fate.near_miss});
    }
    if (!lost.empty()) report(variation, lost);
  }

 private:
  struct Miss {
    std::int64_t frame = 0;
    std::int64_t shift = 0;
  };

  void report(const Variation& variation, const std::vector<Miss>& lost) {
    const Clock& clock = variation.model().clock;
    const auto [frame, shift] = lost.front();
    const double gap = std::abs(to_seconds(clock.time_of(frame + shift) - clock.time_of(frame)));
    std::string symptom =
        fmt::format("{}'s press of '{}' does nothing, though it would {} {}", actor_, button_,
                    counted(std::abs(shift), "frame"), shift > 0 ? "later" : "earlier");
    if (lost.size() > 1) symptom += fmt::format("; {} of its presses are lost so", lost.size());
    std::string fix = shift > 0
                          ? fmt::format(
                                "Buffer the press for {:.3g} s longer, as `since(pressed({})) <= "
                                "TIME` does.",
                                gap, button_)
                          : fmt::format(
                                "Allow the action for {:.3g} s longer, as the coyote time "
                                "`since(grounded) <= TIME` does.",
                                gap);
    if (is_games(variation.model(), *variation.model().find_actor(actor_))) {
      fix = fmt::format("{} for {:.3g} s longer.",
                        shift > 0 ? "Buffer the press" : "Allow the action, as coyote time does,",
                        gap);
    }
    if (!variation.as_written()) fix += " Count that time in seconds, and not in frames.";
    const Place place =
        line_for(audit_, *audit_.model().find_actor(actor_),
                 {.from = {"pressed", "input." + button_}, .words = {button_, "pressed"}});
    audit_.add({Flaw::lost_input, actor_, clock.time_of(frame),
                static_cast<double>(std::abs(shift)), "frames", symptom, fix, place},
               variation.label, button_);
  }

  AuditContext& audit_;
  std::string actor_;
  std::string button_;
  std::set<std::size_t> visible_as_written_;
};

void check_lost_input(AuditContext& audit, const Actor& actor) {
  std::vector<ButtonCheck> buttons;
  for (const InputChannel& input : actor.input->channels()) {
    if (input.set && input.read && input.is_button && input.size == 1)
      buttons.emplace_back(audit, actor.name, input.name);
  }
  if (buttons.empty()) return;
  for (ButtonCheck& button : buttons) button.run(audit.written());
  for (const double hz : audit.settings().rates) {
    const Variation variation = audit.vary(rate_label(hz), {hz});
    for (ButtonCheck& button : buttons) button.run(variation);
  }
}

/// Unity tells of a press for one frame, so a script that looks in fixed steps misses any that
/// falls in a frame with none.
void try_press_between_steps(Trials& trials) {
  const std::optional<Control>& jump = trials.controls()[Role::jump];
  if (!trials.actor().playback || !jump || trials.controls().charge > 0) return;
  const auto pressing_at = [&](Frame frame) {
    return Trial{.frames = trials.after(1)}.hold(*jump, frame, trials.after(1));
  };
  const profiling::Track& usual = trials.track(pressing_at(trials.after(0)));
  const auto stepless =
      usual.first(trials.after(0) + 1, [&](Frame row) { return usual.at(row).fixed_steps == 0; });
  if (usual.fixed_dt == 0 || !stepless || *stepless > trials.after(0.5)) return;
  const auto rise = [&](const profiling::Track& track) {
    return track.y(track.highest(trials.after(0), track.last())) - track.y(trials.after(0));
  };
  const Trial between = pressing_at(*stepless - 1);
  if (rise(trials.track(between)) >= rise(usual) / 10) return;
  const double share = 100 * (1 - usual.dt / usual.fixed_dt);
  const Actor& actor = trials.actor();
  trials.audit().add(
      {Flaw::lost_input, actor.name, 0, share, "%",
       fmt::format("a press of {} does nothing in a frame that has no fixed step, which is {:.0f}% "
                   "of them at {:g} Hz, and more at any higher rate",
                   jump->input, share, 1 / usual.dt),
       std::string(dialect_of(trials.audit().model(), actor).read_press_once),
       line_for(trials.audit(), actor, {.from = {"pressed"}, .words = {"pressed", jump->input}})},
      "in a trial between fixed steps", jump->input);
}

}  // namespace

Check lost_input_check() {
  return {.of_actor = check_lost_input, .trial = try_press_between_steps, .suits_trials = false};
}

}  // namespace feelbench::auditing
