#pragma once

#include <optional>
#include <vector>

#include "feelbench/base/vec.hpp"
#include "feelbench/profile/trial.hpp"

namespace feelbench::profiling {

/// The rows of one trial: all that the profile knows of an actor, whatever its source.
class Track {
 public:
  struct Row {
    Vec3 pos;
    Vec3 vel;  ///< In lengths a real second.
    bool grounded = false;
    int fixed_steps = 0;  ///< In the frame that gave this row.
  };

  [[nodiscard]] Frame last() const { return std::ssize(rows) - 1; }
  /// Rows before the first and after the last repeat it.
  [[nodiscard]] const Row& at(Frame row) const;
  [[nodiscard]] double y(Frame row) const { return at(row).pos.y; }
  /// The first of the highest rows from `from` to `to`.
  [[nodiscard]] Frame highest(Frame from, Frame to) const;

  /// The first row from `from` on for which `holds` is true.
  template <class Condition>
  [[nodiscard]] std::optional<Frame> first(Frame from, Condition holds) const {
    for (Frame row = from; row <= last(); ++row) {
      if (holds(row)) return row;
    }
    return std::nullopt;
  }

  /// The velocity in each row, along the axes at which `axes` is 1, and 0 up to row `from`.
  /// Displacement comes in lumps where a body moves by whole pixels, or only in frames that have a
  /// fixed step. This sees through both.
  [[nodiscard]] std::vector<Vec3> velocities(Frame from, Vec3 axes) const;

  std::vector<Row> rows;
  double dt = 0;
  double fixed_dt = 0;  ///< 0 if there is no fixed step.
  double body_height = 0;
};

/// The parts of `vector` along the axes at which `axes` is 1.
constexpr Vec3 along(Vec3 axes, Vec3 vector) {
  return {axes.x * vector.x, axes.y * vector.y, axes.z * vector.z};
}

/// A speed within this share of the top speed is the top speed, and one below it is rest.
inline constexpr double kSpeedShare = 1e-3;

/// The speed at the end of the rows after `from`, up to `to`, if it has levelled off there.
std::optional<double> steady_speed(const std::vector<Vec3>& velocities, Frame from, Frame to);

}  // namespace feelbench::profiling
