#pragma once

#include "feelbench/state/layout.hpp"

namespace feelbench::net {

/// A ring of values in a `State`, with a capacity fixed at load.
template <class T>
class Queue {
 public:
  void allocate(Layout& layout, std::size_t capacity) {
    items_ = layout.block<T>(capacity);
    span_ = layout.block<Span>();
  }

  [[nodiscard]] std::uint32_t size(const State& state) const { return state[span_].size; }
  [[nodiscard]] bool empty(const State& state) const { return size(state) == 0; }
  [[nodiscard]] const T& at(const State& state, std::uint32_t index) const {
    return state.all(items_)[position(state, index)];
  }
  T& at(State& state, std::uint32_t index) const {
    return state.all(items_)[position(state, index)];
  }
  [[nodiscard]] const T& back(const State& state) const { return at(state, size(state) - 1); }

  void clear(State& state) const { state[span_] = {}; }
  void drop_front(State& state, std::uint32_t count = 1) const {
    state[span_] = {position(state, count), size(state) - count};
  }

  /// Keeps the queue ordered by `key`, with equal keys in the order given. A full queue loses its
  /// first value.
  void insert(State& state, const T& item, Ticks T::*key) const {
    if (size(state) == items_.count) drop_front(state);
    std::uint32_t index = state[span_].size++;
    for (; index > 0 && at(state, index - 1).*key > item.*key; --index) {
      at(state, index) = at(state, index - 1);
    }
    at(state, index) = item;
  }

  /// In a queue ordered by `key`, the value that has `wanted` for it, if any.
  T* find(State& state, Ticks wanted, Ticks T::*key) const {
    for (std::uint32_t index = size(state); index > 0; --index) {
      T& item = at(state, index - 1);
      if (item.*key <= wanted) return item.*key == wanted ? &item : nullptr;
    }
    return nullptr;
  }

 private:
  struct Span {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
  };

  [[nodiscard]] std::uint32_t position(const State& state, std::uint32_t index) const {
    const std::uint32_t unwrapped = state[span_].first + index;
    return unwrapped < items_.count ? unwrapped : unwrapped - items_.count;
  }

  Block<T> items_;
  Block<Span> span_;
};

}  // namespace feelbench::net
