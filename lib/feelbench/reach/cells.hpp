#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "feelbench/geometry/track.hpp"
#include "feelbench/reach/features.hpp"

namespace feelbench::reach {

/// How finely one pass of the search tells states apart.
struct Resolution {
  Resolution(const Subject& subject, const Survey& survey, int frames);

  int hold;       ///< Frames between changes of input.
  Vec3 cell;      ///< Of position.
  Vec3 velocity;  ///< The steps in which it is rounded.
  Vec3 origin;
  double seconds = 0;  ///< The step in which time is rounded, where it matters.
};

/// What the search remembers of a state: its cell, and a bit for the grade of each feature.
struct Signature {
  static constexpr std::size_t kWords = 7;
  /// The bit for the last frame for a jump off an edge.
  static constexpr std::uint64_t kBrink = 1;

  std::uint64_t cell = 0;  ///< Never 0.
  /// Where the marks are kept: in the cell or, in the air, in a wider one that has no velocity.
  std::uint64_t zone = 0;
  std::array<std::uint64_t, kWords> marks{};
};

/// Rounds states to signatures.
class Cells {
 public:
  Cells(const Subject& subject, const Survey& survey, const Resolution& resolution);

  [[nodiscard]] Signature signature(const State& state) const;
  /// Differs between two moments unless the state has come to rest, so that waiting is of no use.
  [[nodiscard]] std::uint64_t pulse(const State& state) const;
  /// How many words of `marks` are in use.
  [[nodiscard]] std::size_t words() const { return words_; }

 private:
  /// A moving solid or trigger. Its timing matters only within `area`.
  struct Timed {
    Box area;
    double period = 0;
    double stops = kInfinity;
  };

  void add_timed(const Box& bounds, const Route& route);
  [[nodiscard]] std::uint64_t moment(const State& state, double step) const;
  [[nodiscard]] Vec3 bounded_velocity(const State& state) const;

  const Subject& subject_;
  const Survey& survey_;
  Resolution resolution_;
  std::vector<Feature> features_;
  std::vector<unsigned> first_bits_;
  std::size_t words_ = 1;
  std::vector<Timed> timed_;
};

/// The signatures seen so far.
class Seen {
 public:
  explicit Seen(std::size_t words) : stride_(1 + words), table_(stride_ * kFirstCapacity) {}

  /// Whether its cell is new, or one of its marks is new to its zone.
  [[nodiscard]] bool is_new(const Signature& signature) const;
  void add(const Signature& signature);
  /// What it takes at most while `more` signatures are added.
  [[nodiscard]] std::size_t bytes(std::size_t more) const;

 private:
  static constexpr std::size_t kFirstCapacity = 1024;
  [[nodiscard]] std::size_t find(std::uint64_t cell) const;
  /// The entry, made if need be.
  std::uint64_t* obtain(std::uint64_t cell);

  std::size_t stride_;
  std::size_t capacity_ = kFirstCapacity;
  std::size_t count_ = 0;
  std::vector<std::uint64_t> table_;  ///< Open addressing: a cell, then its marks.
};

}  // namespace feelbench::reach
