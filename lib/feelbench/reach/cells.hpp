#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "feelbench/geometry/track.hpp"
#include "feelbench/reach/features.hpp"

namespace feelbench::reach {

/// How finely one pass of the search tells states apart.
struct Resolution {
  Resolution(const Subject& subject, const Survey& survey, int frames, bool selects = false);

  /// Whether it tries only input that acts, and keeps only the best states of a cell. If not, it
  /// tries all input, and keeps the first at each velocity.
  bool selective;
  int hold;       ///< Frames between changes of input.
  Vec3 cell;      ///< Of position.
  Vec3 velocity;  ///< The steps in which it is rounded.
  Vec3 origin;
  double seconds = 0;  ///< The step in which time is rounded, where it matters.
};

/// How high and how far a state would coast, in steps that are worth telling apart.
using Merits = std::array<float, 2>;

/// What the search remembers of a state: its cell, and a bit for the grade of each feature.
struct Signature {
  static constexpr std::size_t kWords = 7;

  std::uint64_t cell = 0;  ///< Never 0.
  /// Where the marks are kept: in the cell or, in the air, in a wider one that has no velocity.
  std::uint64_t zone = 0;
  std::uint64_t block = 0;  ///< A wider cell, for open air in a selective pass; else 0.
  std::array<std::uint64_t, kWords> marks{};
  Merits merits{};  ///< Zero unless the pass is selective.
};

/// Rounds states to signatures.
class Cells {
 public:
  Cells(const Subject& subject, const Survey& survey, const Resolution& resolution);

  /// `triggers` stands for those that the body is in.
  [[nodiscard]] Signature signature(const State& state, std::uint64_t triggers) const;
  /// For a state on the last frame before an edge, where the one that is furthest out is best.
  [[nodiscard]] Signature at_brink(const Signature& plain, const State& state) const;
  /// Stands for what it has gained for good; 0 for nothing.
  [[nodiscard]] std::uint64_t keys(const State& state) const;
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

  void add_timed(const Box& bounds, const feelbench::Route& route);
  [[nodiscard]] std::uint64_t moment(const State& state, double step) const;
  [[nodiscard]] Vec3 bounded_velocity(const State& state) const;
  [[nodiscard]] Merits merits(const State& state, Vec3 heading) const;

  const Subject& subject_;
  const Survey& survey_;
  Resolution resolution_;
  std::vector<Feature> features_;
  std::vector<std::pair<const Feature*, double>> keys_;  ///< With their first values.
  std::vector<unsigned> first_bits_;
  std::size_t words_ = 1;
  std::vector<Timed> timed_;
};

}  // namespace feelbench::reach
