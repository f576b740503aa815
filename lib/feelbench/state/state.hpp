#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "feelbench/base/time.hpp"
#include "feelbench/base/vec.hpp"

namespace feelbench {

/// The index of one number in a `State`. Scripts and traces see slots.
using Slot = std::uint32_t;
inline constexpr Slot kFrameSlot = 0;
inline constexpr Slot kTimeSlot = 1;
/// What scripts see as `dt`: the fixed step inside `fixed_update` and its move, else the frame.
inline constexpr Slot kDtSlot = 2;

/// Three slots in a row, also in 2D.
struct VecSlot {
  Slot x = 0;
};

/// `count` values of a trivially copyable type in a `State`, private to the system that owns them.
template <class T>
struct Block {
  std::uint32_t offset = 0;
  std::uint32_t count = 0;
};

/// Everything that changes during a run. A `Layout` fixes its size at load, so assigning one state
/// to another of the same model allocates nothing.
class State {
 public:
  double& operator[](Slot slot) { return slots[slot]; }
  double operator[](Slot slot) const { return slots[slot]; }
  /// As `!= 0`, which takes twice the instructions since it must allow for NaN.
  [[nodiscard]] bool flag(Slot slot) const {
    return std::bit_cast<std::uint64_t>(slots[slot]) << 1U != 0;
  }
  void set_flag(Slot slot, bool on) { slots[slot] = on ? 1 : 0; }

  [[nodiscard]] Vec3 get(VecSlot slot) const {
    const double* first = &slots[slot.x];
    return {first[0], first[1], first[2]};
  }
  void set(VecSlot slot, Vec3 value) {
    double* first = &slots[slot.x];
    first[0] = value.x;
    first[1] = value.y;
    first[2] = value.z;
  }

  /// A block's first value.
  template <class T>
  T& operator[](Block<T> block) {
    return *reinterpret_cast<T*>(bytes.data() + block.offset);
  }
  template <class T>
  const T& operator[](Block<T> block) const {
    return *reinterpret_cast<const T*>(bytes.data() + block.offset);
  }
  template <class T>
  std::span<T> all(Block<T> block) {
    return {reinterpret_cast<T*>(bytes.data() + block.offset), block.count};
  }
  template <class T>
  [[nodiscard]] std::span<const T> all(Block<T> block) const {
    return {reinterpret_cast<const T*>(bytes.data() + block.offset), block.count};
  }

  Moment moment;
  std::uint64_t seed = 0;      ///< From which the run's start derives every random stream.
  std::uint32_t revision = 0;  ///< How many of the model's revisions have taken effect.
  std::vector<double> slots;
  std::vector<std::byte> bytes;
};

/// The part of a state that one thing owns, for saving and restoring that thing alone.
class Region {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  /// `out` and `in` hold `size()` bytes, and may lie in another thing's block of the same state.
  void save(const State& state, std::byte* out) const;
  void restore(State& state, const std::byte* in) const;

  void add_slot(Slot slot);
  void add_bytes(std::uint32_t offset, std::uint32_t count);

 private:
  struct Span {
    std::uint32_t first;
    std::uint32_t count;
  };
  std::vector<Span> slots_;
  std::vector<Span> bytes_;
  std::size_t size_ = 0;
};

}  // namespace feelbench
