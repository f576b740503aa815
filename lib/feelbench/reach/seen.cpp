#include "feelbench/reach/seen.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace feelbench::reach {
namespace {

/// The steps of merit by which a state must lead in its block.
constexpr float kLead = 4;

}  // namespace

std::size_t Seen::find(std::uint64_t cell) const {
  std::size_t index = cell & (capacity_ - 1);
  while (table_[index * stride_] != 0 && table_[index * stride_] != cell)
    index = (index + 1) & (capacity_ - 1);
  return index * stride_;
}

bool Seen::beats(std::uint64_t cell, const Merits& merits, float by) const {
  const std::uint64_t* entry = &table_[find(cell)];
  const auto best = std::bit_cast<Merits>(entry[1]);
  return entry[0] == 0 || merits[0] > best[0] + by || merits[1] > best[1] + by;
}

bool Seen::is_best(const Signature& signature) const {
  return beats(signature.cell, signature.merits, 1);
}

bool Seen::leads(const Signature& signature) const {
  return signature.block == 0 || beats(signature.block, signature.merits, kLead);
}

bool Seen::has_new_mark(const Signature& signature) const {
  const std::uint64_t* zone = &table_[find(signature.zone)];
  for (std::size_t word = kHead; word < stride_; ++word) {
    if ((signature.marks[word - kHead] & ~zone[word]) != 0) return true;
  }
  return false;
}

bool Seen::is_beaten(std::uint64_t cell, const Merits& merits) const {
  const auto best = std::bit_cast<Merits>(table_[find(cell) + 1]);
  return merits[0] < best[0] && merits[1] < best[1];
}

std::uint64_t* Seen::obtain(std::uint64_t cell) {
  if (2 * count_ >= capacity_) {
    capacity_ *= 2;
    const auto old = std::exchange(table_, std::vector<std::uint64_t>(capacity_ * stride_));
    for (std::size_t at = 0; at < old.size(); at += stride_) {
      if (old[at] != 0) std::copy_n(&old[at], stride_, &table_[find(old[at])]);
    }
  }
  std::uint64_t* entry = &table_[find(cell)];
  count_ += std::exchange(entry[0], cell) == 0 ? 1 : 0;
  return entry;
}

void Seen::add_merits(std::uint64_t cell, const Merits& merits) {
  const bool is_first = table_[find(cell)] == 0;
  std::uint64_t& word = obtain(cell)[1];
  const Merits best = is_first ? merits : std::bit_cast<Merits>(word);
  word = std::bit_cast<std::uint64_t>(
      Merits{std::max(best[0], merits[0]), std::max(best[1], merits[1])});
}

void Seen::add(const Signature& signature) {
  add_merits(signature.cell, signature.merits);
  if (signature.block != 0 && leads(signature)) add_merits(signature.block, signature.merits);
  std::uint64_t* zone = obtain(signature.zone);
  for (std::size_t at = kHead; at < stride_; ++at) zone[at] |= signature.marks[at - kHead];
}

std::size_t Seen::bytes(std::size_t more) const {
  const std::size_t needed = std::bit_ceil(2 * (count_ + 3 * more));
  return (needed > capacity_ ? needed + needed / 2 : capacity_) * stride_ * sizeof(std::uint64_t);
}

}  // namespace feelbench::reach
