#include "feelbench/audit/dialect.hpp"

namespace feelbench::auditing {
namespace {

constexpr Dialect kOwnDialect{
    "dt", "`on_ceiling`", "clamp_length(input.move, 1)",
    "Wrap the gap with `wrap_angle`, or use `rotate_toward` or `smooth_damp_angle`."};

constexpr Dialect kGodotDialect{
    "delta",
    "`is_on_ceiling()`",
    "direction.limit_length()",
    "Ease it with `lerp_angle` or `rotate_toward`.",
    "Read the press in the fixed step itself, with `is_action_just_pressed`, or clear the flag "
    "that carries it there once it has acted.",
    "Move it in `_physics_process`. In `_process`, scale what is added by `delta`, and write a "
    "factor `k` as `pow(k, 60 * delta)`.",
    "Turn on physics interpolation in the project's settings, under Physics, Common.",
    "Move the camera after the player: put it lower in the tree, or raise its process priority."};

constexpr Dialect kUnityDialect{
    "Time.deltaTime",
    "a move ends with `CollisionFlags.Above`, or a cast finds a ceiling",
    "Vector3.ClampMagnitude(direction, 1)",
    "Ease it with `Mathf.LerpAngle` or `Mathf.MoveTowardsAngle`.",
    "Read the press in `Update`, keep it in a flag, and clear that in `FixedUpdate` once it has "
    "acted.",
    "Move it in `FixedUpdate`. In `Update`, scale what is added by `Time.deltaTime`, apply half of "
    "an acceleration before the move and half after, and write a factor `k` as `Mathf.Pow(k, 60 * "
    "Time.deltaTime)`.",
    "Set Interpolate on its rigid body; or, if a script moves it by hand, do that in `Update`.",
    "Move the camera after the player, in `LateUpdate`."};

}  // namespace

const Dialect& dialect_of(const Model& model, const Actor& actor) {
  if (!actor.playback) return kOwnDialect;
  const Game* game = game_of(model);
  return game != nullptr && game->info().engine == "unity" ? kUnityDialect : kGodotDialect;
}

}  // namespace feelbench::auditing
