#include "feelbench/base/maths.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "feelbench/base/remainder.hpp"

namespace feelbench {
namespace {

constexpr double kRadiansPerDegree = std::numbers::pi / 180;
// ln 2 in two parts; the first has so few bits that its product with an exponent is exact.
constexpr double kLn2High = 0x1.62e42p-1;
constexpr double kLn2Low = 0x1.fdf473de6af28p-22;

/// The terms 1 / n! of a Taylor series, for n = first, first + stride...
template <std::size_t Count>
constexpr std::array<double, Count> inverse_factorials(int first, int stride) {
  std::array<double, Count> terms{};
  double factorial = 1;
  int n = 0;
  for (double& term : terms) {
    while (n < first) factorial *= ++n;
    term = 1 / factorial;
    first += stride;
  }
  return terms;
}

template <std::size_t Count>
constexpr std::array<double, Count> inverse_odd_numbers() {
  std::array<double, Count> terms{};
  for (std::size_t i = 0; i < Count; ++i) terms[i] = 1 / static_cast<double>(2 * i + 1);
  return terms;
}

template <std::size_t Count>
double polynomial(const std::array<double, Count>& terms, double x) {
  double sum = terms.back();
  for (std::size_t i = Count - 1; i-- > 0;) sum = sum * x + terms[i];
  return sum;
}

/// sin(degrees + 90 * quarters). Reducing in degrees is exact, so right angles give exact results.
double sine_after_quarter_turns(double degrees, int quarters) {
  static constexpr auto kSine = inverse_factorials<9>(1, 2);
  static constexpr auto kCosine = inverse_factorials<10>(0, 2);
  if (!std::isfinite(degrees)) return kNull;
  const double turn = std::abs(degrees) < 360 ? degrees : remainder_of(degrees, 360);
  const int nearest = static_cast<int>(turn / 90 + (turn < 0 ? -0.5 : 0.5));
  const double rest = turn - 90.0 * nearest;
  const double x = rest * kRadiansPerDegree;
  const unsigned quadrant = static_cast<unsigned>(nearest + quarters) % 4;
  const double size = quadrant % 2 == 1      ? polynomial(kCosine, -x * x)
                      : std::abs(rest) == 30 ? rest / 60
                                             : x * polynomial(kSine, -x * x);
  return (quadrant >= 2 ? -size : size) + 0.0;
}

/// For a ratio from 0 to 1.
double atan_degrees(double ratio) {
  static constexpr auto kSeries = inverse_odd_numbers<12>();
  if (ratio == 1) return 45;
  // Halving the angle twice leaves a ratio under 0.2, where the series converges quickly.
  for (int i = 0; i < 2; ++i) ratio /= 1 + std::sqrt(1 + ratio * ratio);
  return 4 * ratio * polynomial(kSeries, -ratio * ratio) / kRadiansPerDegree;
}

}  // namespace

namespace maths {

double sin_degrees(double degrees) { return sine_after_quarter_turns(degrees, 0); }
double cos_degrees(double degrees) { return sine_after_quarter_turns(degrees, 1); }
double tan_degrees(double degrees) { return sin_degrees(degrees) / cos_degrees(degrees); }

double atan2_degrees(double y, double x) {
  if (y == 0) return x < 0 ? 180 : std::abs(x * 0);
  const double across = std::abs(x);
  const double up = std::abs(y);
  double angle = up > across ? 90 - atan_degrees(across / up) : atan_degrees(up / across);
  if (x < 0) angle = 180 - angle;
  return y < 0 && angle != 180 ? -angle : angle;
}

double acos_degrees(double cosine) {
  const double c = clamp(cosine, -1, 1);
  return atan2_degrees(std::sqrt((1 - c) * (1 + c)), c);
}

double exp(double x) {
  static constexpr auto kSeries = inverse_factorials<15>(0, 1);
  if (std::isnan(x)) return x;
  if (x > 710) return kInfinity;
  if (x < -746) return 0;
  const int twos = static_cast<int>(x / std::numbers::ln2 + (x < 0 ? -0.5 : 0.5));
  return std::ldexp(polynomial(kSeries, (x - twos * kLn2High) - twos * kLn2Low), twos);
}

double log(double x) {
  static constexpr auto kSeries = inverse_odd_numbers<12>();
  if (x == 0) return -kInfinity;
  if (!(x > 0)) return kNull;
  if (x == kInfinity) return x;
  int twos = 0;
  double fraction = std::frexp(x, &twos);
  if (fraction < std::numbers::sqrt2 / 2) {
    fraction *= 2;
    --twos;
  }
  const double s = (fraction - 1) / (fraction + 1);
  return twos * kLn2High + (twos * kLn2Low + 2 * s * polynomial(kSeries, s * s));
}

double pow(double base, double exponent) {
  if (std::isnan(base) || std::isnan(exponent)) return kNull;
  if (exponent == 0.5) return std::sqrt(base);
  const bool whole = std::floor(exponent) == exponent;
  if (whole && std::abs(exponent) <= 64) {
    double result = 1;
    for (auto bits = static_cast<unsigned>(std::abs(exponent)); bits != 0; bits >>= 1U) {
      if ((bits & 1U) != 0) result *= base;
      base *= base;
    }
    return exponent < 0 ? 1 / result : result;
  }
  if (base < 0 && !whole) return kNull;
  const double size = exp(exponent * log(std::abs(base)));
  return base < 0 && std::fmod(exponent, 2.0) != 0 ? -size : size;
}

}  // namespace maths

Vec3 move_toward(Vec3 from, Vec3 to, double step) {
  const double gap = distance(from, to);
  return gap <= step || gap == 0 ? to : from + (to - from) / gap * step;
}

double wrap_degrees(double degrees) {
  if (degrees > -180 && degrees <= 180) return degrees;
  const double turn = remainder_of(degrees, 360);
  return turn > 180 ? turn - 360 : turn <= -180 ? turn + 360 : turn;
}

double rotate_toward(double from, double to, double step) {
  const double gap = wrap_degrees(to - from);
  return wrap_degrees(std::abs(gap) <= step ? to : from + sign(gap) * step);
}

double facing_of(Vec3 direction, int dims) {
  return maths::atan2_degrees(dims == 2 ? direction.y : direction.z, direction.x);
}

Vec3 direction_of(double facing, int dims) {
  const double along = maths::cos_degrees(facing);
  const double across = maths::sin_degrees(facing);
  return dims == 2 ? Vec3{along, across, 0} : Vec3{along, 0, across};
}

namespace {

constexpr double kLeastSmoothTime = 0.0001;

/// One step of the spring behind both forms of `smooth_damp`; `gap` is already limited.
template <class T>
T damp(T from, T gap, T& velocity, double smooth_time, double dt) {
  const double omega = 2 / smooth_time;
  const double decay = rational_decay(omega * dt);
  const T push = (velocity + omega * gap) * dt;
  velocity = (velocity - omega * push) * decay;
  return from - gap + (gap + push) * decay;
}

}  // namespace

double smooth_damp(double from, double to, double& velocity, double smooth_time, double max_speed,
                   double dt) {
  smooth_time = std::max(smooth_time, kLeastSmoothTime);
  const double reach = max_speed * smooth_time;
  const double next = damp(from, clamp(from - to, -reach, reach), velocity, smooth_time, dt);
  if ((to > from) != (next > to)) return next;
  velocity = 0;
  return to;
}

Vec3 smooth_damp(Vec3 from, Vec3 to, Vec3& velocity, double smooth_time, double max_speed,
                 double dt) {
  smooth_time = std::max(smooth_time, kLeastSmoothTime);
  const Vec3 gap = clamp_length(from - to, max_speed * smooth_time);
  const Vec3 next = damp(from, gap, velocity, smooth_time, dt);
  if (!(dot(to - from, next - to) > 0)) return next;
  velocity = {};
  return to;
}

}  // namespace feelbench
