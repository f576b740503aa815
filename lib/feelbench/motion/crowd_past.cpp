#include "feelbench/motion/crowd_past.hpp"

#include <algorithm>

namespace feelbench {

void CrowdPast::keep(Layout& layout, std::size_t frames, std::size_t steps) {
  // Besides its fixed steps, a frame has a turn before them and one after.
  frames_ = std::max(frames_, frames);
  room_ = std::max(room_, steps > 0 ? 2 * frames + steps : frames);
  latest_ = layout.block<std::uint64_t>();
  first_turns_ = layout.block<std::uint64_t>(frames_);
  turns_ = layout.block<Turn>(room_);
  poses_ = layout.block<Pose>(room_ * space_.members.size());
  recalled_ = layout.scratch_block<std::uint64_t>();
  present_ = layout.scratch_block<Pose>(space_.members.size());
}

CrowdPast::Turn& CrowdPast::turn(State& state, std::uint64_t number) const {
  return state.all(turns_)[number % room_];
}

std::span<Pose> CrowdPast::poses(State& state, std::uint64_t number) const {
  const std::size_t count = space_.members.size();
  return state.all(poses_).subspan(number % room_ * count, count);
}

std::uint64_t& CrowdPast::first_turn(State& state) const {
  return state.all(first_turns_)[static_cast<std::size_t>(state.moment.frame) % frames_];
}

void CrowdPast::note_or_recall(State& state) const {
  const Turn now{state.moment.frame, state.moment.move_begin, state.moment.move_end};
  std::uint64_t& latest = state[latest_];
  if (!state.flag(space_.rerunning)) {
    if (turn(state, latest) == now) return;
    if (turn(state, latest).frame != now.frame) first_turn(state) = latest + 1;
    turn(state, ++latest) = now;
    std::ranges::copy(space_.crowd->poses(state), poses(state, latest).begin());
  } else if (state[space_.rerunning] == number_) {
    std::uint64_t number = state[recalled_];
    while (number < latest && turn(state, number) != now && turn(state, number).frame == now.frame)
      ++number;
    if (number != state[recalled_] && turn(state, number) == now) recall(state, number);
  }
}

void CrowdPast::close_frame(State& state) const {
  if (turn(state, state[latest_]).frame != state.moment.frame) note_or_recall(state);
}

void CrowdPast::recall(State& state, std::uint64_t number) const {
  state[recalled_] = number;
  space_.crowd->put_all(state, poses(state, number));
}

void CrowdPast::begin_rerun(State& state) const {
  std::ranges::copy(space_.crowd->poses(state), state.all(present_).begin());
  state[space_.rerunning] = number_;
  recall(state, first_turn(state));
}

void CrowdPast::end_rerun(State& state) const {
  state[space_.rerunning] = 0;
  space_.crowd->put_all(state, state.all(present_).first(space_.members.size()));
}

}  // namespace feelbench
