#include "feelbench/motion/godot/jolt.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace feelbench::godot::jolt {
namespace {

/// In metres: a shape's `margin`.
constexpr double kMostRounding = 0.04;
/// Of a box's least half size: the project's `collision_margin_fraction`.
constexpr double kRoundingShare = 0.08;
/// In metres: the most that rounding may take off a hull's sharpest corner.
constexpr double kMostCutOff = 0.05;

const BodyOutline kWholeBox{corners_of_box({{-1, -1, -1}, {1, 1, 1}}, 3)};

/// How a corner of a hull moves as every face moves in by 1. Of its faces, the three that differ
/// most decide; or two, if those are nearly in line.
Vec3 way_in(std::span<const Vec3> normals) {
  constexpr double kLeastVolume = 0.05;
  constexpr double kCosineOfADegree = 0.9998476951563913;
  double volume = kLeastVolume;
  double cosine = kCosineOfADegree;
  std::optional<Vec3> of_three;
  Vec3 of_two = normals.empty() ? Vec3{} : normals[0];
  for (std::size_t i = 0; i < normals.size(); ++i) {
    for (std::size_t j = i + 1; j < normals.size(); ++j) {
      const Vec3 a = normals[i];
      const Vec3 b = normals[j];
      if (dot(a, b) < cosine && dot(a, b) > -1) {
        cosine = dot(a, b);
        of_two = (a + b) / (1 + cosine);
      }
      for (const Vec3 c : normals.subspan(j + 1)) {
        const double spanned = dot(cross(a, b), c);
        if (std::abs(spanned) <= volume) continue;
        volume = std::abs(spanned);
        of_three = (cross(a, b) + cross(b, c) + cross(c, a)) / spanned;
      }
    }
  }
  return -of_three.value_or(of_two);
}

}  // namespace

Bracket probe_for(double fraction, double metres) {
  const int probes = std::ilogb(clamp(1000 * metres, 1 << 4, 1 << 16));
  Bracket found{0, 1};
  double share = 0.5;
  for (int probe = 0; probe < probes; ++probe) {
    const double at = found.safe + (found.unsafe - found.safe) * share;
    (at >= fraction ? found.unsafe : found.safe) = at;
    share = probe == 0 ? 0.5 : found.safe == 0 ? 0.25 : found.unsafe == 1 ? 0.75 : 0.5;
  }
  return found;
}

Rounding::Rounding(const ShapeSet& solids, double metre) : metre_(metre) {
  for (ShapeId id = 0; id < solids.size(); ++id) {
    if (solids[id].form == Form::hull) hulls_.push_back(shrink(solids.hull(solids[id].hull)));
  }
}

double Rounding::radius_for(Vec3 half) const {
  return std::min(kMostRounding * metre_, kRoundingShare * std::min({half.x, half.y, half.z}));
}

Rounding::ShrunkHull Rounding::shrink(const Hull& hull) const {
  const std::span<const Hull::Plane> faces(hull.planes.data(), hull.face_count);
  const double slack = 1e-7 * length(hull.bounds.size());
  ShrunkHull shrunk{{}, radius_for(hull.bounds.size() / 2)};
  for (const Hull::Plane& face : faces) {
    const Vec3 far = Convex{.corners = hull.corners}.furthest(-face.normal);
    shrunk.radius = std::min(shrunk.radius, (face.offset - dot(face.normal, far)) / 2);
  }
  std::vector<Vec3> ways;
  for (const Vec3 corner : hull.corners) {
    std::vector<Vec3> normals;
    for (const Hull::Plane& face : faces) {
      if (dot(face.normal, corner) > face.offset - slack) normals.push_back(face.normal);
    }
    const double cut = length(ways.emplace_back(way_in(normals))) - 1;
    if (cut > 0) shrunk.radius = std::min(shrunk.radius, kMostCutOff * metre_ / cut);
  }
  for (std::size_t i = 0; i < ways.size(); ++i) {
    shrunk.corners.push_back(hull.corners[i] + ways[i] * shrunk.radius);
  }
  return shrunk;
}

Rounding::Pair Rounding::pair_of(const ShapeQueries& queries, const Obstacle& obstacle) const {
  Pair pair{obstacle, queries.body()};
  const Shape& shape = queries.shapes()[obstacle.shape];
  const bool plain = pair.body.outline == nullptr;
  const double own = plain ? radius_for(pair.body.half) : 0;
  const double its = plain && shape.form == Form::box ? radius_for(shape.bounds.size() / 2) : 0;
  pair.body.half -= Vec3{own, own, own};
  pair.body.radius += own + its;
  pair.obstacle.core = obstacle.core.grown(-own - its);
  if (shape.form == Form::hull) {
    const Hull& hull = queries.shapes().hull(shape.hull);
    const ShrunkHull& shrunk = hulls_[shape.hull];
    pair.hull = {.corners = shrunk.corners,
                 .round = {.radius = shrunk.radius},
                 .faces = {hull.planes.data(), hull.face_count}};
  } else if (shape.form == Form::facet && own > 0) {
    // The quick test against a facet takes any body with a radius for a capsule.
    pair.body.outline = &kWholeBox;
  }
  return pair;
}

Gap Rounding::gap(const ShapeQueries& queries, const Obstacle& obstacle, Vec3 feet,
                  double enough) const {
  const Pair pair = pair_of(queries, obstacle);
  if (!pair.hull) return gap_between(queries.shapes(), pair.obstacle, pair.body, feet, enough);
  return ConvexPair(*pair.hull, pair.body, 3).gap(feet - obstacle.core.centre(), enough);
}

Hit Rounding::sweep(const ShapeQueries& queries, const Obstacle& obstacle, Vec3 feet,
                    Vec3 motion) const {
  const Pair pair = pair_of(queries, obstacle);
  if (!pair.hull) return sweep_against(queries.shapes(), pair.obstacle, pair.body, feet, motion, 1);
  return ConvexPair(*pair.hull, pair.body, 3)
      .sweep(feet - obstacle.core.centre(), obstacle.shape, motion, 1);
}

}  // namespace feelbench::godot::jolt
