#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "feelbench/interaction/inventory.hpp"

namespace feelbench::interact {

struct Recipe {
  std::vector<Stack> inputs;
  std::vector<Stack> outputs;
  Ticks time = 0;
  double input_value = 0;
  std::vector<std::size_t> stations{};  ///< Indices of sites; empty if it can be made anywhere.
};

/// One actor's orders, made one at a time. An order's inputs leave the inventory as it is queued.
class CraftQueue {
 public:
  struct Totals {
    double length = 0;   ///< How many times a recipe is still to be made.
    double value = 0;    ///< Of the inputs held.
    double seconds = 0;  ///< Until all is done.
  };

  CraftQueue() = default;
  /// `recipes` must outlive it.
  CraftQueue(Layout& layout, const std::vector<Recipe>& recipes, const Inventory& inventory,
             std::size_t capacity);

  [[nodiscard]] std::size_t orders(const State& state) const { return state[progress_].orders; }
  [[nodiscard]] Totals totals(const State& state, Ticks at) const;
  /// How many of a recipe could be queued now.
  [[nodiscard]] double possible(const State& state, std::size_t recipe) const;

  /// Queues as many as possible up to `count`, and says how many that was.
  double add(State& state, std::size_t recipe, double count, Ticks at) const;
  /// Hands over what the first order has finished by now, and names its recipe if there was any.
  std::optional<std::size_t> deliver(State& state) const;
  /// Empties the queue, giving back the inputs of all that is unfinished.
  void cancel(State& state) const;

 private:
  struct Order {
    std::size_t recipe = 0;
    double count = 0;
  };
  struct Progress {
    std::size_t orders = 0;
    Ticks began = 0;  ///< When work on the present piece began, or when the last one ended.
  };

  [[nodiscard]] bool ends_with(const State& state, std::size_t recipe) const;

  const std::vector<Recipe>* recipes_ = nullptr;
  Inventory inventory_;
  std::size_t capacity_ = 0;
  Block<Order> orders_;
  Block<Progress> progress_;
};

}  // namespace feelbench::interact
