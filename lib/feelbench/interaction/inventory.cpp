#include "feelbench/interaction/inventory.hpp"

#include <algorithm>
#include <utility>

namespace feelbench::interact {

Items::Items(const std::vector<ItemDefinition>& definitions) {
  for (const ItemDefinition& item : definitions) {
    dearest_first.push_back(names.size());
    names.push_back(item.name.text);
    values.push_back(item.value);
  }
  std::stable_sort(dearest_first.begin(), dearest_first.end(),
                   [&](std::size_t a, std::size_t b) { return values[a] > values[b]; });
}

std::size_t Items::index(const SourceText& name) const { return index_of(name, names, "item"); }

std::vector<Stack> Items::stacks(const std::vector<StackDefinition>& written) const {
  std::vector<Stack> found;
  for (const StackDefinition& stack : written) {
    const std::size_t item = index(stack.item);
    if (stack.count > 0) found.push_back({item, static_cast<double>(stack.count)});
  }
  return found;
}

double Items::value(const std::vector<Stack>& stacks) const {
  double sum = 0;
  for (const Stack& stack : stacks) sum += stack.count * values[stack.item];
  return sum;
}

Inventory::Inventory(Layout& layout, const Items& items)
    : items_(&items), first_(static_cast<Slot>(layout.initial().slots.size())) {
  for (std::size_t item = 0; item < items.size(); ++item) layout.slot();
}

Inventory::Inventory(Layout& layout, const Items& items, const StorageDefinition& definition,
                     const std::string& owner, ChannelUse use)
    : Inventory(layout, items) {
  capacity_ = static_cast<double>(definition.capacity);
  add(layout.initial(), items.stacks(definition.contents), 1);
  for (std::size_t item = 0; item < items.size(); ++item) {
    layout.add({fmt::format("{}.inventory.{}", owner, items.names[item]), slot(item), 1, use, {}});
  }
}

double Inventory::total(const State& state) const {
  double sum = 0;
  for (std::size_t item = 0; item < items_->size(); ++item) sum += count(state, item);
  return sum;
}

double Inventory::value(const State& state) const {
  double sum = 0;
  for (std::size_t item = 0; item < items_->size(); ++item) {
    sum += count(state, item) * items_->values[item];
  }
  return sum;
}

double Inventory::room(const State& state) const { return std::max(0.0, capacity_ - total(state)); }

double Inventory::multiples(const State& state, const std::vector<Stack>& stacks) const {
  auto times = static_cast<double>(kMostItems);
  for (const Stack& stack : stacks) {
    times = std::min(times, std::floor(count(state, stack.item) / stack.count));
  }
  return times;
}

std::optional<std::size_t> Inventory::lacking(const State& state,
                                              const std::vector<Stack>& stacks) const {
  for (const Stack& stack : stacks) {
    if (count(state, stack.item) < stack.count) return stack.item;
  }
  return std::nullopt;
}

void Inventory::add(State& state, const std::vector<Stack>& stacks, double times) const {
  for (const Stack& stack : stacks) add(state, {stack.item, stack.count * times});
}

double Inventory::transfer(State& state, const Inventory& to, Stack wanted) const {
  const double moved = std::min({wanted.count, count(state, wanted.item), to.room(state)});
  add(state, {wanted.item, -moved});
  to.add(state, {wanted.item, moved});
  return moved;
}

void Inventory::pour(State& state, const Inventory& to) const {
  for (std::size_t item = 0; item < items_->size(); ++item) {
    to.add(state, {item, std::exchange(state[slot(item)], 0)});
  }
}

}  // namespace feelbench::interact
