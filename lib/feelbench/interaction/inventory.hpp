#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/interaction/definition.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench::interact {

/// Some of one item. Counts are whole numbers, so sums of them are exact.
struct Stack {
  std::size_t item = 0;
  double count = 0;
};

/// The kinds of item in a scenario, in name order.
struct Items {
  explicit Items(const std::vector<ItemDefinition>& definitions);

  /// Fails, with the nearest name, if there is no such item.
  [[nodiscard]] std::size_t index(const SourceText& name) const;
  [[nodiscard]] std::vector<Stack> stacks(const std::vector<StackDefinition>& written) const;
  [[nodiscard]] double value(const std::vector<Stack>& stacks) const;
  [[nodiscard]] std::size_t size() const { return names.size(); }

  std::vector<std::string> names;
  std::vector<double> values;
  std::vector<std::size_t> dearest_first;
};

/// A count of each item, kept in the state.
class Inventory {
 public:
  Inventory() = default;
  /// Empty, unlimited, and without channels. `items` must outlive it.
  Inventory(Layout& layout, const Items& items);
  /// With the channels `OWNER.inventory.ITEM`.
  Inventory(Layout& layout, const Items& items, const StorageDefinition& definition,
            const std::string& owner, ChannelUse use);

  [[nodiscard]] double count(const State& state, std::size_t item) const {
    return state[slot(item)];
  }
  [[nodiscard]] double total(const State& state) const;
  [[nodiscard]] double value(const State& state) const;
  /// How many more items fit.
  [[nodiscard]] double room(const State& state) const;
  /// How many times over it holds all of `stacks`.
  [[nodiscard]] double multiples(const State& state, const std::vector<Stack>& stacks) const;
  /// The first of `stacks` of which it holds too few.
  [[nodiscard]] std::optional<std::size_t> lacking(const State& state,
                                                   const std::vector<Stack>& stacks) const;

  /// Creates items, or with a negative count destroys them, whatever the capacity.
  void add(State& state, Stack stack) const { state[slot(stack.item)] += stack.count; }
  void add(State& state, const std::vector<Stack>& stacks, double times) const;
  /// Moves as much of `wanted` as this holds and `to` has room for, and says how many that was.
  double transfer(State& state, const Inventory& to, Stack wanted) const;
  /// Moves everything, whatever the capacity of `to`.
  void pour(State& state, const Inventory& to) const;

 private:
  [[nodiscard]] Slot slot(std::size_t item) const { return first_ + static_cast<Slot>(item); }

  const Items* items_ = nullptr;
  Slot first_ = 0;
  double capacity_ = kInfinity;
};

}  // namespace feelbench::interact
