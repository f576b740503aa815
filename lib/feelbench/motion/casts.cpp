// Rays, casts and overlaps of shapes that are no body's, and what they hit.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/motion/hit_record.hpp"
#include "feelbench/motion/physics_body.hpp"
#include "feelbench/world/layers.hpp"

namespace feelbench {
namespace {

/// How one call sees the solids and actors: as its `body` does, if it has one.
class Viewpoint {
 public:
  Viewpoint(Space& space, const PhysicsBody* body, script::Call& call, int mask_argument)
      : body_(body), place_(call.place()) {
    if (mask_argument < call.count()) mask_ = call.number(mask_argument);
    if (body != nullptr && space.crowd) past_ = &body->past;
  }

  [[nodiscard]] QueryFilter filter(State& state) const {
    if (past_ != nullptr) past_->look(state);
    QueryFilter seen =
        body_ != nullptr ? body_->filter(state) : QueryFilter{.time = state.moment.game_now};
    if (mask_) seen.mask = layers_in(state[*mask_], place_);
    return seen;
  }
  [[nodiscard]] BroadPhase probe(Space& space, script::Call& call) const {
    return space.probe(call.layout(),
                       body_ != nullptr ? body_->collider.broad_phase.onlooker : Onlooker{});
  }

 private:
  const PhysicsBody* body_;
  const CrowdPast* past_ = nullptr;
  std::optional<Slot> mask_;
  Place place_;
};

/// Replaces `found` if the ray meets an actor first.
void raycast_actors(ShapeQueries& queries, Vec3 from, Vec3 line, std::optional<RayHit>& found) {
  const double span = length(line);
  queries.each_actor(area_swept(from, line), 0, [&](ShapeId id, std::size_t parts) {
    for (std::size_t part = 0; part < parts; ++part) {
      const Obstacle obstacle = queries.obstacle(with_parts(id, 0, part));
      const Hit hit = queries.sweep(obstacle, from, line, 1);
      if (!hit.found() || hit.inside || (obstacle.one_way && hit.normal.y <= 0)) continue;
      if (found && found->distance <= hit.fraction * span) continue;
      found = RayHit{hit.fraction * span, from + line * hit.fraction, hit.normal, id};
    }
    return true;
  });
}

script::Binder raycast_function(Space& space, const PhysicsBody* body, bool any_side) {
  return [&space, body, any_side](script::Call& call) {
    script::Value record = call.result();
    const Viewpoint view(space, body, call, 2);
    const BroadPhase probe = space.crowd ? view.probe(space, call) : BroadPhase{};
    call.emit([&space, view, probe, any_side, from = call.value(0), offset = call.value(1),
               out = HitRecord(space, record)](State& state) {
      QueryFilter filter = view.filter(state);
      const Vec3 start = from.read(state);
      const Vec3 line = offset.read(state);
      std::optional<RayHit> found = space.world.raycast(start, line, filter.time, filter.ignored,
                                                        filter.pixel, filter.mask, any_side);
      if (probe.crowd != nullptr) {
        filter.body = {};
        ShapeQueries queries(space.world.solids(), state, probe, filter);
        raycast_actors(queries, start, line, found);
      }
      if (!found) return out.miss(state, length(line), start + line);
      out.set(state, found->solid, found->distance, found->normal, found->point);
    });
    return record;
  };
}

/// The shape that a call's arguments give, after its centre.
class ProbeShape {
 public:
  enum class Kind : std::uint8_t { ball, box, capsule };

  ProbeShape(Kind kind, const script::Call& call)
      : kind_(kind),
        size_(call.value(1)),
        height_(call.number(kind == Kind::capsule ? 2 : 1)),
        place_(call.place()) {}

  /// The index of the argument that follows it.
  [[nodiscard]] int next_argument() const { return kind_ == Kind::capsule ? 3 : 2; }

  [[nodiscard]] BodyShape read(const State& state) const {
    const Vec3 size = size_.read(state);
    for (int axis = 0; axis < size_.size; ++axis) {
      check_assigned(place_, kind_ == Kind::box ? "a size" : "a radius", size[axis], kBodySize);
    }
    if (kind_ == Kind::box) return BodyShape::box(size);
    check_assigned(place_, "a height", state[height_], kBodySize);
    return BodyShape::capsule(size.x, state[height_]);
  }

 private:
  Kind kind_;
  script::Value size_;
  Slot height_;
  Place place_;
};

void cast_shape(ShapeQueries& queries, State& state, Vec3 centre, Vec3 offset,
                const HitRecord& out) {
  const Vec3 feet = centre - kUp * queries.body().centre;
  const Hit hit = queries.cast(feet, offset);
  if (!hit.found()) return out.miss(state, length(offset), centre + offset);
  out.set(state, hit.shape, hit.fraction * length(offset), hit.normal,
          queries.nearest_point(queries.obstacle(hit.shape), feet + offset * hit.fraction));
}

void overlap_shape(ShapeQueries& queries, State& state, Vec3 centre, const HitRecord& out) {
  const Vec3 feet = centre - kUp * queries.body().centre;
  ShapeQueries::Overlap deepest;
  queries.each({feet, feet}, [&](const Obstacle& obstacle) {
    const Gap gap = queries.gap(obstacle, feet, 0);
    if (gap.size < deepest.gap.size) deepest = {gap, obstacle.shape};
  });
  if (deepest.shape == kNoShape) return out.miss(state, 0, centre);
  out.set(state, deepest.shape, deepest.gap.size, deepest.gap.normal,
          queries.nearest_point(queries.obstacle(deepest.shape), feet));
}

script::Binder shape_function(Space& space, const PhysicsBody* body, ProbeShape::Kind kind,
                              bool casts) {
  return [&space, body, kind, casts](script::Call& call) {
    script::Value record = call.result();
    const ProbeShape shape(kind, call);
    const Viewpoint view(space, body, call, shape.next_argument() + (casts ? 1 : 0));
    call.emit([&space, view, shape, casts, probe = view.probe(space, call), centre = call.value(0),
               offset = call.value(casts ? shape.next_argument() : 0),
               out = HitRecord(space, record)](State& state) {
      QueryFilter filter = view.filter(state);
      filter.body = shape.read(state);
      ShapeQueries queries(space.world.solids(), state, probe, filter);
      if (casts) return cast_shape(queries, state, centre.read(state), offset.read(state), out);
      overlap_shape(queries, state, centre.read(state), out);
    });
    return record;
  };
}

script::Binder has_tag_function(const Space& space) {
  return [&space](script::Call& call) {
    return call.emit_number(
        [&space, collider = call.number(0), tag = space.tag(call.label(1))](State& state) {
          const ShapeId shape = space.shape_of(state[collider]);
          return shape != kNoShape && (space.tags_of(shape) & tag) != 0;
        });
  };
}

/// Ascending. Fails if there are none.
std::vector<double> colliders_named(const Space& space, const SourceText& name) {
  std::vector<double> found;
  std::vector<std::string> known;
  const auto offer = [&](const std::string& its_name, ShapeId id) {
    if (its_name.empty()) return;
    if (its_name == name.text) found.push_back(space.collider_of(id));
    known.push_back(its_name);
  };
  for (const PhysicsBody* member : space.members) offer(member->actor.name, member->id);
  const std::vector<SolidDefinition>& solids = space.world.definition().solids;
  for (ShapeId id = 0; id < solids.size(); ++id) offer(solids[id].name, id);
  if (found.empty()) {
    fail(name.place, "no solid or solid actor is named '{}'{}", name.text,
         suggest(name.text, known));
  }
  return found;
}

script::Binder is_named_function(const Space& space) {
  return [&space](script::Call& call) {
    return call.emit_number(
        [collider = call.number(0), named = colliders_named(space, call.label(1))](State& state) {
          return std::ranges::binary_search(named, state[collider]);
        });
  };
}

struct ShapeFunction {
  std::string_view forms;
  ProbeShape::Kind kind;
  bool casts;
};

#define FEELBENCH_GIVES_HIT ", mask?) -> {hit, distance, normal: vector, point: vector, collider}"
constexpr std::string_view kRaycast = "raycast(from: vector, offset: vector" FEELBENCH_GIVES_HIT;
constexpr std::string_view kLineCast = "line_cast(from: vector, offset: vector" FEELBENCH_GIVES_HIT;
constexpr std::array<ShapeFunction, 8> kShapeFunctions{{
    {"circle_cast(centre: vector, radius: length, offset: vector" FEELBENCH_GIVES_HIT,
     ProbeShape::Kind::ball, true},
    {"sphere_cast(centre: vector, radius: length, offset: vector" FEELBENCH_GIVES_HIT,
     ProbeShape::Kind::ball, true},
    {"box_cast(centre: vector, size: vector, offset: vector" FEELBENCH_GIVES_HIT,
     ProbeShape::Kind::box, true},
    {"capsule_cast(centre: vector, radius: length, height: length, offset: "
     "vector" FEELBENCH_GIVES_HIT,
     ProbeShape::Kind::capsule, true},
    {"overlap_circle(centre: vector, radius: length" FEELBENCH_GIVES_HIT, ProbeShape::Kind::ball,
     false},
    {"overlap_sphere(centre: vector, radius: length" FEELBENCH_GIVES_HIT, ProbeShape::Kind::ball,
     false},
    {"overlap_box(centre: vector, size: vector" FEELBENCH_GIVES_HIT, ProbeShape::Kind::box, false},
    {"overlap_capsule(centre: vector, radius: length, height: length" FEELBENCH_GIVES_HIT,
     ProbeShape::Kind::capsule, false},
}};
#undef FEELBENCH_GIVES_HIT

}  // namespace

void define_casts(script::Scope& scope, Space& space, const PhysicsBody* body) {
  scope.define_function({kRaycast, "world"}, raycast_function(space, body, false));
  scope.define_function({kLineCast, "world"}, raycast_function(space, body, true));
  for (const ShapeFunction& function : kShapeFunctions) {
    scope.define_function({function.forms, "world"},
                          shape_function(space, body, function.kind, function.casts));
  }
  if (body != nullptr) return;
  scope.define_function({"has_tag(collider, tag: tag) -> number", "world"},
                        has_tag_function(space));
  scope.define_function({"is_named(collider, name: collider) -> number", "world"},
                        is_named_function(space));
}

}  // namespace feelbench
