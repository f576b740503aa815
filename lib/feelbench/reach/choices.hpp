#pragma once

#include <optional>
#include <vector>

#include "feelbench/reach/packer.hpp"
#include "feelbench/reach/seen.hpp"

namespace feelbench::reach {

/// An action to hold, perhaps after one step of another.
struct Choice {
  std::uint32_t action = 0;
  std::optional<std::uint32_t> lead{};
};

/// Finds the input that is worth holding from a state, by trying each lever for one step.
class Chooser {
 public:
  /// `from` is to hold the state to choose for.
  Chooser(const Subject& subject, const Survey& survey, const Cells& cells, const Seen& seen,
          const Packer& from);

  /// `held` is the action that led there. A lever stays as it is unless moving it acts. If
  /// `is_brisk`, a stick is not let go, since that leads somewhere between its two ends.
  const std::vector<Choice>& choose(std::uint32_t held, bool in_air, bool is_brisk);

  std::int64_t frames = 0;  ///< Simulated.

 private:
  struct Outcome {
    bool operator==(const Outcome&) const = default;

    Vec3 pos;
    Vec3 vel;
  };

  Outcome probe(const Choice& choice);
  [[nodiscard]] bool steers(const Lever& lever) const;
  [[nodiscard]] bool is_down(const Lever& lever, const Choice& choice) const;
  [[nodiscard]] std::uint32_t buttons_of(std::uint32_t action) const;
  void steer(const Lever& lever, bool is_brisk);
  void toggle(const Lever& lever, bool in_air);
  /// For up and down, seen from the side.
  void tilt(const Lever& lever);
  void press_anew(const Lever& lever);
  void consider(const Choice& choice, const Outcome& outcome);

  const Subject& subject_;
  const Survey& survey_;
  const Cells& cells_;
  const Seen& seen_;
  std::vector<const Lever*> order_;
  const Packer& from_;
  State trial_;
  std::vector<Choice> choices_;
  std::vector<Outcome> outcomes_;  ///< For each choice.
  std::vector<Choice> hidden_;     ///< These move nothing at once, but change a value.
  std::vector<std::uint32_t> met_;
};

}  // namespace feelbench::reach
