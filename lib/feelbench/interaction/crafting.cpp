#include "feelbench/interaction/crafting.hpp"

#include <algorithm>

namespace feelbench::interact {

CraftQueue::CraftQueue(Layout& layout, const std::vector<Recipe>& recipes,
                       const Inventory& inventory, std::size_t capacity)
    : recipes_(&recipes),
      inventory_(inventory),
      capacity_(capacity),
      orders_(layout.block<Order>(capacity)),
      progress_(layout.block<Progress>()) {}

CraftQueue::Totals CraftQueue::totals(const State& state, Ticks at) const {
  if (orders(state) == 0) return {};
  Totals sum{.seconds = to_seconds(state[progress_].began - at)};
  for (const Order& order : state.all(orders_).first(orders(state))) {
    const Recipe& recipe = (*recipes_)[order.recipe];
    sum.length += order.count;
    sum.value += order.count * recipe.input_value;
    sum.seconds += order.count * to_seconds(recipe.time);
  }
  sum.seconds = std::max(0.0, sum.seconds);
  return sum;
}

bool CraftQueue::ends_with(const State& state, std::size_t recipe) const {
  return orders(state) > 0 && state.all(orders_)[orders(state) - 1].recipe == recipe;
}

double CraftQueue::possible(const State& state, std::size_t recipe) const {
  if (orders(state) >= capacity_ && !ends_with(state, recipe)) return 0;
  return inventory_.multiples(state, (*recipes_)[recipe].inputs);
}

double CraftQueue::add(State& state, std::size_t recipe, double count, Ticks at) const {
  count = std::min(count, possible(state, recipe));
  if (count <= 0) return 0;
  inventory_.add(state, (*recipes_)[recipe].inputs, -count);
  Progress& progress = state[progress_];
  if (progress.orders == 0) progress.began = std::max(progress.began, at);
  if (!ends_with(state, recipe)) state.all(orders_)[progress.orders++] = {recipe, 0};
  state.all(orders_)[progress.orders - 1].count += count;
  return count;
}

std::optional<std::size_t> CraftQueue::deliver(State& state) const {
  if (orders(state) == 0) return std::nullopt;
  Progress& progress = state[progress_];
  const std::span<Order> queue = state.all(orders_).first(progress.orders);
  const std::size_t made = queue.front().recipe;
  const Recipe& recipe = (*recipes_)[made];
  double done = queue.front().count;
  if (recipe.time > 0) {
    const std::int64_t pieces = (state.moment.game_now - progress.began) / recipe.time;
    if (pieces <= 0) return std::nullopt;
    done = std::min(done, static_cast<double>(pieces));
    progress.began += static_cast<Ticks>(done) * recipe.time;
  }
  inventory_.add(state, recipe.outputs, done);
  queue.front().count -= done;
  if (queue.front().count == 0) {
    std::copy(queue.begin() + 1, queue.end(), queue.begin());
    queue.back() = {};
    --progress.orders;
  }
  return made;
}

void CraftQueue::cancel(State& state) const {
  for (Order& order : state.all(orders_).first(orders(state))) {
    inventory_.add(state, (*recipes_)[order.recipe].inputs, order.count);
    order = {};
  }
  state[progress_].orders = 0;
}

}  // namespace feelbench::interact
