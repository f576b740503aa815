#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "feelbench/settings/json.hpp"

namespace feelbench::profiling {

/// A frame's number, which is also that of the last row before the frame acts.
using Frame = std::int64_t;

/// An input held one way: a button down, an axis at 1 or -1, or a stick pushed to one side.
struct Control {
  std::string input;
  Json value;

  bool operator==(const Control&) const = default;
  /// "jump", "steer -1" or "move [1, 0]".
  [[nodiscard]] std::string text() const;
};

/// One short run in the arena. Its input is fixed beforehand, as a real game's has to be.
struct Trial {
  /// Holds a control from one frame until another. A later call wins where they share a frame.
  Trial& hold(const Control& control, Frame from, Frame until);
  /// As an actor's `input`.
  [[nodiscard]] Json timeline() const;

  Frame frames = 0;
  double height = 0;  ///< Of the start above the floor.
  double ledge = 0;   ///< If not 0, a platform under the start reaches this far each way.
  double walls = 0;   ///< If not 0, walls stand this far from the start on every side.
  double scale = 1;   ///< Of the floor, for an actor that outruns the usual one.
  std::map<Frame, std::map<std::string, Json>> changes{};
};

}  // namespace feelbench::profiling
