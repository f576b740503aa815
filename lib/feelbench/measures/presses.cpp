#include "feelbench/measures/presses.hpp"

#include <algorithm>

#include "feelbench/kernel/actor.hpp"
#include "feelbench/kernel/input.hpp"

namespace feelbench {

Presses::Presses(const Actor& actor, const InputChannel& input)
    : timeline_(&actor.input->timeline()), input_(&input) {
  bool up = true;
  bool in_press = false;
  for (const Timeline::Change& change : timeline_->changes()) {
    if (change.input != &input) continue;
    const bool plain = change.program < 0;
    const bool begins = plain && up && change.value != Vec3{};
    if (begins) presses_.push_back({changes_.size()});
    in_press = plain && (in_press || begins);
    up = plain && change.value == Vec3{};
    changes_.push_back(change);
    if (in_press) presses_.back().end = changes_.size();
  }
}

std::int64_t Presses::frame(std::size_t press) const {
  return changes_[presses_[press].first].frame;
}

std::optional<std::int64_t> Presses::release(std::size_t press) const {
  for (std::size_t i = presses_[press].first; i < presses_[press].end; ++i) {
    if (changes_[i].value == Vec3{}) return changes_[i].frame;
  }
  return std::nullopt;
}

bool Presses::can_move(std::size_t press, std::int64_t shift) const {
  const std::int64_t moved = frame(press) + shift;
  if (shift < 0) return moved >= 0 && (press == 0 || moved > frame(press - 1));
  const std::size_t next = presses_[press].end;
  return shift == 0 || next == changes_.size() || moved < changes_[next].frame;
}

std::int64_t MovedPress::frame_of(std::size_t change) const {
  const std::vector<Timeline::Change>& changes = presses_->changes_;
  const std::int64_t written = changes[change].frame;
  if (!shift_ || change >= span_.end) return written;
  if (change < span_.first) return std::min(written, changes[span_.first].frame + *shift_);
  return std::min(written + *shift_,
                  span_.end < changes.size() ? changes[span_.end].frame : kNever);
}

void MovedPress::apply(State& state) const {
  const std::vector<Timeline::Change>& changes = presses_->changes_;
  const std::int64_t now = state.moment.frame;
  presses_->timeline_->take_over(state, *presses_->input_);
  const auto index_of = [&](const Timeline::Change& change) {
    return static_cast<std::size_t>(&change - changes.data());
  };
  auto due = std::partition_point(changes.begin(), changes.end(), [&](const auto& change) {
    return frame_of(index_of(change)) < now;
  });
  for (; due != changes.end() && frame_of(index_of(*due)) == now; ++due) {
    const bool left_out = !shift_ && index_of(*due) >= span_.first && index_of(*due) < span_.end;
    if (!left_out) presses_->timeline_->apply(*due, state);
  }
}

}  // namespace feelbench
