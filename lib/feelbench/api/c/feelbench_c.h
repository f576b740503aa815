// The C functions through which another runtime, such as .NET, uses feelbench's movers and queries.
// They are for feelbench's own use, and change with it. A function that fails returns -1, and
// fb_error says why. Lengths are in metres, and y is up.

#pragma once

#include <stdint.h>

#ifdef _WIN32
#define FB_EXPORT __declspec(dllexport)
#else
#define FB_EXPORT __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/// Of the last failure on this thread.
FB_EXPORT const char* fb_error(void);

// Scenes

struct FbScene;

struct FbVector {
  double x, y, z;
};

enum FbShapeKind {
  FB_CONVEX,   ///< The hull of the points, grown by the radius: also a ball, a capsule or a ray.
  FB_POLYGON,  ///< In 2D, an outline that need not be convex.
  FB_CHAIN,    ///< In 2D, the edges from each point to the next.
  FB_MESH,     ///< In 3D, a triangle for each three points, seen from its clockwise side.
};

struct FbShape {
  const struct FbVector* points;
  int32_t count;
  int32_t kind;
  double radius;
};

struct FbColliderState {
  struct FbVector origin;
  struct FbVector velocity;
  double friction, bounciness;
  /// 0 average, 1 minimum, 2 multiply, 3 maximum, 4 geometric mean.
  int32_t friction_combine, bounce_combine;
  uint32_t layer;  ///< Its bit; 0 switches it off.
  int32_t body;    ///< Colliders with the same number, other than 0, never meet.
  int32_t is_trigger, one_way;
};

struct FbMeeting {
  struct FbVector point;
  struct FbVector normal;
  double distance;  ///< For a cast, how far it went; for an overlap, the gap.
  int32_t collider;
  int32_t own;     ///< For a move, the body's collider that met it.
  int32_t inside;  ///< Whether the two overlapped from the start.
  int32_t unused;
};

FB_EXPORT struct FbScene* fb_scene_new(int32_t dims);
FB_EXPORT void fb_scene_free(struct FbScene* scene);

/// Returns its id. It has no shape, and is switched off.
FB_EXPORT int32_t fb_collider_new(struct FbScene* scene);
FB_EXPORT int32_t fb_collider_clear(struct FbScene* scene, int32_t collider);
/// The points are from the collider's origin.
FB_EXPORT int32_t fb_collider_add(struct FbScene* scene, int32_t collider,
                                  const struct FbShape* shape);
FB_EXPORT int32_t fb_collider_set(struct FbScene* scene, int32_t collider,
                                  const struct FbColliderState* state);
FB_EXPORT int32_t fb_collider_ignore(struct FbScene* scene, int32_t a, int32_t b, int32_t ignored);

// Queries and moves. Each returns how many meetings it had, and fb_meetings then holds them. A
// query is made with a convex `shape` at `origin` or, if that is null, with the collider `own`.

FB_EXPORT const struct FbMeeting* fb_meetings(const struct FbScene* scene);

struct FbQuery {
  const struct FbShape* shape;
  struct FbVector origin;
  struct FbVector direction;  ///< A unit vector for a cast; zero asks what is within `range`.
  double range;
  uint32_t mask;
  int32_t own;
};
FB_EXPORT int32_t fb_query(struct FbScene* scene, const struct FbQuery* query);

struct FbMoved {
  struct FbVector shift;
  struct FbVector velocity;
  struct FbVector free_velocity;  ///< What a rigid body's would be if it had met nothing.
  int32_t floor, wall, ceiling;
};

struct FbCharacterMove {
  struct FbVector motion;
  double slope_limit, step_offset, skin_width, min_move_distance;
  uint32_t mask;
  int32_t collider;
};
/// `body` is any number of the caller's, by which contacts are remembered. Moves no collider.
FB_EXPORT int32_t fb_move_character(struct FbScene* scene, int32_t body,
                                    const struct FbCharacterMove* move, struct FbMoved* moved);

struct FbRigidStep {
  const int32_t* colliders;
  struct FbVector velocity;
  struct FbVector acceleration;
  struct FbVector freedom;  ///< 0 on each axis along which it is frozen, and else 1.
  double dt, linear_damping, bounce_threshold, contact_offset;
  int32_t collider_count, velocity_iterations, position_iterations, continuous, placed;
  uint32_t mask;
};
FB_EXPORT int32_t fb_step_rigid(struct FbScene* scene, int32_t body, const struct FbRigidStep* step,
                                struct FbMoved* moved);

// Unity's files

enum FbYamlKind { FB_SCALAR, FB_MAPPING, FB_SEQUENCE, FB_END };

struct FbYamlEvent {
  int32_t kind;
  int32_t line;        ///< From 0.
  int32_t begin, end;  ///< Its bytes in the text.
  int32_t value_begin, value_end;
};

struct FbYaml {
  const struct FbYamlEvent* events;
  const char* values;  ///< The scalars, in UTF-8.
  int32_t error_line;
};
/// Returns the number of events. They last until this thread's next call.
FB_EXPORT int32_t fb_parse_yaml(const char* text, int32_t length, struct FbYaml* parsed);
/// XXH64, from which Unity makes the ids of an imported file's parts.
FB_EXPORT uint64_t fb_hash(const char* text, int32_t length);

#ifdef __cplusplus
}
#endif
