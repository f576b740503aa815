#include "feelbench/state/state.hpp"

#include <cstring>

namespace feelbench {

void Region::save(const State& state, std::byte* out) const {
  for (const Span span : slots_) {
    std::memcpy(out, &state.slots[span.first], span.count * sizeof(double));
    out += span.count * sizeof(double);
  }
  for (const Span span : bytes_) {
    std::memcpy(out, &state.bytes[span.first], span.count);
    out += span.count;
  }
}

void Region::restore(State& state, const std::byte* in) const {
  for (const Span span : slots_) {
    std::memcpy(&state.slots[span.first], in, span.count * sizeof(double));
    in += span.count * sizeof(double);
  }
  for (const Span span : bytes_) {
    std::memcpy(&state.bytes[span.first], in, span.count);
    in += span.count;
  }
}

void Region::add_slot(Slot slot) {
  if (slots_.empty() || slots_.back().first + slots_.back().count != slot)
    slots_.push_back({slot, 0});
  ++slots_.back().count;
  size_ += sizeof(double);
}

void Region::add_bytes(std::uint32_t offset, std::uint32_t count) {
  if (count == 0) return;
  if (bytes_.empty() || bytes_.back().first + bytes_.back().count != offset) {
    bytes_.push_back({offset, 0});
  }
  bytes_.back().count += count;
  size_ += count;
}

}  // namespace feelbench
