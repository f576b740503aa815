#include "feelbench/kernel/teleports.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/builder.hpp"
#include "feelbench/script/assembler.hpp"
#include "feelbench/script/tree.hpp"

namespace feelbench {
namespace {

/// What a line's own text says about the way in which it moves the body.
enum class Wording : std::uint8_t {
  travel,   ///< From where it is, by a speed: `pos += wish * dt`.
  placing,  ///< To a point that never changes: `pos = vec(0, 2)`.
  unclear,  ///< Only the distance can tell: `pos.x -= 20`, `pos = lift.pos`.
};

template <class Test>
bool any_node(const script::Node& node, const Test& test) {
  return test(node) ||
         std::any_of(node.children.begin(), node.children.end(),
                     [&](const script::Node& child) { return any_node(child, test); });
}

Wording wording_of(const script::Assignment& assignment, VecSlot pos) {
  using script::Node;
  const script::Statement& statement = assignment.statement;
  if (!statement.operation.empty()) return assignment.uses_dt ? Wording::travel : Wording::unclear;
  if (statement.value.constant && statement.target.value.size > 1) return Wording::placing;
  const auto is_pos = [&](const Node& node) {
    return node.kind == Node::Kind::name && node.value.size > 0 && node.value.slots[0] - pos.x < 3;
  };
  const auto may_wrap = [](const Node& node) {
    return node.kind == Node::Kind::conditional || node.text == "%" || node.text == "//" ||
           (node.kind == Node::Kind::call && node.text != "move_toward" && node.text != "vec");
  };
  const auto wraps_pos = [&](const Node& node) { return may_wrap(node) && any_node(node, is_pos); };
  const bool travels = assignment.uses_dt && any_node(statement.value, is_pos) &&
                       !any_node(statement.value, wraps_pos);
  return travels ? Wording::travel : Wording::unclear;
}

/// Runs after one line that assigns `pos`.
struct PositionWatch {
  void operator()(State& state) const {
    const Vec3 from = state.get(before);
    const Vec3 to = state.get(body.pos);
    if (state.moment.frame == 0 || is_teleport(state, from, to)) {
      state[body.teleported] = 1;
      return;
    }
    const Moment& moment = state.moment;
    const bool in_step = state[kDtSlot] != moment.frame_dt ||
                         moment.move_begin != moment.game_before ||
                         moment.move_end != moment.game_now;
    const VecSlot total = in_step ? totals.in_steps : totals.in_frames;
    state.set(total, state.get(total) + (to - from));
    if (in_step || !earlier_pos) return;
    // What a frame moves is drawn at once, and not eased in as a step's move is.
    for (int axis = 0; axis < 3; ++axis) {
      if (to[axis] != from[axis]) state[earlier_pos->x + static_cast<Slot>(axis)] = to[axis];
    }
  }

  bool is_teleport(State& state, Vec3 from, Vec3 to) const {
    if (wording == Wording::travel) return false;
    if (state.flag(body.teleported)) return true;
    const double stride = distance(from, to);
    const double idle = state[kTimeSlot] - std::exchange(state[last_time], state[kTimeSlot]);
    const double last = std::exchange(state[last_stride], stride);
    // Taking back some of this frame's move, as a floor or the screen's edge does, is part of it.
    const Vec3 start = state.get(last_row_pos);
    if (distance(to, start) <= distance(from, start)) return false;
    if (wording == Wording::placing) return true;
    const bool keeps_going = idle < state[kDtSlot] + state.moment.frame_dt;
    return stride > longest_stride + (keeps_going ? 2 * last : 0);
  }

  Wording wording;
  double longest_stride;
  BodySlots body;
  VecSlot last_row_pos;
  std::optional<VecSlot> earlier_pos;  ///< With interpolation.
  ActorScripts::ScriptedMotion totals;
  VecSlot before;
  Slot last_time;  ///< When this line last ran, and how far it moved the body then.
  Slot last_stride;
};

}  // namespace

void watch_position(Builder& builder, Actor& actor) {
  const auto watcher = [&builder, &actor](const script::Assignment& assignment) {
    Layout& layout = builder.layout();
    const Layout::Owner owner(layout, actor.name);
    ActorScripts& scripts = *actor.scripts;
    if (!scripts.scripted_motion) scripts.scripted_motion = {layout.vec(), layout.vec()};
    const PositionWatch watch{.wording = wording_of(assignment, actor.body.pos),
                              .longest_stride = builder.model().longest_stride(),
                              .body = actor.body,
                              .last_row_pos = scripts.last_row_pos,
                              .earlier_pos = builder.model().clock.interpolates()
                                                 ? std::optional(scripts.earlier_pos)
                                                 : std::nullopt,
                              .totals = *scripts.scripted_motion,
                              .before = layout.vec(),
                              .last_time = layout.slot(),
                              .last_stride = layout.slot()};
    for (Slot axis = 0; axis < 3; ++axis)
      assignment.code.store(watch.before.x + axis, actor.body.pos.x + axis, false);
    return script::HostAction(watch);
  };
  builder.scope(actor).watch(script::Value::vector(actor.body.pos, 3), watcher);
}

}  // namespace feelbench
