#include "feelbench/motion/tunables.hpp"

#include <cstring>

namespace feelbench {

void check_assigned(const Place& place, std::string_view name, double value, const Range& range) {
  const bool too_low = value < range.min || (range.excludes_min && value == range.min);
  if (!too_low && value <= range.max) return;
  const std::string_view bound = !too_low ? "at most" : range.excludes_min ? "above" : "at least";
  fail(place, "a script set {} to {}, but it must be {} {}", name, value, bound,
       too_low ? range.min : range.max);
}

void Tunables::add(const Fields& fields, std::string_view name, const double& value, Range range) {
  place_ = fields.self().place();
  entries_.push_back({std::string(name), &value, range});
}

void Tunables::number(Fields& fields, std::string_view name, std::string_view meaning,
                      double& value, Range range) {
  fields.key(name, meaning).number(value, range);
  add(fields, name, value, range);
}

void Tunables::integer(Fields& fields, std::string_view name, std::string_view meaning,
                       double& value, Range range) {
  auto whole = static_cast<int>(value);
  fields.key(name, meaning).integer(whole, range);
  value = whole;
  add(fields, name, value, range);
}

void Tunables::flag(Fields& fields, std::string_view name, std::string_view meaning,
                    double& value) {
  bool on = value != 0;
  fields.key(name, meaning).flag(on);
  value = on ? 1 : 0;
  add(fields, name, value, {});
}

void Tunables::choice(Fields& fields, std::string_view name, std::string_view meaning,
                      double& value, std::initializer_list<std::string_view> names) {
  auto index = static_cast<int>(value);
  fields.key(name, meaning).choice(index, names);
  value = index;
  add(fields, name, value, between(0, static_cast<double>(names.size() - 1)));
}

void Tunables::allocate(Layout& layout, const std::string& actor) {
  assigned_ = layout.slot();
  const ChannelUse use{.traced = false, .writable = true, .setting = true, .written = assigned_};
  for (Entry& entry : entries_) {
    entry.name = fmt::format("{}.mover.{}", actor, entry.name);
    entry.slot = layout.number(entry.name, *entry.value, use);
  }
}

void Tunables::read(const State& state, const std::byte* declared, std::byte* copy) const {
  for (const Entry& entry : entries_) {
    const double value = state[entry.slot];
    if (value == *entry.value) continue;
    check_assigned(place_, entry.name, value, entry.range);
    const auto offset = reinterpret_cast<const std::byte*>(entry.value) - declared;
    std::memcpy(copy + offset, &value, sizeof value);
  }
}

}  // namespace feelbench
