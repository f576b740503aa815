#include "feelbench/motion/rigid/physx_step.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <tuple>

// PhysX solves velocity twice. The first result, which also works off overlap and pulls the body
// back to where friction took hold, moves the body; the second, which does neither, is kept.

namespace feelbench {
namespace {

// The figures of PhysX, as Unity sets it up. Lengths are in metres.
constexpr double kRelaxation = 0.8;
constexpr double kFastestRecovery = 10;
constexpr int kPassesWithFriction = 3;
constexpr double kSameNormal = 0.999;
constexpr double kAnchorReach = 0.025;
/// A sweep is made only at a solid that is neared by this share of both half thicknesses.
constexpr double kSweptShare = 0.75;

/// The body rests this far from a solid, so that rounding never puts it inside.
constexpr double kRestingGap = 1e-5;
/// A box that would cut a solid by less only grazes it, as it does the next tile of a floor.
constexpr double kGraze = 1e-3;
constexpr double kLevel = 1e-6;

struct SpatialTouch {
  Vec3 normal;
  double gap = 0;
  Surface surface;
  double moving_speed = 0;  ///< The least speed of parting in the first solve,
  double kept_speed = 0;    ///< and in the second.
  double push = 0;
  std::ptrdiff_t rank = 0;  ///< The oldest contact is solved first.

  int anchors = 1;  ///< Each grips with the whole push, so that two double the friction.
  Vec3 anchor;
  Vec3 strayed;  ///< From the anchor, over the step's length.
  std::array<Vec3, 2> tangents{};
  std::array<double, 4> grips{};
  bool slips = false;
};

/// A solid on the way. A facet that is neared slowly still hides its neighbours' edges.
struct SweptTouch {
  Vec3 normal;
  double gap = kInfinity;  ///< As a share of the move.
  Surface surface;
  bool fast = false;
};

/// Along the sliding, if there is any, and across it.
std::array<Vec3, 2> tangents_of(Vec3 normal, Vec3 velocity, double metre) {
  Vec3 along = flatten(velocity, normal);
  if (length(along) <= 0.01 * metre) {
    along = std::abs(normal.x) < 0.70710678 ? Vec3{0, -normal.z, normal.y}
                                            : Vec3{-normal.y, normal.x, 0};
  }
  along = normalize(along);
  return {along, cross(normal, along)};
}

/// Two where the body lies against the solid along a line or over an area.
int anchors_of(const BodyShape& body, const Gap& gap) {
  if (gap.span == 0) return 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (body.half[axis] > 0 && std::abs(gap.normal[axis]) < kLevel) return 2;
  }
  return 1;
}

constexpr double least_part(Vec3 v) { return std::min({v.x, v.y, v.z}); }

/// The radius of a ball that fits in it, about its middle.
constexpr double half_thickness(const BodyShape& body) {
  return least_part(body.half) + body.radius;
}

double half_thickness(const ShapeQueries& queries, ShapeId id) {
  if (is_actor(id)) return half_thickness(queries.actor_part(id).shape);
  const ShapeSet& shapes = queries.shapes();
  const Shape& shape = shapes[index_of(id)];
  if (shape.form == Form::box) return least_part(shape.bounds.size()) / 2;
  if (shape.form == Form::round) return shapes.round(shape.hull).radius;
  if (shape.form != Form::hull) return 0;
  const Hull& hull = shapes.hull(shape.hull);
  Vec3 middle;
  for (const Vec3 corner : hull.corners)
    middle += corner / static_cast<double>(hull.corners.size());
  double least = kInfinity;
  for (const Hull::Plane& face : std::span(hull.planes).first(hull.face_count)) {
    least = std::min(least, face.offset - dot(face.normal, middle));
  }
  return least;
}

class PhysxStep {
 public:
  PhysxStep(const RigidSettings& settings, MoveContext& context, Surroundings& surroundings,
            PhysxMemory& memory)
      : settings_(settings),
        surroundings_(surroundings),
        memory_(memory),
        queries_(context.queries),
        feet_(context.feet),
        vel_(context.vel),
        dt_(context.dt) {}

  void run(bool placed) {
    const Vec3 start = feet_;
    find_touches(placed);
    for (int left = static_cast<int>(settings_.position_iterations); left > 0; --left) {
      for (SpatialTouch& touch : touches_.all()) {
        push(touch, touch.moving_speed);
        if (left <= kPassesWithFriction) grip(touch, touch.strayed);
      }
    }
    feet_ += vel_ * dt_;
    for (int pass = 0; pass < static_cast<int>(settings_.velocity_iterations); ++pass) {
      for (SpatialTouch& touch : touches_.all()) {
        push(touch, touch.kept_speed);
        grip(touch, {});
      }
    }
    for (const SpatialTouch& touch : touches_.all()) {
      if (touch.push > 0 || touch.gap < kGraze * settings_.metre) {
        surroundings_.note(touch.surface, touch.normal, touch.push > 0);
      }
    }
    remember_touches();
    if (surroundings_.sweeps()) sweep(start);
  }

 private:
  [[nodiscard]] std::span<const PhysxMemory::Touch> remembered() const {
    return std::span(memory_.touches).first(memory_.touch_count);
  }

  [[nodiscard]] bool grazes(const Obstacle& solid, Vec3 feet, const Gap& gap) const {
    const double graze = kGraze * settings_.metre;
    if (queries_.own_part(solid.shape).shape.radius > 0 || gap.size < -graze) return false;
    return queries_.gap(solid, feet - gap.normal * (gap.size + 2 * graze), 0).size > -graze;
  }

  void find_touches(bool placed) {
    const double within = 2 * settings_.contact_offset;
    const Box area = area_around(feet_, within + surroundings_.longest_shift());
    queries_.each(area, [&](const Obstacle& solid) {
      const Vec3 feet = feet_ + surroundings_.shift(solid);
      const Gap gap = queries_.gap(solid, feet, within);
      if (!(gap.size < within) || grazes(solid, feet, gap)) return;
      const std::span<const PhysxMemory::Touch> known = remembered();
      const auto old = std::ranges::find(known, solid.shape, &PhysxMemory::Touch::shape);
      if (!surroundings_.stops(solid, feet, gap.normal, old != known.end())) return;
      SpatialTouch touch = prepare(surroundings_.surface(solid, gap.normal), gap);
      touch.rank = old - known.begin();
      touch.anchor = feet - queries_.offset(solid.shape, queries_.time());
      if (!placed) keep_anchor(touch);
      touches_.add(touch, surroundings_);
    });
    std::ranges::sort(touches_.all(), {}, [](const SpatialTouch& touch) {
      return std::tuple(touch.rank, touch.surface.shape, touch.gap, touch.normal.x, touch.normal.y,
                        touch.normal.z);
    });
  }

  [[nodiscard]] SpatialTouch prepare(const Surface& surface, const Gap& gap) const {
    SpatialTouch touch;
    touch.normal = gap.normal;
    touch.gap = gap.size - kRestingGap * settings_.metre;
    // Other movers back away from what is too near, and the body would follow them.
    if (surface.yields && gap.size > 0)
      touch.gap = std::max(gap.size - settings_.contact_offset, 0.0);
    touch.surface = surface;
    const double closing = dot(surface.velocity - vel_, gap.normal);
    if (surface.bounciness > 0 && closing > std::max(settings_.bounce_threshold, touch.gap / dt_)) {
      touch.moving_speed = touch.kept_speed = closing * surface.bounciness;
    } else {
      touch.moving_speed =
          std::min(-kRelaxation * touch.gap / dt_, kFastestRecovery * settings_.metre);
      touch.kept_speed = std::min(touch.moving_speed, 0.0);
    }
    touch.anchors = anchors_of(queries_.own_part(surface.shape).shape, gap);
    touch.tangents = tangents_of(gap.normal, vel_ - surface.velocity, settings_.metre);
    return touch;
  }

  void keep_anchor(SpatialTouch& touch) const {
    for (const PhysxMemory::Touch& old : remembered()) {
      const Vec3 strayed = touch.anchor - old.anchor;
      if (old.shape == touch.surface.shape && old.sticks != 0 &&
          dot(old.normal, touch.normal) > kSameNormal &&
          std::abs(dot(strayed, old.normal)) < kAnchorReach * settings_.metre) {
        touch.anchor = old.anchor;
        touch.strayed = strayed / dt_;
        return;
      }
    }
  }

  void remember_touches() {
    const std::uint64_t before = memory_.touch_count;
    memory_.touch_count = 0;
    for (const SpatialTouch& touch : touches_.all()) {
      memory_.touches[memory_.touch_count++] = {touch.surface.shape, touch.slips ? 0U : 1U,
                                                touch.normal, touch.anchor};
    }
    for (std::uint64_t i = memory_.touch_count; i < before; ++i) memory_.touches[i] = {};
  }

  void push(SpatialTouch& touch, double least_speed) {
    const double lacking = least_speed - dot(vel_ - touch.surface.velocity, touch.normal);
    const double more = std::max(lacking, -touch.push);
    touch.push += more;
    vel_ += touch.normal * more;
  }

  void grip(SpatialTouch& touch, Vec3 strayed) {
    const double most = touch.surface.friction * touch.push;
    touch.slips = false;
    for (int row = 0; row < 2 * touch.anchors; ++row) {
      const Vec3 tangent = touch.tangents[row % 2];
      double& given = touch.grips[row];
      const double wanted =
          given - kRelaxation * dot(vel_ - touch.surface.velocity + strayed, tangent);
      touch.slips |= std::abs(wanted) > most;
      const double allowed = clamp(wanted, -most, most);
      vel_ += tangent * (allowed - given);
      given = allowed;
    }
  }

  /// Stops at the first solid that the move from `start` might have passed, and drops the rest of
  /// the step. A slower approach is left to the next step's contacts.
  void sweep(Vec3 start) {
    const Box area = area_swept(start, feet_ - start).grown(surroundings_.longest_shift());
    TouchList<SweptTouch> met;
    queries_.each(area, [&](const Obstacle& solid) {
      if (!surroundings_.sweeps(solid)) return;
      const Vec3 from = start + surroundings_.shift(solid);
      const Hit hit = queries_.sweep(solid, from, feet_ - from, 1);
      if (!hit.found()) return;
      if (!surroundings_.stops(solid, lerp(from, feet_, hit.fraction), hit.normal, false)) return;
      const Surface surface = surroundings_.surface(solid, hit.normal);
      const double nearing = dot(from - feet_, hit.normal);
      if (surface.yields) {
        if (nearing <= 0) return;
        const double share = std::max(hit.fraction - settings_.contact_offset / nearing, 0.0);
        met.add({hit.normal, share, surface, !hit.inside}, surroundings_);
        return;
      }
      const double thickness = half_thickness(queries_.own_part(solid.shape).shape) +
                               half_thickness(queries_, solid.shape);
      met.add({hit.normal, hit.fraction, surface, nearing >= kSweptShare * thickness},
              surroundings_);
    });
    SweptTouch first;
    for (const SweptTouch& touch : met.all()) {
      if (touch.fast && touch.gap < first.gap) first = touch;
    }
    if (!first.fast) return;
    const Surface& surface = first.surface;
    feet_ = lerp(start, feet_, first.gap) + surface.velocity * (dt_ * (1 - first.gap));
    const double closing = std::max(dot(surface.velocity - vel_, first.normal), 0.0);
    vel_ += first.normal * (closing * (1 + surface.bounciness));
    surroundings_.note(surface, first.normal, true);
  }

  const RigidSettings& settings_;
  Surroundings& surroundings_;
  PhysxMemory& memory_;
  ShapeQueries& queries_;
  Vec3& feet_;
  Vec3& vel_;
  double dt_;
  TouchList<SpatialTouch> touches_;
};

}  // namespace

Vec3 physx_velocity(const RigidSettings& settings, Vec3 vel, Vec3 acceleration, double dt) {
  return (vel + acceleration * dt) * std::max(1 - settings.linear_damping * dt, 0.0);
}

void physx_step(const RigidSettings& settings, MoveContext& context, Surroundings& surroundings,
                PhysxMemory& memory, bool placed) {
  PhysxStep(settings, context, surroundings, memory).run(placed);
}

}  // namespace feelbench
