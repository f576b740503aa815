#include "feelbench/reach/packer.hpp"

#include <bit>
#include <cstring>

#include "feelbench/kernel/model.hpp"

namespace feelbench::reach {
namespace {

constexpr std::size_t kMomentWords = sizeof(Moment) / sizeof(std::uint64_t);
/// The moment and the revision come before the region.
constexpr std::size_t kHeadWords = kMomentWords + 1;

}  // namespace

State unpack(const Setup& setup, const Packed& packed) {
  Packer packer(setup);
  packer.open(packed);
  State state = setup.start;
  packer.restore(state);
  return state;
}

Packer::Packer(const Setup& setup) : region_(setup.model->layout.persistent()) {
  flatten(setup.start, start_);
}

void Packer::flatten(const State& state, std::vector<std::uint64_t>& words) const {
  words.resize(kHeadWords + region_.size() / sizeof(std::uint64_t));
  std::memcpy(words.data(), &state.moment, sizeof(Moment));
  words[kMomentWords] = state.revision;
  region_.save(state, reinterpret_cast<std::byte*>(&words[kHeadWords]));
}

Packed Packer::pack(const State& state) {
  flatten(state, flat_);
  packed_.assign((flat_.size() + 63) / 64, 0);
  for (std::size_t i = 0; i < flat_.size(); ++i) {
    if (flat_[i] == start_[i]) continue;
    packed_[i / 64] |= std::uint64_t{1} << (i % 64);
    packed_.push_back(flat_[i]);
  }
  return packed_;
}

void Packer::open(const Packed& packed) {
  opened_ = start_;
  const std::size_t masks = (start_.size() + 63) / 64;
  std::size_t next = masks;
  for (std::size_t mask = 0; mask < masks; ++mask) {
    for (std::uint64_t bits = packed[mask]; bits != 0; bits &= bits - 1)
      opened_[mask * 64 + static_cast<std::size_t>(std::countr_zero(bits))] = packed[next++];
  }
}

void Packer::restore(State& state) const {
  std::memcpy(static_cast<void*>(&state.moment), opened_.data(), sizeof(Moment));
  state.revision = static_cast<std::uint32_t>(opened_[kMomentWords]);
  region_.restore(state, reinterpret_cast<const std::byte*>(&opened_[kHeadWords]));
}

}  // namespace feelbench::reach
