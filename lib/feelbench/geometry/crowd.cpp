#include "feelbench/geometry/crowd.hpp"

#include <algorithm>

namespace feelbench {

Box bounds_of(const BodyShape& first, std::span<const BodyPart> parts, Vec3 feet) {
  if (parts.empty()) return bounds_of(first, feet);
  Box bounds = bounds_of(first, feet + parts.front().offset);
  for (const BodyPart& part : parts.subspan(1)) {
    bounds = bounds.joined(bounds_of(part.shape, feet + part.offset));
  }
  return bounds;
}

void Crowd::allocate(Layout& layout, std::size_t count) {
  dims_ = layout.dims();
  poses_ = layout.block<Pose>(count);
  poses_.count = static_cast<std::uint32_t>(count);
  index_ = layout.scratch_block<Index>();
  bounds_ = layout.scratch_block<Box>(count);
  bounds_.count = poses_.count;
  hash_.allocate(layout, count);
}

void Crowd::put(State& state, ShapeId id, const Pose& pose) const {
  state.all(poses_)[index_of(id)] = pose;
  if (!state[index_].built) return;
  measure(state, index_of(id));
  hash_.update(state, state.all(bounds_), index_of(id));
}

void Crowd::put_all(State& state, std::span<const Pose> poses) const {
  std::ranges::copy(poses, state.all(poses_).begin());
  forget_index(state);
}

void Crowd::measure(State& state, std::uint32_t member) const {
  const Pose& pose = state.all(poses_)[member];
  Box& bounds = state.all(bounds_)[member] =
      bounds_of(pose.body, members_[member].parts, pose.feet);
  if (dims_ == 2) bounds.min.z = bounds.max.z = 0;
  double& longest = state[index_].longest_shift;
  longest = std::max(longest, length(pose.shift));
}

double Crowd::longest_shift(State& state) const {
  if (!state[index_].built) {
    state[index_].built = true;
    for (std::uint32_t member = 0; member < size(); ++member) measure(state, member);
    hash_.build(state, state.all(bounds_));
  }
  return state[index_].longest_shift;
}

std::span<const std::uint32_t> Crowd::near(State& state, const Box& area) const {
  Box searched = area.grown(longest_shift(state));
  if (dims_ == 2) searched.min.z = searched.max.z = 0;
  return hash_.query(state, state.all(bounds_), searched);
}

}  // namespace feelbench
