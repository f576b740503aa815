#pragma once

#include <optional>

#include "feelbench/kernel/body.hpp"
#include "feelbench/measures/actor/row.hpp"

namespace feelbench {

struct Actor;
struct ActorScripts;
struct Model;
struct RecordedSteps;

/// Turns states into an actor's rows. Speed is a displacement over the time in which it was made,
/// which for a body that physics steps move is not the frame's length.
class ActorReader {
 public:
  ActorReader(const Model& model, const Actor& actor);

  /// The usual row has a call of its own, so that it can stay in registers.
  template <class Use>
  void read(const State& state, const Use& use) {
    if (!by_frames_ || state.flag(body_.teleported)) [[unlikely]]
      return use(complete(corrected(state)));
    use(complete(as_it_stands(state)));
  }

 private:
  [[nodiscard]] ActorRow as_it_stands(const State& state) const {
    return {.frame = state.moment.frame,
            .stick = move_ ? state.get(*move_) : Vec3{},
            .began = state.moment.before,
            .ended = state.moment.now,
            .pos = state.get(body_.pos),
            .ground_pos = {},
            .velocity = state.get(from_vel_ ? body_.vel : body_.motion),
            .grounded = state.flag(body_.grounded),
            .pushed_up = state[body_.vel.x + 1] > 0};
  }

  ActorRow complete(ActorRow row) {
    if (may_be_top_down_) {
      top_down_ = row.stick.y != 0 && !row.grounded;
      may_be_top_down_ = !top_down_ && !row.grounded;
    }
    row.ground_pos = row.pos;
    if (!top_down_) row.ground_pos.y = row.velocity.y = 0;
    if (side_view_ && !top_down_) row.stick.y = 0;
    row.speed = length(row.velocity);
    if (row.speed < least_speed_) {
      row.speed = 0;
      row.velocity = {};
    }
    if (interpolated_ == nullptr) row.seen_moving = row.stepped && row.speed > 0;
    return row;
  }

  /// For all but a body that its mover alone moves, once a frame.
  ActorRow corrected(const State& state);
  void follow_recording(const State& state, ActorRow& row);
  void follow_steps(const State& state, ActorRow& row);

  BodySlots body_;
  std::optional<VecSlot> move_;
  bool side_view_;        ///< In 2D, unless it proves to be seen from above.
  bool top_down_;         ///< Whether y runs along the ground.
  bool may_be_top_down_;  ///< Until it is first on the ground, a push along y shows that it is.
  bool from_vel_;         ///< For whole-pixel moves, whose displacement comes in lumps.
  bool by_frames_ = true;
  double least_speed_ = 0;  ///< Anything slower counts as standing still.

  const RecordedSteps* recorded_ = nullptr;
  const ActorScripts* scripted_ = nullptr;      ///< Set if scripts assign its `pos`.
  const ActorScripts* interpolated_ = nullptr;  ///< Set if `pos` is only where it is drawn.
  std::optional<double> fixed_hz_;
  bool mover_steps_ = false;  ///< Whether the mover runs in fixed steps.

  Vec3 last_pos_;
  Ticks last_ended_ = 0;
  Vec3 scripted_in_frames_;
  Vec3 scripted_in_steps_;
  Vec3 step_velocity_;  ///< What the last fixed steps gave, which holds until the next.
  bool moved_in_frame_ = false;
  bool moved_in_steps_ = false;
};

}  // namespace feelbench
