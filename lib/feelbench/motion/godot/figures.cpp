#include "feelbench/motion/godot/figures.hpp"

#include <algorithm>
#include <cmath>

#include "feelbench/motion/godot/probes.hpp"

namespace feelbench::godot {
namespace {

/// A side faces a direction if the sine of the angle between its normal and that is less.
constexpr double kFacing = 0.0063245;

constexpr double dot_2d(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y; }
constexpr Vec3 square_to(Vec3 v) { return {v.y, -v.x, 0}; }

Vec3 unit_2d(Vec3 v) {
  if (v.x == 0) return kUp;
  return v.y == 0 ? Vec3{1, 0, 0} : v / std::sqrt(dot_2d(v, v));
}

struct Extent {
  double low = kInfinity;
  double high = -kInfinity;
};

double rounding_along(const Figure& figure, Vec3 axis) {
  const double across = dot_2d(figure.across, axis);
  const double along = dot_2d(figure.along, axis);
  return std::sqrt(across * across + along * along);
}

inline Extent extent_along(const Figure& figure, Vec3 axis) {
  Extent found;
  for (const Vec3& corner : figure.corners) {
    const double at = dot_2d(corner, axis);
    found = {std::min(found.low, at), std::max(found.high, at)};
  }
  const double middle = dot_2d(figure.origin, axis);
  const double rounding = figure.is_round() ? rounding_along(figure, axis) : 0;
  return {middle + found.low - rounding, middle + found.high + rounding};
}

/// Calls `visit` with the normal of each side of both, until it returns false.
template <class Visit>
bool each_normal(const Figure& a, const Figure& b, const Visit& visit) {
  std::array<bool, 2> is_done{};
  for (const Figure* figure : {&a, &b}) {
    const std::size_t count = figure->corners.size();
    for (std::size_t i = 0; i < (count > 2 ? count : count - 1); ++i) {
      const Vec3 side = figure->corners[i + 1 < count ? i + 1 : 0] - figure->corners[i];
      const bool is_square = side.x == 0 || side.y == 0;
      if (is_square && std::exchange(is_done[side.x == 0 ? 0 : 1], true)) continue;
      if (!visit(unit_2d(square_to(side)))) return false;
    }
  }
  return true;
}

bool is_stretched(const Figure& figure) {
  const double across = length_squared(figure.across);
  return std::abs(across - length_squared(figure.along)) > kEpsilon * across;
}

/// Likewise with the lines between corners that can be the shortest way out.
template <class Visit>
bool each_diagonal(const Figure& a, Vec3 shift, const Figure& b, const Visit& visit) {
  const bool tries_all = is_stretched(a) || is_stretched(b);
  const Vec3 apart = a.origin + shift - b.origin;
  Vec3 nearest;
  double least = kInfinity;
  for (const Vec3& own : a.corners) {
    for (const Vec3& other : b.corners) {
      const Vec3 line{apart.x + own.x - other.x, apart.y + own.y - other.y, 0};
      if (tries_all && !visit(unit_2d(line))) return false;
      if (dot_2d(line, line) >= least) continue;
      least = dot_2d(line, line);
      nearest = line;
    }
  }
  return visit(unit_2d(nearest));
}

/// The corner or the side that lies furthest in a direction.
struct Support {
  Vec3 first;
  Vec3 second;
  bool is_side = false;
};

Support support_of(const Figure& figure, Vec3 direction, double margin) {
  const std::span<const Vec3> corners = figure.corners;
  const std::size_t count = corners.size();
  std::size_t best = 0;
  for (std::size_t i = 1; i < count; ++i) {
    if (dot_2d(corners[i], direction) > dot_2d(corners[best], direction)) best = i;
  }
  Vec3 shift = figure.origin + direction * margin;
  if (figure.is_round()) {
    shift += (figure.across * dot_2d(figure.across, direction) +
              figure.along * dot_2d(figure.along, direction)) /
             rounding_along(figure, direction);
  }
  for (const std::size_t next : {best + 1 < count ? best + 1 : 0, (best > 0 ? best : count) - 1}) {
    const Vec3 side = corners[next] - corners[best];
    const double lean = dot_2d(side, direction);
    if (lean * lean < kFacing * kFacing * dot_2d(side, side))
      return {corners[best] + shift, corners[next] + shift, true};
  }
  return {corners[best] + shift, corners[best] + shift};
}

Vec3 towards_line(Vec3 point, const Support& side) {
  const Vec3 normal = unit_2d(square_to(side.second - side.first));
  return normal * dot_2d(normal, side.first - point);
}

/// Of the four ends of two sides, the inner two make contact.
Pushes pushes_between_sides(const Support& own, const Support& other, Vec3 way) {
  struct End {
    double at;
    double depth;
  };
  const Vec3 tangent = square_to(way);
  const auto own_end = [&](Vec3 end) {
    return End{dot_2d(tangent, end), dot_2d(way, other.first - end)};
  };
  const auto other_end = [&](Vec3 end) {
    return End{dot_2d(tangent, end), dot_2d(way, end - own.first)};
  };
  std::array ends{own_end(own.first), own_end(own.second), other_end(other.first),
                  other_end(other.second)};
  std::ranges::sort(ends, {}, &End::at);
  Pushes found;
  for (const End& end : {ends[1], ends[2]}) {
    if (end.depth >= kEpsilon) found.all[found.count++] = way * end.depth;
  }
  return found;
}

Figure box_figure(Vec3 centre, Vec3 across, Vec3 along, FigureRoom& room) {
  room[0] = -across - along;
  room[1] = across - along;
  room[2] = across + along;
  room[3] = along - across;
  return {{room.data(), 4}, {centre.x, centre.y, 0}};
}

Figure round_figure(Vec3 centre, Vec3 end, Vec3 across, Vec3 along, FigureRoom& room) {
  room[0] = end;
  room[1] = -end;
  const std::size_t count = length_squared(end) > kEpsilon * kEpsilon ? 2 : 1;
  return {{room.data(), count}, {centre.x, centre.y, 0}, across, along};
}

}  // namespace

Figure figure_of(const BodyPart& part, const ShapePose& pose, FigureRoom& room) {
  const BodyShape& shape = part.shape;
  const Vec3 centre = part.offset + kUp * shape.centre;
  Vec3 across{shape.half.x + shape.radius, 0, 0};
  Vec3 up = kUp;
  double half_height = shape.half.y + shape.radius;
  double cap_height = shape.radius;
  if (pose.width != 0) {
    up = {-maths::sin_degrees(pose.degrees), maths::cos_degrees(pose.degrees), 0};
    across = square_to(up) * (pose.width / 2);
    half_height = pose.height / 2;
    cap_height = std::min(pose.cap_height, half_height);
  }
  if (cap_height > 0)
    return round_figure(centre, up * (half_height - cap_height), across, up * cap_height, room);
  if (shape.outline == nullptr) return box_figure(centre, across, up * half_height, room);
  const std::vector<Vec3>& corners = shape.outline->corners;
  std::ranges::transform(corners, room.begin(), [&](Vec3 corner) {
    return across * corner.x + up * (half_height * corner.y);
  });
  return {{room.data(), corners.size()}, centre};
}

Figure figure_of(const ShapeQueries& queries, ShapeId id, FigureRoom& room) {
  if (is_actor(id)) return figure_of(queries.actor_part(id), {}, room);
  const ShapeSet& shapes = queries.shapes();
  const Shape& shape = shapes[index_of(id)];
  const Vec3 offset = queries.offset(id, queries.time());
  const Vec3 centre = shape.bounds.centre() + offset;
  switch (shape.form) {
    case Form::hull:
      return {shapes.hull(shape.hull).corners, {centre.x, centre.y, 0}};
    case Form::round: {
      const Round& round = shapes.round(shape.hull);
      return round_figure(centre, round.axis, {round.radius, 0, 0}, kUp * round.radius, room);
    }
    case Form::facet:
      std::ranges::copy(shapes.facet(index_of(id)).corners, room.begin());
      return {{room.data(), 2}, offset};
    default: {
      const Vec3 half = (shape.bounds.max - shape.bounds.min) * 0.5;
      return box_figure(centre, {half.x, 0, 0}, kUp * half.y, room);
    }
  }
}

Box bounds_around(const Figure& figure) {
  const Extent across = extent_along(figure, {1, 0, 0});
  const Extent upright = extent_along(figure, kUp);
  return {{across.low, upright.low, 0}, {across.high, upright.high, 0}};
}

std::optional<Vec3> way_apart(const Figure& a, Vec3 motion, double margin, const Figure& b) {
  Vec3 way;
  double least = kInfinity;
  const auto overlap = [&](Vec3 axis) {
    const Extent own = extent_along(a, axis);
    const Extent other = extent_along(b, axis);
    const double swept = dot_2d(motion, axis);
    const double ahead = other.high - (own.low + std::min(swept, 0.0)) + margin;
    const double behind = own.high + std::max(swept, 0.0) - other.low + margin;
    if (std::min(ahead, behind) < least) {
      least = std::min(ahead, behind);
      way = ahead < behind ? axis : -axis;
    }
    return least >= 0;
  };
  const bool moves = motion != Vec3{};
  if (moves && !(overlap(unit_2d(motion)) && overlap(unit_2d(square_to(motion))))) return {};
  if (!each_normal(a, b, overlap)) return {};
  if (!a.is_round() && !b.is_round() && least >= margin) return way;
  if (!each_diagonal(a, {}, b, overlap) || (moves && !each_diagonal(a, motion, b, overlap)))
    return {};
  return way;
}

double earliest_meeting(const Figure& a, Vec3 motion, const Figure& b) {
  double earliest = 0;
  const auto enter = [&](Vec3 axis) {
    const Extent own = extent_along(a, axis);
    const Extent other = extent_along(b, axis);
    const double speed = dot_2d(motion, axis);
    if (const double gap = other.low - own.high; gap > 0)
      earliest = std::max(earliest, speed > 0 ? gap / speed : kInfinity);
    if (const double gap = own.low - other.high; gap > 0)
      earliest = std::max(earliest, speed < 0 ? gap / -speed : kInfinity);
    return earliest <= 1;
  };
  if (each_normal(a, b, enter) && motion != Vec3{} && enter(unit_2d(motion))) {
    const Vec3 beside = unit_2d(square_to(motion));
    const Extent own = extent_along(a, beside);
    const Extent other = extent_along(b, beside);
    if (other.low > own.high || own.low > other.high) return kInfinity;
  }
  return earliest;
}

Pushes pushes_between(const Figure& a, double margin, const Figure& b) {
  const std::optional<Vec3> way = way_apart(a, {}, margin, b);
  if (!way) return {};
  const Support own = support_of(a, -*way, margin);
  const Support other = support_of(b, *way, 0);
  if (own.is_side && other.is_side) return pushes_between_sides(own, other, *way);
  if (own.is_side) return {{-towards_line(other.first, own)}, 1};
  return {{other.is_side ? towards_line(own.first, other) : other.first - own.first}, 1};
}

}  // namespace feelbench::godot
