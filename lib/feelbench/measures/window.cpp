#include "feelbench/measures/window.hpp"

#include <algorithm>
#include <map>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/measures/measures.hpp"
#include "feelbench/measures/run.hpp"

namespace feelbench {
namespace {

/// The first and last frames of an unbroken run of successes.
struct FrameSpan {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

/// How long the window reaches past the ground, from its end `from` towards its other end `to`.
/// Null unless that end is in the air, or the frame beyond it is.
double time_off_ground(const Clock& clock, const std::vector<bool>& grounded, std::int64_t from,
                       std::int64_t to, std::int64_t inwards) {
  const auto on_ground = [&](std::int64_t frame) {
    return grounded[static_cast<std::size_t>(std::max<std::int64_t>(frame, 0))];
  };
  if (on_ground(from)) return on_ground(from - inwards) ? kNull : 0;
  for (std::int64_t frame = from; frame != to + inwards; frame += inwards) {
    if (on_ground(frame)) return std::abs(to_seconds(clock.time_of(frame) - clock.time_of(from)));
  }
  return kNull;
}

}  // namespace

/// Whether the press succeeds on a frame. Each frame is tried once, and only if it is asked about.
class Window::Trials {
 public:
  Trials(const Window& window, const Clock& clock, Trial trial)
      : presses_(*window.presses_), press_(window.press_), clock_(clock), trial_(trial) {}

  [[nodiscard]] std::int64_t written() const { return presses_.frame(press_); }

  bool succeeds(std::int64_t frame) {
    const std::int64_t shift = frame - written();
    if (frame >= clock_.frames() || !presses_.can_move(press_, shift)) return false;
    const auto [known, added] = tried_.try_emplace(frame);
    if (added) known->second = trial_(shift);
    return known->second;
  }

  /// The successes around the written frame or, if that fails, the nearest ones.
  std::optional<FrameSpan> nearest(Ticks range) {
    const Ticks time = clock_.time_of(written());
    const std::int64_t earliest = clock_.frame_at(time - range);
    const std::int64_t latest = clock_.frame_at(time + range + 1) - 1;
    const auto works = [&](std::int64_t frame) {
      return frame >= earliest && frame <= latest && succeeds(frame);
    };
    for (std::int64_t away = 0; written() - away >= earliest || written() + away <= latest;
         ++away) {
      for (const std::int64_t frame : {written() - away, written() + away}) {
        if (!works(frame)) continue;
        FrameSpan span{frame, frame};
        while (works(span.first - 1)) --span.first;
        while (works(span.last + 1)) ++span.last;
        return span;
      }
    }
    return std::nullopt;
  }

 private:
  const Presses& presses_;
  std::size_t press_;
  const Clock& clock_;
  Trial trial_;
  std::map<std::int64_t, bool> tried_;
};

void Window::declare(Fields& window) {
  window.required("press", "The input whose press is moved, together with its release.")
      .text(input_);
  window.key("actor", "Whose press it is; needed only if several actors set that input.")
      .text(actor_name_);
  window.key("nth", "Which of the timeline's presses of that input, counted from 1.")
      .integer(nth_, at_least(1));
  window
      .required("goal",
                "What success is: a condition that must hold on some row, or an expression over "
                "the run, as in `expect`.")
      .expression(goal_text);
  window.key("range", "How far the search goes on each side of the press.")
      .number(range_, between(0, 60, "s"));
  window
      .key("timing_error",
           "The standard deviation of players' timing. With it, a success rate is measured.")
      .number(timing_error_, between(0, 10, "s"));
  window.key("players", "How many errors are drawn for the success rate.")
      .integer(players_, between(1, 1'000'000));
  window.key("aim", "What players aim at: the press as written, or the window's middle.")
      .choice(aim_, {"press", "middle"});
}

void Window::find_press(Builder& builder) {
  const Actor* named = actor_name_.text.empty() ? nullptr : &builder.actor(actor_name_);
  std::vector<std::string> known;
  for (const auto& actor : builder.model().actors) {
    if (named != nullptr && named != actor.get()) continue;
    for (const InputChannel& input : actor->input->channels()) {
      if (input.set) known.push_back(input.name);
      if (!input.set || input.name != input_.text) continue;
      if (actor_ != nullptr) {
        fail(input_.place, "window '{}': both {} and {} set '{}'; choose one with `actor`",
             name_.text, actor_->name, actor->name, input.name);
      }
      actor_ = actor.get();
      presses_.emplace(*actor, input);
    }
  }
  if (!presses_) {
    fail(input_.place, "window '{}': no `input` list{} sets '{}'{}", name_.text,
         named != nullptr ? " of " + named->name : "", input_.text, suggest(input_.text, known));
  }
  press_ = static_cast<std::size_t>(nth_) - 1;
  if (press_ >= presses_->count()) {
    fail(input_.place, "window '{}' asks for press {} of '{}', but {}'s `input` has {}{}",
         name_.text, nth_, input_.text, actor_->name, presses_->count(),
         presses_->count() == 0 ? "; an expression is no press" : "");
  }
}

void Window::link(Builder& builder) {
  builder.claim_name(name_, "a window");
  find_press(builder);
}

std::vector<Ticks> Window::timing_errors(std::uint64_t seed) const {
  Random stream(seed, name_.text);
  std::vector<Ticks> errors(static_cast<std::size_t>(players_));
  for (Ticks& error : errors) error = to_ticks(stream.normal() * timing_error_.value_or(0));
  std::sort(errors.begin(), errors.end());
  return errors;
}

const MeasureList<WindowResult>& Window::measures() {
  static const MeasureList<WindowResult> list{
      {{"frames", "frames",
        "How forgiving the press is: the size of the unbroken window around it; 0 if no frame "
        "succeeds."},
       &WindowResult::frames},
      {{"seconds", "s", "The same, as a time."}, &WindowResult::seconds},
      {{"early", "frames", "How much earlier the press could come."}, &WindowResult::early},
      {{"late", "frames", "How much later it could come."}, &WindowResult::late},
      {{"opens", "s", "The time of the first press that succeeds."}, &WindowResult::opens},
      {{"closes", "s", "The time of the last."}, &WindowResult::closes},
      {{"coyote_time", "s",
        "The real one: from the last row on the ground to the last press that succeeds. Null if no "
        "ledge ends the window."},
       &WindowResult::coyote_time},
      {{"jump_buffer", "s",
        "The real one: from the first press that succeeds to the landing. Null if no landing opens "
        "the window."},
       &WindowResult::jump_buffer},
      {{"success_rate", "", "The share of players who succeed; null without `timing_error`."},
       &WindowResult::success_rate}};
  return list;
}

/// A player's press falls on the frame nearest to it.
double Window::success_rate(const Clock& clock, Ticks aim, std::uint64_t seed,
                            Trials& trials) const {
  const std::vector<Ticks> errors = timing_errors(seed);
  std::int64_t successes = 0;
  for (auto player = errors.begin(); player != errors.end();) {
    const Ticks time = aim + *player;
    std::int64_t frame = clock.frame_at(time);
    if (frame > 0 && 2 * time < clock.time_of(frame - 1) + clock.time_of(frame)) --frame;
    const Ticks next = (clock.time_of(frame) + clock.time_of(frame + 1)) / 2;
    const auto later = std::lower_bound(player + 1, errors.end(), next - aim);
    if (trials.succeeds(frame)) successes += later - player;
    player = later;
  }
  return static_cast<double>(successes) / players_;
}

const Window& Window::in(const Model& model) const {
  const std::vector<Window>& windows = model.system<Measures>().windows;
  return *std::find_if(windows.begin(), windows.end(),
                       [&](const Window& other) { return other.name() == name(); });
}

/// `grounded` in each row up to `last` without the press: what a press on that frame would find.
std::vector<bool> Window::grounded_rows(const Setup& setup, std::int64_t last) const {
  const auto leave_out = [&](State& state) { moved(std::nullopt).apply(state); };
  const std::optional<Setup> played =
      setup.play_again ? setup.play_again({leave_out, last}) : setup;
  if (!played) return std::vector<bool>(static_cast<std::size_t>(last) + 1);
  const MovedPress left_out = in(*played->model).moved(std::nullopt);
  State state = played->start;
  std::vector<bool> grounded{state.flag(actor_->body.grounded)};
  while (state.moment.frame < last) {
    left_out.apply(state);
    step(*played->model, state);
    grounded.push_back(state.flag(actor_->body.grounded));
  }
  return grounded;
}

void Window::measure(const Setup& setup, State& start, Trial trial) const {
  const Clock& clock = setup.model->clock;
  Trials trials(*this, clock, trial);
  Ticks aim = clock.time_of(trials.written());
  WindowResult result;
  if (const std::optional<FrameSpan> span = trials.nearest(to_ticks(range_))) {
    const auto [first, last] = *span;
    const std::vector<bool> grounded = grounded_rows(setup, last + 1);
    result = {.frames = static_cast<double>(last - first + 1),
              .seconds = to_seconds(clock.time_of(last + 1) - clock.time_of(first)),
              .early = static_cast<double>(trials.written() - first),
              .late = static_cast<double>(last - trials.written()),
              .opens = to_seconds(clock.time_of(first)),
              .closes = to_seconds(clock.time_of(last)),
              .coyote_time = time_off_ground(clock, grounded, last, first, -1),
              .jump_buffer = time_off_ground(clock, grounded, first, last, 1)};
    if (aim_ == Aim::middle) aim = (clock.time_of(first) + clock.time_of(last)) / 2;
  }
  if (timing_error_) result.success_rate = success_rate(clock, aim, start.seed, trials);
  for (const auto& [measure, slot] : outputs) start[slot] = measure->read(result);
}

}  // namespace feelbench
