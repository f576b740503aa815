#include "feelbench/interaction/stock.hpp"

#include <algorithm>

namespace feelbench::interact {

Stock::Stock(Layout& layout, const std::string& node, const StockDefinition& definition)
    : size_(static_cast<double>(definition.size)),
      period_(definition.regrow_time ? to_ticks(*definition.regrow_time) : kNever),
      growth_(static_cast<double>(definition.regrow_amount)),
      waits_until_empty_(definition.regrow_when == StockDefinition::Start::empty),
      left_(layout.number(node + ".stock", size_)),
      next_growth_(layout.block<Ticks>(1, kNever)) {}

void Stock::take(State& state, double count, Ticks at) const {
  state[left_] -= count;
  const bool grows = waits_until_empty_ ? left(state) == 0 : left(state) < size_;
  if (grows && state[next_growth_] >= kNever) state[next_growth_] = at + period_;
}

void Stock::grow(State& state) const {
  Ticks& next = state[next_growth_];
  if (next > state.moment.game_now) return;
  const std::int64_t growths = 1 + (state.moment.game_now - next) / period_;
  state[left_] = std::min(size_, left(state) + static_cast<double>(growths) * growth_);
  next = left(state) < size_ ? next + growths * period_ : kNever;
}

}  // namespace feelbench::interact
