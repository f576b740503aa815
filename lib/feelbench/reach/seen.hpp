#pragma once

#include <cstdint>
#include <vector>

#include "feelbench/reach/cells.hpp"

namespace feelbench::reach {

/// The signatures seen so far.
class Seen {
 public:
  explicit Seen(std::size_t words) : stride_(kHead + words), table_(stride_ * kFirstCapacity) {}

  /// Whether its cell is new, or one of its merits beats all there.
  [[nodiscard]] bool is_best(const Signature& signature) const;
  /// Whether one of its marks is new to its zone.
  [[nodiscard]] bool has_new_mark(const Signature& signature) const;
  [[nodiscard]] bool is_new(const Signature& signature) const {
    return is_best(signature) || has_new_mark(signature);
  }
  /// Whether it has no block, or is clearly the best in it.
  [[nodiscard]] bool leads(const Signature& signature) const;
  /// Whether others in its cell have since beaten it on both merits.
  [[nodiscard]] bool is_beaten(std::uint64_t cell, const Merits& merits) const;
  void add(const Signature& signature);
  /// What it takes at most while `more` signatures are added.
  [[nodiscard]] std::size_t bytes(std::size_t more) const;

 private:
  static constexpr std::size_t kFirstCapacity = 1024;
  static constexpr std::size_t kHead = 2;
  [[nodiscard]] std::size_t find(std::uint64_t cell) const;
  [[nodiscard]] bool beats(std::uint64_t cell, const Merits& merits, float by) const;
  void add_merits(std::uint64_t cell, const Merits& merits);
  /// The entry, made if need be.
  std::uint64_t* obtain(std::uint64_t cell);

  std::size_t stride_;
  std::size_t capacity_ = kFirstCapacity;
  std::size_t count_ = 0;
  std::vector<std::uint64_t> table_;  ///< Open addressing: a cell, its merits, its marks.
};

}  // namespace feelbench::reach
