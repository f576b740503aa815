// The playing clip.
#include <algorithm>

#include "feelbench/machine/interpreter.hpp"

namespace feelbench {

void Machine::Parts::stop_clip(State& state) const {
  Playing& now = state[playing];
  if (now.started_this_frame != 0) note(state, Happening::Kind::hidden_clip, now.clip - 1);
  now = {.changed = 1};
  state[clip_frame] = 0;
  state[work].cues_due = false;
}

void Interpreter::play(std::uint32_t clip) {
  Parts::Playing& playing = state_[machine_.playing];
  if (playing.clip != clip + 1) machine_.stop_clip(state_);
  playing = {.clip = clip + 1, .started_this_frame = 1, .changed = 1};
  state_[machine_.clip_frame] = 1;
  work_.cues_due = true;
  if (!work_.busy) complete(false);
}

void Interpreter::advance_clip() {
  Parts::Playing& playing = state_[machine_.playing];
  const auto running = [&] { return playing.clip != 0 && playing.started_this_frame == 0; };
  if (!running()) return;
  const Clip& clip = machine_.chart.clips[playing.clip - 1];
  const int resting_frame = machine_.clips[playing.clip - 1].resting_frame;
  const auto frame = [&] { return static_cast<int>(state_[machine_.clip_frame]); };
  const auto rests = [&] { return clip.frames == 0 && frame() >= resting_frame; };
  if (rests()) return;
  if (!clip.hz) return next_clip_frame();
  playing.elapsed += state_.moment.game_now - state_.moment.game_before;
  while (running() && !rests() && playing.elapsed >= occurrence(frame(), *clip.hz)) {
    if (frame() == clip.frames) playing.elapsed -= occurrence(frame(), *clip.hz);
    next_clip_frame();
  }
}

void Interpreter::next_clip_frame() {
  Parts::Playing& playing = state_[machine_.playing];
  const Clip& clip = machine_.chart.clips[playing.clip - 1];
  double& frame = state_[machine_.clip_frame];
  if (frame == clip.frames && !clip.loop) {
    machine_.stop_clip(state_);
    return send(machine_.clip_end);
  }
  if (frame == clip.frames) {
    frame = 0;
    playing.changed = 1;
  }
  ++frame;
  if (clip.cues.empty()) return;
  work_.cues_due = true;
  complete(false);
}

[[gnu::noinline]] void Interpreter::run_cues() {
  count_step();
  work_.cues_due = false;
  const auto& cues = machine_.clips[state_[machine_.playing].clip - 1].cues;
  const auto frame = static_cast<int>(state_[machine_.clip_frame]);
  auto cue = std::partition_point(cues.begin(), cues.end(),
                                  [&](const auto& earlier) { return earlier.frame < frame; });
  for (; cue != cues.end() && cue->frame == frame; ++cue) {
    run_code(cue->lines);
    for (const EventId event : cue->raised) push(work_.raised, machine_.raised, event);
  }
}

}  // namespace feelbench
