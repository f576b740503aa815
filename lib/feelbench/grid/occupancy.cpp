#include "feelbench/grid/occupancy.hpp"

#include <bit>

namespace feelbench {

void Occupancy::allocate(Layout& layout, int actors) {
  const std::size_t claims = 2 * static_cast<std::size_t>(actors);
  claims_ = layout.scratch_block<Claim>(claims);
  chains_ = layout.scratch_block<int>(std::bit_ceil(claims), kEnd);
  mask_ = std::bit_ceil(claims) - 1;
}

std::size_t Occupancy::chain_of(Cell cell) const {
  const std::uint64_t mixed = static_cast<std::uint64_t>(cell.x) * 0x9E3779B97F4A7C15ULL +
                              static_cast<std::uint64_t>(cell.y) * 0xC2B2AE3D27D4EB4FULL;
  return static_cast<std::size_t>(mixed >> 40U) & mask_;
}

void Occupancy::move_claim(State& state, int claim, Cell cell) const {
  const std::span<Claim> claims = state.all(claims_);
  const std::span<int> chains = state.all(chains_);
  Claim& moved = claims[claim];
  if (moved.cell == cell) return;
  if (moved.cell != kNowhere) {
    int* link = &chains[chain_of(moved.cell)];
    while (*link != claim) link = &claims[*link].next;
    *link = moved.next;
  }
  int& first = chains[chain_of(cell)];
  moved = {cell, first};
  first = claim;
}

void Occupancy::hold(State& state, int actor, Cell from, Cell to) const {
  move_claim(state, 2 * actor, from);
  move_claim(state, 2 * actor + 1, to);
}

std::optional<int> Occupancy::holder(const State& state, Cell cell, int asker) const {
  const std::span<const Claim> claims = state.all(claims_);
  for (int at = state.all(chains_)[chain_of(cell)]; at != kEnd; at = claims[at].next) {
    if (claims[at].cell == cell && at / 2 != asker) return at / 2;
  }
  return std::nullopt;
}

}  // namespace feelbench
