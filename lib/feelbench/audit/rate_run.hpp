#pragma once

#include <string>
#include <vector>

#include "feelbench/audit/context.hpp"

namespace feelbench::auditing {

/// A number that is compared between frame rates.
struct Signal {
  /// A facing is compared by its direction's parts, which do not wrap.
  enum class Form : std::uint8_t { plain, cosine, sine };

  const Actor* actor = nullptr;
  std::string channel{};
  int part = 0;
  std::string name{};
  std::string unit{};
  double least = 0;  ///< The smallest gap that counts.
  double share = 0;  ///< The same, as a share of how far the number travels in a few seconds.
  int slack = 2;     ///< The shift in slow frames that is put down to sampling.
  Form form = Form::plain;
};

/// Each actor's position and facing, and those of its `vars` that the scenario measures.
std::vector<Signal> signals_of(const AuditContext& audit);

/// What is kept of one run, to compare it with runs at other rates.
class RateRun {
 public:
  /// A state's first unbroken spell.
  struct Stay {
    Ticks began = -1;
    Ticks ended = -1;
    Ticks seen = -1;  ///< When it was last active, in any spell.
  };

  RateRun(const Variation& run, const std::vector<Signal>& signals);

  /// A signal's series in the form in which it is compared.
  [[nodiscard]] std::vector<double> compared(std::size_t index, const Signal& signal) const;
  [[nodiscard]] const Stay& stay(const Actor& actor, StateId id) const;
  /// Null if the state was never entered.
  [[nodiscard]] double seconds_in(const Actor& actor, StateId id) const;
  /// The most transitions that any actor has taken by then, other than on a change of its input.
  /// Actors answer one another, so one's lateness is another's.
  [[nodiscard]] int own_changes(double seconds) const;

  double hz;
  std::vector<std::vector<double>> series;  ///< By signal.

 private:
  struct History {
    std::vector<Stay> stays;
    std::size_t own_changes = 0;
    std::vector<Vec3> inputs{};
    std::string state_in_game{};
  };
  void follow(const Model& model, const Actor& actor, const State& state);

  std::vector<History> histories_;  ///< By actor.
  std::vector<double> change_times_;
};

}  // namespace feelbench::auditing
