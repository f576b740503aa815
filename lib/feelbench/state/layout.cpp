#include "feelbench/state/layout.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "feelbench/base/error.hpp"
#include "feelbench/base/limits.hpp"

namespace feelbench {

Layout::Layout(int dims) : dims_(dims) {
  number("frame", 0, {.hashed = true});
  number("time", 0, {.hashed = true});
  number("dt", 0, {.traced = false});
}

Slot Layout::append(double initial) {
  initial_.slots.push_back(initial);
  uses_.push_back(Use::kept);
  return static_cast<Slot>(initial_.slots.size() - 1);
}

Slot Layout::slot(double initial) {
  const Slot made = append(initial);
  persistent_.add_slot(made);
  if (owner_ != nullptr) owner_->add_slot(made);
  return made;
}

VecSlot Layout::vec(Vec3 initial) {
  const VecSlot made{slot(initial.x)};
  slot(initial.y);
  slot(initial.z);
  return made;
}

Slot Layout::scratch() {
  const Slot made = append(0);
  uses_.back() = Use::scratch;
  return made;
}

std::vector<Slot> Layout::scratch_slots(Slot from) const {
  std::vector<Slot> found;
  for (Slot slot = from; slot < uses_.size(); ++slot) {
    if (uses_[slot] == Use::scratch) found.push_back(slot);
  }
  return found;
}

Slot Layout::constant(double value) {
  const auto [entry, added] = constants_.try_emplace(std::bit_cast<std::uint64_t>(value));
  if (added) {
    entry->second = append(value);
    uses_.back() = Use::constant;
  }
  return entry->second;
}

bool Layout::is_constant(Slot slot) const { return uses_[slot] == Use::constant; }

Block<std::byte> Layout::reserve(std::size_t count, std::size_t size, const void* initial) {
  if (block_counts_.size() < least_block_counts_.size()) {
    count = std::max(count, least_block_counts_[block_counts_.size()]);
  }
  block_counts_.push_back(count);
  const std::size_t offset = initial_.bytes.size();
  if (count > (static_cast<std::size_t>(limits::kStateBytes) - offset) / size) {
    fail({},
         "the scenario's buffers need more than the limit of {} MiB; they grow with clock.hz, "
         "send_hz, latency and delay, and with the grid",
         limits::kStateBytes >> 20);
  }
  const std::size_t padded = (count * size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
  initial_.bytes.resize(offset + padded);
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&initial_.bytes[offset + i * size], initial, size);
  }
  const Block<std::byte> made{static_cast<std::uint32_t>(offset),
                              static_cast<std::uint32_t>(count)};
  if (owner_ != &region(kNobody))
    persistent_.add_bytes(made.offset, static_cast<std::uint32_t>(padded));
  if (owner_ != nullptr) owner_->add_bytes(made.offset, static_cast<std::uint32_t>(padded));
  return made;
}

Slot Layout::number(std::string name, double initial, ChannelUse use) {
  const Slot made = slot(initial);
  add({std::move(name), made, 1, use, {}});
  return made;
}

VecSlot Layout::vector(std::string name, Vec3 initial, ChannelUse use, int size) {
  const VecSlot made = vec(initial);
  add({std::move(name), made.x, size == 0 ? dims_ : size, use, {}});
  return made;
}

void Layout::text(std::string name, std::function<void(const State&, std::string&)> append_text,
                  ChannelUse use) {
  add({std::move(name), 0, 0, use, std::move(append_text)});
}

void Layout::add(Channel channel) {
  const auto [entry, added] = channel_index_.try_emplace(channel.name, channels_.size());
  if (added) {
    channels_.push_back(std::move(channel));
    return;
  }
  Channel& present = channels_[entry->second];
  if (present.use.user == channel.use.user) fail({}, "two values are named '{}'", channel.name);
  if (channel.use.user) present = std::move(channel);
}

const Channel* Layout::find(std::string_view name) const {
  const auto entry = channel_index_.find(name);
  return entry == channel_index_.end() ? nullptr : &channels_[entry->second];
}

Layout::Owner::Owner(Layout& layout, std::string_view name)
    : layout_(layout), previous_(layout.owner_) {
  layout.owner_ = &layout.regions_[std::string(name)];
}

Layout::Owner::~Owner() { layout_.owner_ = previous_; }

const Region& Layout::region(std::string_view name) { return regions_[std::string(name)]; }

void Layout::set_least_block_counts(std::vector<std::size_t> counts) {
  least_block_counts_ = std::move(counts);
}

}  // namespace feelbench
