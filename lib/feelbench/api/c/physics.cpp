#include <cmath>
#include <map>

#include "feelbench/api/c/feelbench_c.h"
#include "feelbench/api/c/guard.hpp"
#include "feelbench/motion/live/body.hpp"

using namespace feelbench;
using namespace feelbench::live;

struct FbScene {
  LiveScene colliders;
  std::map<std::int32_t, LiveBody> bodies{};
  std::vector<FbMeeting> meetings{};
  std::vector<Vec3> points{};
};

namespace {

Vec3 from_c(const FbVector& v) {
  if (!std::isfinite(v.x + v.y + v.z)) fail({}, "a place or a motion is not a finite number");
  return {v.x, v.y, v.z};
}

FbVector to_c(Vec3 v) { return {v.x, v.y, v.z}; }

Vec3 part_by_part(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

const std::vector<Vec3>& points_of(FbScene& scene, const FbShape& shape) {
  if (shape.count < 1) fail({}, "a shape has no points");
  scene.points.clear();
  for (const FbVector& point : std::span(shape.points, static_cast<std::size_t>(shape.count)))
    scene.points.push_back(from_c(point));
  return scene.points;
}

Mesh mesh_of(const std::vector<Vec3>& points, bool is_chain) {
  Mesh mesh{.vertices = points, .two_sided = is_chain};
  for (std::uint32_t i = 0; i + (is_chain ? 1 : 2) < points.size(); i += is_chain ? 1 : 3)
    mesh.triangles.push_back({i, i + 1, is_chain ? i + 1 : i + 2});
  return mesh;
}

std::int32_t report(FbScene& scene, const std::vector<Meeting>& meetings) {
  scene.meetings.clear();
  for (const Meeting& met : meetings) {
    scene.meetings.push_back(
        {to_c(met.point), to_c(met.normal), met.distance, met.collider, -1, met.inside ? 1 : 0, 0});
  }
  return static_cast<std::int32_t>(meetings.size());
}

std::int32_t report(FbScene& scene, const Moved& moved, FbMoved& out) {
  out = {to_c(moved.shift),   to_c(moved.velocity), {},
         moved.floor ? 1 : 0, moved.wall ? 1 : 0,   moved.ceiling ? 1 : 0};
  const std::int32_t count = report(scene, moved.met);
  for (std::size_t i = 0; i < moved.own.size(); ++i) scene.meetings[i].own = moved.own[i];
  return count;
}

}  // namespace

FbScene* fb_scene_new(std::int32_t dims) { return new FbScene{LiveScene(dims)}; }

void fb_scene_free(FbScene* scene) { delete scene; }

const FbMeeting* fb_meetings(const FbScene* scene) { return scene->meetings.data(); }

std::int32_t fb_collider_new(FbScene* scene) {
  return guarded([&] { return scene->colliders.add(); });
}

std::int32_t fb_collider_clear(FbScene* scene, std::int32_t collider) {
  return guarded([&] { return scene->colliders.change(collider).clear_shapes(), 0; });
}

std::int32_t fb_collider_add(FbScene* scene, std::int32_t collider, const FbShape* shape) {
  return guarded([&] {
    const std::vector<Vec3>& points = points_of(*scene, *shape);
    LiveCollider& changed = scene->colliders.change(collider);
    if (shape->kind == FB_CONVEX) {
      changed.add_convex(points, shape->radius);
    } else if (shape->kind == FB_POLYGON) {
      changed.add_polygon(points);
    } else {
      changed.add_mesh(mesh_of(points, shape->kind == FB_CHAIN));
    }
    return 0;
  });
}

std::int32_t fb_collider_set(FbScene* scene, std::int32_t collider, const FbColliderState* state) {
  return guarded([&] {
    const ColliderState now{
        from_c(state->origin),
        from_c(state->velocity),
        {state->friction, state->bounciness, static_cast<Combine>(state->friction_combine),
         static_cast<Combine>(state->bounce_combine)},
        state->layer,
        state->body,
        state->is_trigger != 0,
        state->one_way != 0};
    if (scene->colliders[collider].state != now) scene->colliders.change(collider).state = now;
    return 0;
  });
}

std::int32_t fb_collider_ignore(FbScene* scene, std::int32_t a, std::int32_t b,
                                std::int32_t ignored) {
  return guarded([&] { return scene->colliders.set_ignored(a, b, ignored != 0), 0; });
}

std::int32_t fb_query(FbScene* scene, const FbQuery* query) {
  return guarded([&] {
    LiveScene& colliders = scene->colliders;
    const Vec3 direction = from_c(query->direction);
    const bool stays = direction == Vec3{};
    if (query->shape == nullptr) {
      return report(*scene, stays
                                ? colliders.overlap(query->own, query->range, query->mask)
                                : colliders.cast(query->own, direction, query->range, query->mask));
    }
    const ConvexForm form(points_of(*scene, *query->shape), query->shape->radius, colliders.dims());
    const Vec3 origin = from_c(query->origin);
    return report(*scene, stays
                              ? colliders.overlap(form, origin, query->range, query->mask)
                              : colliders.cast(form, origin, direction, query->range, query->mask));
  });
}

std::int32_t fb_move_character(FbScene* scene, std::int32_t body, const FbCharacterMove* move,
                               FbMoved* moved) {
  return guarded([&] {
    UnitySettings settings{move->slope_limit, move->step_offset, move->skin_width,
                           move->min_move_distance};
    settings.derive();
    return report(*scene,
                  scene->bodies[body].move_character(scene->colliders, move->collider, move->mask,
                                                     settings, from_c(move->motion)),
                  *moved);
  });
}

std::int32_t fb_step_rigid(FbScene* scene, std::int32_t body, const FbRigidStep* step,
                           FbMoved* moved) {
  return guarded([&] {
    RigidSettings settings{.linear_damping = step->linear_damping,
                           .bounce_threshold = step->bounce_threshold,
                           .contact_offset = step->contact_offset,
                           .continuous = 1.0 * step->continuous,
                           .velocity_iterations = 1.0 * step->velocity_iterations,
                           .position_iterations = 1.0 * step->position_iterations};
    settings.derive();
    const Vec3 freedom = from_c(step->freedom);
    const Vec3 free = part_by_part(
        freedom, free_velocity(scene->colliders.dims(), settings, from_c(step->velocity),
                               from_c(step->acceleration), step->dt));
    std::vector<ColliderId> own(step->colliders, step->colliders + step->collider_count);
    std::erase_if(own, [&](ColliderId id) { return scene->colliders[id].is_empty(); });
    Moved result = scene->bodies[body].step_rigid(scene->colliders, own, step->mask, settings, free,
                                                  step->dt, step->placed != 0);
    result.shift = part_by_part(freedom, result.shift);
    result.velocity = part_by_part(freedom, result.velocity);
    const std::int32_t count = report(*scene, result, *moved);
    moved->free_velocity = to_c(free);
    return count;
  });
}
