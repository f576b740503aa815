#include "feelbench/motion/rigid/box2d_step.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "feelbench/motion/rigid/manifold.hpp"

// Box2D solves the two points of a contact as a block, unless the block is singular: then it solves
// the first alone. For a body that cannot turn it always is, so velocity has one point a contact,
// and only the correction of position has two. Against solids the mass cancels, so an impulse is
// held as the change of velocity that it makes.

namespace feelbench {
namespace {

// Box2D's own figures. Lengths are in metres.
constexpr double kLongestTravel = 2;
constexpr double kLongestCorrection = 0.2;
constexpr double kRoamingMargin = 0.1;
constexpr double kRoamingSteps = 4;
constexpr int kMostImpactsPerSolid = 9;
constexpr std::size_t kMostImpacts = 64;
constexpr double kStepIsOver = 1 - 1.2e-6;

/// How overlap is worked off.
struct Correction {
  int passes = 0;
  double share = 0;      ///< Of the overlap, in each pass.
  double tolerated = 0;  ///< In slops: with no deeper overlap, the pass is the last.
};
/// One pass leaves a round body exactly 1.5 slops deep. Box2D's rounding mostly lets that stand.
constexpr Correction kAtImpact{20, 0.75, 1.5 + 1e-6};

struct PlanarTouch : Manifold {
  Surface surface;
  std::size_t rank = 0;
  std::array<Box2dMemory::Impulse, 2> kept{};
  Box2dMemory::Impulse impulse;
  double rebound = 0;  ///< The speed at which the body is to part from it.
};

class Box2dStep {
 public:
  Box2dStep(const RigidSettings& settings, MoveContext& context, Surroundings& surroundings,
            Box2dMemory& memory)
      : settings_(settings),
        surroundings_(surroundings),
        memory_(memory),
        queries_(context.queries),
        shapes_(context.queries, settings.metre),
        feet_(context.feet),
        vel_(context.vel),
        dt_(context.dt) {}

  void run(bool placed) {
    if (placed) roam(feet_);
    const Vec3 start = feet_;
    find_touches(0);
    solve_velocity(memory_.dt > 0 ? dt_ / memory_.dt : 0);
    for (PlanarTouch& touch : touches_.all()) touch.kept[0] = touch.impulse;
    remember_touches();
    travel(dt_);
    correct_position({static_cast<int>(settings_.position_iterations), 0.2, 3}, 1);
    roam(start);
    if (surroundings_.sweeps()) solve_impacts(start);
    memory_.dt = dt_;
  }

 private:
  struct Impact {
    double moment = 1;  ///< As a share of the step.
    std::size_t rank = 0;
    ShapeId shape = kNoShape;
  };

  [[nodiscard]] std::span<ShapeId> neighbours() const {
    return std::span(memory_.neighbours).first(memory_.neighbour_count);
  }

  /// A solid's place in the order of solving. One that is not yet listed is the newest.
  [[nodiscard]] std::size_t rank_of(ShapeId shape) const {
    const std::span<ShapeId> known = neighbours();
    const auto found = std::find(known.begin(), known.end(), shape);
    return found == known.end() ? 0 : static_cast<std::size_t>(found - known.begin()) + 1;
  }

  /// Follows Box2D's broad phase over a move, for the order that it gives to contacts.
  void roam(Vec3 from) {
    const double margin = kRoamingMargin * settings_.metre;
    const Box path = area_swept(from, feet_ - from);
    const Box close = path.grown(margin);
    const Box ahead = close.joined(close.moved((feet_ - from) * kRoamingSteps));
    if (memory_.roaming.contains(path) && ahead.grown(4 * margin).contains(memory_.roaming)) return;
    memory_.roaming = ahead;

    decltype(memory_.neighbours) now{};
    std::uint32_t count = 0;
    queries_.each(ahead.grown(margin + shapes_.skins()), [&](const Obstacle& solid) {
      if (count < now.size()) now[count++] = solid.shape;
    });
    std::sort(now.begin(), now.begin() + count, [&](ShapeId a, ShapeId b) {
      return std::pair(rank_of(a), a) < std::pair(rank_of(b), b);
    });
    memory_.neighbours = now;
    memory_.neighbour_count = count;
  }

  [[nodiscard]] std::span<const Box2dMemory::Touch> remembered() const {
    return std::span(memory_.touches).first(memory_.touch_count);
  }

  [[nodiscard]] bool stops(const Obstacle& solid, Vec3 feet, const Manifold& manifold) const {
    if (manifold.count == 0) return false;
    const bool held = std::ranges::any_of(
        remembered(), [&](const Box2dMemory::Touch& old) { return old.shape == solid.shape; });
    return surroundings_.stops(solid, feet, manifold.normal, held);
  }

  /// What a point gave in the last step, if the same corner and side made it then.
  [[nodiscard]] Box2dMemory::Impulse recall(ShapeId shape, std::uint32_t feature) const {
    for (const Box2dMemory::Touch& old : remembered()) {
      for (std::uint32_t i = 0; old.shape == shape && i < old.count; ++i) {
        if (old.features[i] == feature) return old.impulses[i];
      }
    }
    return {};
  }

  /// Lists what the body touches at a `moment` of the step, with the solid `struck` first.
  void find_touches(double moment, ShapeId struck = kNoShape) {
    touches_.clear();
    const double reach = shapes_.skins() + surroundings_.longest_shift();
    queries_.each(area_around(feet_, 2 * reach), [&](const Obstacle& solid) {
      const Vec3 feet = feet_ + surroundings_.shift(solid) * (1 - moment);
      PlanarTouch touch{shapes_.manifold(solid, feet), {}, 0, {}, {}};
      if (!stops(solid, feet, touch)) return;
      touch.surface = surroundings_.surface(solid, touch.normal);
      touch.rank = solid.shape == struck ? 0 : rank_of(solid.shape) + 1;
      for (std::uint32_t i = 0; i < touch.count; ++i) {
        touch.kept[i] = recall(solid.shape, touch.points[i].feature);
      }
      touches_.add(touch, surroundings_);
    });
    std::ranges::sort(touches_.all(), {}, [](const PlanarTouch& touch) {
      return std::tuple(touch.rank, touch.surface.shape, touch.points[0].feature);
    });
  }

  void remember_touches() {
    const std::uint32_t before = memory_.touch_count;
    memory_.touch_count = 0;
    for (const PlanarTouch& touch : touches_.all()) {
      memory_.touches[memory_.touch_count++] = {touch.surface.shape,
                                                touch.count,
                                                {touch.points[0].feature, touch.points[1].feature},
                                                touch.kept};
    }
    for (std::uint32_t i = memory_.touch_count; i < before; ++i) memory_.touches[i] = {};
  }

  static Vec3 tangent_of(const PlanarTouch& touch) { return {touch.normal.y, -touch.normal.x, 0}; }

  /// Starts from the last step's impulses times `warmth`.
  void solve_velocity(double warmth) {
    const std::span<PlanarTouch> touches = touches_.all();
    for (PlanarTouch& touch : touches) {
      const double closing = dot(touch.surface.velocity - vel_, touch.normal);
      touch.rebound = closing > settings_.bounce_threshold ? closing * touch.surface.bounciness : 0;
      touch.impulse = {touch.kept[0].normal * warmth, touch.kept[0].tangent * warmth};
    }
    for (const PlanarTouch& touch : touches) {
      vel_ += touch.normal * touch.impulse.normal + tangent_of(touch) * touch.impulse.tangent;
    }
    for (int pass = 0; pass < static_cast<int>(settings_.velocity_iterations); ++pass) {
      bool changed = false;
      for (PlanarTouch& touch : touches) changed |= relax(touch);
      if (!changed) break;
    }
    for (const PlanarTouch& touch : touches) {
      surroundings_.note(touch.surface, touch.normal, touch.impulse.normal > 0);
    }
  }

  /// Friction, and then the push. Returns whether either changed.
  bool relax(PlanarTouch& touch) {
    const Box2dMemory::Impulse before = touch.impulse;
    const Vec3 tangent = tangent_of(touch);
    const double grip = touch.surface.friction * before.normal;
    const double sliding = dot(vel_ - touch.surface.velocity, tangent);
    touch.impulse.tangent = clamp(before.tangent - sliding, -grip, grip);
    vel_ += tangent * (touch.impulse.tangent - before.tangent);
    const double parting = dot(vel_ - touch.surface.velocity, touch.normal);
    touch.impulse.normal = std::max(before.normal + touch.rebound - parting, 0.0);
    vel_ += touch.normal * (touch.impulse.normal - before.normal);
    return touch.impulse.normal != before.normal || touch.impulse.tangent != before.tangent;
  }

  void travel(double time) {
    vel_ = box2d_limited(settings_, vel_, time);
    feet_ += vel_ * time;
  }

  /// Pushes the body out of the solids, as they stand at a `moment` of the step.
  void correct_position(const Correction& correction, double moment) {
    const double slop = shapes_.slop();
    for (int pass = 0; pass < correction.passes; ++pass) {
      double deepest = 0;
      for (const PlanarTouch& touch : touches_.all()) {
        const Vec3 lead = touch.surface.velocity * (dt_ * (1 - moment));
        for (std::uint32_t i = 0; i < touch.count; ++i) {
          Gap gap = touch.gap_at(i, feet_ + lead);
          // Other movers come nearer than the skins, and must not push it by that.
          if (touch.surface.yields) gap.size += shapes_.skins();
          deepest = std::max(deepest, -gap.size);
          feet_ += gap.normal * clamp(-correction.share * (gap.size + slop), 0,
                                      kLongestCorrection * settings_.metre);
        }
      }
      if (deepest <= correction.tolerated * slop) return;
    }
  }

  /// The first impact on the way to the feet from where they were at the moment `since`.
  Impact first_impact(Vec3 from, double since, std::span<const ShapeId> struck) {
    Impact first;
    const double reach = shapes_.skins() + surroundings_.longest_shift();
    queries_.each(area_swept(from, feet_ - from).grown(reach), [&](const Obstacle& solid) {
      if (!surroundings_.sweeps(solid)) return;
      if (std::ranges::count(struck, solid.shape) >= kMostImpactsPerSolid) return;
      const Vec3 start = from + surroundings_.shift(solid) * (1 - since);
      const std::optional<double> share = shapes_.time_of_impact(solid, start, feet_ - start);
      if (!share) return;
      const Impact impact{lerp(since, 1, *share), rank_of(solid.shape), solid.shape};
      if (std::tie(impact.moment, impact.rank, impact.shape) >=
          std::tie(first.moment, first.rank, first.shape)) {
        return;
      }
      const Vec3 at = lerp(start, feet_, *share);
      if (stops(solid, at, shapes_.manifold(solid, at))) first = impact;
    });
    return first;
  }

  /// Goes back to each impact in turn, solves it, and spends the rest of the step from there.
  void solve_impacts(Vec3 from) {
    std::array<ShapeId, kMostImpacts> struck{};
    double since = 0;
    for (std::size_t count = 0; count < struck.size(); ++count) {
      const Impact impact = first_impact(from, since, std::span(struck).first(count));
      if (impact.moment > kStepIsOver) return;
      struck[count] = impact.shape;
      feet_ = lerp(from, feet_, (impact.moment - since) / (1 - since));
      since = impact.moment;
      find_touches(since, impact.shape);
      remember_touches();
      correct_position(kAtImpact, since);
      from = feet_;
      solve_velocity(0);
      travel(dt_ * (1 - since));
      roam(from);
    }
    feet_ = from;
  }

  const RigidSettings& settings_;
  Surroundings& surroundings_;
  Box2dMemory& memory_;
  ShapeQueries& queries_;
  PlanarShapes shapes_;
  Vec3& feet_;
  Vec3& vel_;
  double dt_;
  TouchList<PlanarTouch> touches_;
};

}  // namespace

Vec3 box2d_velocity(const RigidSettings& settings, Vec3 vel, Vec3 acceleration, double dt) {
  return (vel + acceleration * dt) / (1 + dt * settings.linear_damping);
}

Vec3 box2d_limited(const RigidSettings& settings, Vec3 vel, double dt) {
  return clamp_length(vel, kLongestTravel * settings.metre / dt);
}

void box2d_step(const RigidSettings& settings, MoveContext& context, Surroundings& surroundings,
                Box2dMemory& memory, bool placed) {
  Box2dStep(settings, context, surroundings, memory).run(placed);
}

}  // namespace feelbench
