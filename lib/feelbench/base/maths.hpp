#pragma once

#include <limits>

#include "feelbench/base/vec.hpp"

namespace feelbench {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// The value of a measure that never happened.
inline constexpr double kNull = std::numeric_limits<double>::quiet_NaN();

/// The platform's own versions of these round differently, so results must never call them.
namespace maths {

double sin_degrees(double degrees);
double cos_degrees(double degrees);
double tan_degrees(double degrees);
/// In (-180, 180]; 0 for the zero vector.
double atan2_degrees(double y, double x);
double acos_degrees(double cosine);
double exp(double x);
double log(double x);
double pow(double base, double exponent);

}  // namespace maths

constexpr double sign(double x) { return x > 0 ? 1.0 : x < 0 ? -1.0 : 0.0; }
constexpr double lerp(double a, double b, double t) { return a + (b - a) * t; }
/// Unlike `std::clamp`, defined when the bounds cross: `low` wins.
constexpr double clamp(double x, double low, double high) {
  const double capped = x > high ? high : x;
  return capped < low ? low : capped;
}

inline double move_toward(double from, double to, double step) {
  return std::abs(to - from) <= step ? to : from + sign(to - from) * step;
}
Vec3 move_toward(Vec3 from, Vec3 to, double step);

/// Into (-180, 180].
double wrap_degrees(double degrees);
/// Turns by at most `step` degrees, the short way round. The result is wrapped.
double rotate_toward(double from, double to, double step);

/// The facing of a direction: from +x towards +y in 2D, towards +z in 3D.
double facing_of(Vec3 direction, int dims);
/// The unit vector along a facing.
Vec3 direction_of(double facing, int dims);

/// The cubic that Unity and many springs use in place of exp(-u).
constexpr double rational_decay(double u) { return 1 / (1 + u + 0.48 * u * u + 0.235 * u * u * u); }

/// Unity's SmoothDamp. `velocity` carries over between calls.
double smooth_damp(double from, double to, double& velocity, double smooth_time, double max_speed,
                   double dt);
Vec3 smooth_damp(Vec3 from, Vec3 to, Vec3& velocity, double smooth_time, double max_speed,
                 double dt);

}  // namespace feelbench
