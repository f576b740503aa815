#include "feelbench/motion/tunables.hpp"

#include "feelbench/kernel/builder.hpp"

namespace feelbench {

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

void TunableChannels::allocate(Builder& builder, const Actor& actor) {
  Layout& layout = builder.layout();
  assigned_ = layout.slot();
  const ChannelUse use{.traced = false, .writable = true, .setting = true, .written = assigned_};
  for (Entry& entry : entries_) {
    entry.name = fmt::format("{}.mover.{}", actor.name, entry.name);
    entry.slot = layout.number(entry.name, entry.declared, use);
  }
}

double TunableChannels::read(const State& state, std::size_t index) const {
  const Entry& entry = entries_[index];
  const double value = state[entry.slot];
  if (value != entry.declared) check_assigned(place_, entry.name, value, entry.range);
  return value;
}

}  // namespace feelbench
