#include "feelbench/motion/godot/coarse_cast.hpp"

#include <array>
#include <cmath>

#include "feelbench/motion/solid_mover.hpp"

namespace feelbench::godot {
namespace {

/// Nearer shapes touch, and a distance that is known to this share of itself is found.
constexpr float kAccuracy = 1e-4F;
constexpr float kLeastStepSquared = 1e-4F;
constexpr std::size_t kMostSteps = 128;
/// The engine has rare deeper ones, but they would never fall in the same frames as these.
constexpr double kDeepestMiss = 0.005;

/// A convex shape, as the sum of its parts.
struct Blob {
  [[nodiscard]] Vec3 furthest_along(Vec3 way) const {
    Vec3 found = centre + way * round.radius + corner_towards({-half, half}, way);
    found += dot(round.axis, way) > 0 ? round.axis : -round.axis;
    if (round.disc > 0) found += normalize(flatten(way, normalize(round.axis))) * round.disc;
    if (corners.empty()) return found;
    return found + *std::ranges::max_element(corners, {}, [&](Vec3 at) { return dot(at, way); });
  }

  Vec3 centre{};
  Vec3 half{};
  Round round{};
  std::span<const Vec3> corners{};
};

/// A vector of 32 bits, whose rounding is what matters here.
struct Single {
  static Single of(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
  }
  Single operator+(Single v) const { return {x + v.x, y + v.y, z + v.z}; }
  Single operator-(Single v) const { return {x - v.x, y - v.y, z - v.z}; }
  Single operator*(float by) const { return {x * by, y * by, z * by}; }
  [[nodiscard]] float dot(Single v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] float size() const { return std::sqrt(dot(*this)); }
  [[nodiscard]] Single cross(Single v) const {
    return {y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x};
  }

  float x = 0;
  float y = 0;
  float z = 0;
};

/// The corners of a point, an edge or a face, and its place nearest the origin.
struct Span {
  std::array<Single, 3> corners;
  std::size_t count = 0;
  Single nearest;
};

Span nearer_of(const Span& a, const Span& b) {
  return a.count > 0 && a.nearest.dot(a.nearest) <= b.nearest.dot(b.nearest) ? a : b;
}

Span span_of_edge(Single a, Single b) {
  const float share = -a.dot(b - a) / (b - a).dot(b - a);
  if (share > 0 && share < 1) return {{a, b}, 2, a * (1 - share) + b * share};
  return share > 0 ? Span{{b}, 1, b} : Span{{a}, 1, a};
}

Span span_of_face(Single a, Single b, Single c) {
  const Single normal = (a - b).cross(b - c);
  Span found;
  for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) {
    if (from.dot((from - to).cross(normal)) > 0 || normal.dot(normal) == 0)
      found = nearer_of(found, span_of_edge(from, to));
  }
  if (found.count > 0) return found;
  // As a sum of far corners, a place so near the origin has a direction that is mostly rounding.
  const Single foot = normal * (a.dot(normal) / normal.dot(normal));
  const float first = (b - c).cross(b - foot).size() / normal.size();
  const float second = (c - a).cross(c - foot).size() / normal.size();
  return {{a, b, c}, 3, a * first + b * second + c * (1 - (first + second))};
}

/// With one more corner. It has none if they enclose the origin.
Span span_with(const Span& old, Single top) {
  const auto [a, b, c] = old.corners;
  if (old.count < 3) return old.count == 1 ? span_of_edge(a, top) : span_of_face(a, b, top);
  const float volume = (a - top).dot((b - top).cross(c - top));
  if (volume == 0 || volume * a.dot((b - c).cross(a - b)) > 0) return old;
  Span found;
  for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) {
    if (volume * top.dot((from - top).cross(to - top)) > 0)
      found = nearer_of(found, span_of_face(from, to, top));
  }
  return found;
}

/// The method of Gilbert, Johnson and Keerthi, with Godot's rules for stopping. `guess` leads from
/// the body to the origin of the other's node.
bool seem_to_meet(const Blob& own, Vec3 motion, const Blob& other, Vec3 guess) {
  const auto furthest_against = [&](Single away) {
    const Vec3 way = -normalize({away.x, away.y, away.z});
    return Single::of(own.furthest_along(way) + (dot(way, motion) > 0 ? motion : Vec3{})) -
           Single::of(other.furthest_along(-way));
  };
  const Single first = furthest_against(Single::of(guess == Vec3{} ? kUp : guess));
  Span span{{first}, 1, first};
  std::array recent{first, first, first, first};
  float at_least = 0;
  for (std::size_t step = 1; step <= kMostSteps && span.nearest.size() >= kAccuracy; ++step) {
    const float at_most = span.nearest.size();
    const Single point = furthest_against(span.nearest);
    const auto is_same = [&](Single old) {
      return (point - old).dot(point - old) < kLeastStepSquared;
    };
    at_least = std::max(at_least, span.nearest.dot(point) / at_most);
    if (std::ranges::any_of(recent, is_same) || at_most - at_least <= kAccuracy * at_most)
      return false;
    recent.at(step % recent.size()) = point;
    span = span_with(span, point);
  }
  return true;
}

Blob blob_of(const BodyPart& part, Vec3 feet) {
  const BodyShape& shape = part.shape;
  const Vec3 centre = feet + part.offset + kUp * shape.centre;
  if (shape.outline == nullptr) return {centre, shape.half, {.radius = shape.radius}};
  return {.centre = centre, .round = {.axis = kUp * shape.half.y, .disc = shape.half.x}};
}

Blob blob_of(const ShapeQueries& queries, ShapeId id, Facet& room) {
  const ShapeSet& shapes = queries.shapes();
  const Shape& shape = shapes[index_of(id)];
  const Vec3 offset = queries.offset(id, queries.time());
  const Vec3 centre = shape.bounds.centre() + offset;
  switch (shape.form) {
    case Form::hull:
      return {.centre = centre, .corners = shapes.hull(shape.hull).corners};
    case Form::round:
      return {.centre = centre, .round = shapes.round(shape.hull)};
    case Form::facet:
      room = shapes.facet(index_of(id));
      return {.centre = offset, .corners = room.corners};
    default:
      return {centre, shape.bounds.size() * 0.5};
  }
}

}  // namespace

Bracket coarse_cast(ShapeQueries& queries, Vec3 feet, Vec3 motion) {
  Bracket best;
  queries.each(area_swept(feet, motion), [&](const Obstacle& obstacle) {
    const Hit hit = queries.sweep(obstacle, feet, motion, best.unsafe);
    if (!hit.found()) return;
    const ShapeId id = obstacle.shape;
    const BodyPart part = queries.own_part(id);
    const BodyOutline* outline = part.shape.outline;
    const bool is_round = outline != nullptr ? outline->corners.empty() : part.shape.radius > 0;
    Bracket found = hit.inside ? Bracket{0, 0} : probe_for(hit.fraction);
    if (is_round && !is_actor(id)) {
      Facet facet;
      const Blob own = blob_of(part, feet);
      const Blob other = blob_of(queries, id, facet);
      const Vec3 guess = queries.shapes()[queries.whole(id)].bounds.centre() - own.centre;
      const auto meets = [&](double fraction) {
        const double depth = (hit.fraction - fraction) * dot(motion, hit.normal);
        return fraction >= hit.fraction &&
               (depth > kDeepestMiss || seem_to_meet(own, motion * fraction, other, guess));
      };
      if (!meets(1)) return;
      found = meets(0) ? Bracket{0, 0} : probe_with(meets);
    }
    if (found.safe < best.safe) best = found;
  });
  return best;
}

}  // namespace feelbench::godot
