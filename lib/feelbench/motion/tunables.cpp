#include "feelbench/motion/tunables.hpp"

#include <cmath>

#include "feelbench/kernel/builder.hpp"

namespace feelbench {
namespace {

bool is_direction(Vec3 v) { return std::isnormal(length_squared(v)); }

}  // namespace

void check_assigned(const Place& place, std::string_view name, double value, const Range& range) {
  const bool too_low = value < range.min || (range.excludes_min && value == range.min);
  if (!too_low && value <= range.max) return;
  const std::string_view bound = !too_low ? "at most" : range.excludes_min ? "above" : "at least";
  fail(place, "a script set {} to {}, but it must be {} {}", name, value, bound,
       too_low ? range.min : range.max);
}

void TunableChannels::add(const Fields& fields, std::string_view name, double value, Range range) {
  place_ = fields.self().place();
  entries_.push_back({std::string(name), value, range});
}

void TunableChannels::add_direction(Fields& fields, std::string_view name, std::string_view meaning,
                                    Vec3& value) {
  Setting setting = fields.key(name, meaning);
  setting.vector(value);
  setting.check(is_direction(value), "must be a direction, which is not zero");
  direction_ = {std::string(name), value, {}};
}

void TunableChannels::allocate(Builder& builder, const Actor& actor) {
  Layout& layout = builder.layout();
  assigned_ = layout.slot();
  const ChannelUse use{.traced = false, .writable = true, .setting = true, .written = assigned_};
  for (Entry& entry : entries_) {
    entry.name = fmt::format("{}.mover.{}", actor.name, entry.name);
    entry.slot = layout.number(entry.name, entry.declared, use);
  }
  if (direction_.name.empty()) return;
  direction_.name = fmt::format("{}.mover.{}", actor.name, direction_.name);
  direction_.slot = layout.vector(direction_.name, direction_.declared, use);
}

Vec3 TunableChannels::read_direction(const State& state) const {
  const Vec3 value = state.get(direction_.slot);
  if (!is_direction(value)) {
    fail(place_, "a script set {} to ({}, {}, {}), which is no direction", direction_.name, value.x,
         value.y, value.z);
  }
  return value;
}

double TunableChannels::read(const State& state, std::size_t index) const {
  const Entry& entry = entries_[index];
  const double value = state[entry.slot];
  if (value != entry.declared) check_assigned(place_, entry.name, value, entry.range);
  return value;
}

}  // namespace feelbench
