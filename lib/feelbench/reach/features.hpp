#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "feelbench/machine/parts.hpp"
#include "feelbench/reach/survey.hpp"

namespace feelbench::reach {

/// A value, besides position and velocity, that tells one state of play from another.
struct Feature {
  enum class Scale : std::uint8_t { flag, whole, thresholds, linear, doubling, angle };
  static constexpr unsigned kGrades = 8;

  /// Within the range in which it still matters.
  [[nodiscard]] double read(const State& state) const {
    if (machine != nullptr) return std::min(machine->time_until(state, delayed_event), high);
    return clamp(ticks ? to_seconds(state[*ticks]) : state[slot], low, high);
  }
  /// Below `kGrades`; for a flag, 0 or 1.
  [[nodiscard]] unsigned grade(double value) const;

  Slot slot = 0;
  std::optional<Block<Ticks>> ticks{};  ///< In place of `slot`.
  /// With a machine, the value is the time until its delayed event is due.
  const Machine::Parts* machine = nullptr;
  EventId delayed_event = 0;
  Scale scale = Scale::flag;
  /// A key, a count or a jump in hand: every combination of these is explored apart. Of the other
  /// features, each grade need only be seen once in a cell.
  bool lasting = false;
  bool is_key = false;  ///< It lasts, and ordinary play never takes it back.
  double low = -kInfinity;
  double high = kInfinity;
  double largest = 0;
  std::vector<double> thresholds{};
};

std::vector<Feature> find_features(const Subject& subject, const Survey& survey);

}  // namespace feelbench::reach
