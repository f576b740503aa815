#include "feelbench/profile/track.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace feelbench::profiling {
namespace {

using Series = std::vector<Vec3>;

/// How much a series changes from row to row, in all.
double variation(const Series& series) {
  double sum = 0;
  for (std::size_t i = 1; i < series.size(); ++i) sum += distance(series[i], series[i - 1]);
  return sum;
}

double total(const Series& series) {
  double sum = 0;
  for (const Vec3 velocity : series) sum += length(velocity);
  return sum;
}

/// Whether `rough` is `smooth` but for a slight tremor, as a round body has when each frame pushes
/// it back out of the floor.
bool trembles_about(const Series& rough, const Series& smooth) {
  double peak = 0;
  double widest = 0;
  for (std::size_t i = 0; i < rough.size(); ++i) {
    peak = std::max(peak, length(smooth[i]));
    widest = std::max(widest, distance(rough[i], smooth[i]));
  }
  return widest <= 0.02 * peak && variation(rough) - variation(smooth) > 2 * widest &&
         std::abs(total(rough) - total(smooth)) <= 2 * kSpeedShare * total(rough);
}

/// Each row's mean with those just before it.
Series averaged(const Series& series, std::size_t window) {
  Series means(series.size());
  for (std::size_t i = 0; i < series.size(); ++i) {
    for (std::size_t back = 0; back < window && back <= i; ++back) means[i] += series[i - back];
    means[i] = means[i] / static_cast<double>(window);
  }
  return means;
}

double mean_speed(const std::vector<Vec3>& velocities, Frame from, Frame to) {
  double sum = 0;
  for (Frame row = from + 1; row <= to; ++row)
    sum += length(velocities[static_cast<std::size_t>(row)]);
  return sum / static_cast<double>(std::max<Frame>(to - from, 1));
}

}  // namespace

const Track::Row& Track::at(Frame row) const {
  return rows[static_cast<std::size_t>(std::clamp<Frame>(row, 0, last()))];
}

Frame Track::highest(Frame from, Frame to) const {
  Frame top = from;
  for (Frame row = from; row <= std::min(to, last()); ++row) {
    if (y(row) > y(top)) top = row;
  }
  return top;
}

std::vector<Vec3> Track::velocities(Frame from, Vec3 axes) const {
  Series by_frame(rows.size());
  Series by_step(rows.size());
  Series stated(rows.size());
  Vec3 moved;
  for (auto i = static_cast<std::size_t>(from) + 1; i < rows.size(); ++i) {
    // A leap back of several bodies is a wrap round the screen, and no speed.
    const Vec3 now = along(axes, rows[i].pos - rows[i - 1].pos);
    if (dot(now, moved) >= 0 || length(now) < 3 * (body_height + length(moved))) moved = now;
    stated[i] = along(axes, rows[i].vel);
    // Engines keep places in 32 bits, which far from the origin is coarser than they keep speeds.
    const double rounding =
        std::numeric_limits<float>::epsilon() * length(along(axes, rows[i].pos));
    by_frame[i] = distance(stated[i] * dt, moved) <= rounding ? stated[i] : moved / dt;
    const double stepped = rows[i].fixed_steps * fixed_dt;
    by_step[i] = stepped > 0 ? moved / stepped : by_step[i - 1];
  }

  if (trembles_about(by_frame, stated)) return stated;

  // Real displacement is the truth, so another series has to be far smoother to take its place.
  Series best = by_frame;
  const double travelled = total(by_frame);
  const auto consider = [&](Series other, double times_smoother) {
    const bool agrees = std::abs(total(other) - travelled) <= 0.05 * travelled;
    if (agrees && times_smoother * variation(other) < variation(best)) best = std::move(other);
  };
  consider(std::move(by_step), 1.5);
  consider(std::move(stated), 1.5);
  consider(averaged(best, 12), 4);
  return best;
}

std::optional<double> steady_speed(const std::vector<Vec3>& velocities, Frame from, Frame to) {
  const Frame quarter = std::max<Frame>((to - from) / 4, 1);
  const double late = mean_speed(velocities, to - quarter, to);
  const double earlier = mean_speed(velocities, to - 2 * quarter, to - quarter);
  // A speed that wobbles has levelled off once its mean changes by less than a part of a wobble.
  double wobble = 0;
  for (auto row = static_cast<std::size_t>(to - quarter) + 1; std::cmp_less_equal(row, to); ++row)
    wobble = std::max(wobble, length(velocities[row - 1]) - length(velocities[row]));
  if (std::abs(late - earlier) <= kSpeedShare * late) return late;
  if (std::abs(late - earlier) <= wobble && wobble < late / 2) return (late + earlier) / 2;
  return std::nullopt;
}

}  // namespace feelbench::profiling
