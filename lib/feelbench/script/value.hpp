#pragma once

#include <array>
#include <string>
#include <vector>

#include "feelbench/state/state.hpp"

namespace feelbench::script {

/// The type of a value, and the slots that hold it.
struct Value {
  struct Member;

  static Value none();
  static Value number(Slot slot);
  static Value vector(VecSlot slot, int size);

  /// A vector's value; parts beyond its size are 0.
  [[nodiscard]] Vec3 read(const State& state) const {
    return {state[slots[0]], size > 1 ? state[slots[1]] : 0, size > 2 ? state[slots[2]] : 0};
  }

  int size = 0;  ///< 1 for a number, 2 or 3 for a vector, 0 for a record or for no value.
  std::array<Slot, 3> slots{};
  std::vector<Member> members;  ///< A record's parts, such as a raycast's `hit`.
};

struct Value::Member {
  std::string name;
  Value value;
};

inline Value Value::none() { return {}; }
inline Value Value::number(Slot slot) { return {1, {slot, slot, slot}, {}}; }
inline Value Value::vector(VecSlot slot, int size) {
  return {size, {slot.x, slot.x + 1, slot.x + 2}, {}};
}

}  // namespace feelbench::script
