#pragma once

#include <cstdint>
#include <string_view>

namespace feelbench {

/// A SplitMix64 stream, small enough to live in the state. Draw once per statement: the order in
/// which arguments are evaluated is unspecified.
class Random {
 public:
  Random() = default;
  explicit Random(std::uint64_t seed) : state_(seed) {}
  /// The stream of one named thing, so that adding another thing changes none of its draws.
  Random(std::uint64_t seed, std::string_view name);

  std::uint64_t next() {
    std::uint64_t bits = state_ += kIncrement;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBULL;
    return bits ^ (bits >> 31U);
  }

  /// The stream as it will be after `draws` more draws.
  [[nodiscard]] Random skipped(std::uint64_t draws) const {
    return Random(state_ + draws * kIncrement);
  }

  /// In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  /// In [0, count).
  std::uint64_t below(std::uint64_t count) { return next() % count; }
  /// Mean 0, standard deviation 1.
  double normal();

 private:
  static constexpr std::uint64_t kIncrement = 0x9E3779B97F4A7C15ULL;
  std::uint64_t state_ = 0;
};

}  // namespace feelbench
