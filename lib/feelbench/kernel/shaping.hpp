#pragma once

#include <cstdint>

#include "feelbench/settings/settings.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench {

/// What happens to one input between the player's hand and the game: a delay, a dead zone, then
/// Unity's `GetAxis` ramp.
struct Shaping {
  enum class Zone : std::uint8_t { radial, axial };

  void declare(Fields& fields);

  SourceText input;  ///< A name or a pattern.
  double delay = 0;
  double dead_zone = 0;
  Zone zone = Zone::radial;
  bool rescale = true;
  bool ramps = false;
  double sensitivity = 3;
  double gravity = 3;
  bool snap = true;
};

struct InputSample {
  Vec3 value;
  double tapped = 0;
};

class Shaper {
 public:
  Shaper(Shaping settings, Layout& layout, Ticks shortest_frame);

  /// `shown` is what it gave on the last frame.
  InputSample apply(State& state, InputSample raw, Vec3 shown) const;

 private:
  struct Pending {
    Ticks due = 0;
    InputSample sample;
  };
  struct Queue {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    Vec3 arrived;
  };

  InputSample delayed(State& state, InputSample raw) const;
  [[nodiscard]] double past_dead_zone(double size) const;
  [[nodiscard]] double ramp(double from, double to, double dt) const;

  Shaping settings_;
  Block<Queue> queue_;
  Block<Pending> pending_;
};

}  // namespace feelbench
