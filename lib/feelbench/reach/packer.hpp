#pragma once

#include <cstdint>
#include <vector>

#include "feelbench/measures/run.hpp"

namespace feelbench::reach {

/// A state as the words in which it differs from the start, after a bit for each word.
using Packed = std::vector<std::uint64_t>;

State unpack(const Setup& setup, const Packed& packed);

/// Stores the states that wait their turn in a fraction of their size. One for each thread.
class Packer {
 public:
  explicit Packer(const Setup& setup);

  [[nodiscard]] Packed pack(const State& state);
  /// Makes `restore` give this state.
  void open(const Packed& packed);
  /// `state` must be one of the same model.
  void restore(State& state) const;

 private:
  void flatten(const State& state, std::vector<std::uint64_t>& words) const;

  const Region& region_;
  std::vector<std::uint64_t> start_;
  std::vector<std::uint64_t> opened_;
  std::vector<std::uint64_t> flat_;
  Packed packed_;
};

}  // namespace feelbench::reach
