#include "feelbench/game/input_changes.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/measures/run.hpp"

namespace feelbench {
namespace {

/// One way of pushing a common input, and the game's input that it presses.
struct CommonPush {
  [[nodiscard]] double strength(const State& state) const {
    return std::clamp(sign * state[channel->value + axis], 0.0, 1.0);
  }

  const InputChannel* channel;
  std::string_view role;
  Slot axis = 0;
  double sign = 1;
  std::string input{};  ///< Empty if the game has no such control.
  Vec3 value{1, 0, 0};
};

std::vector<CommonPush> find_common_pushes(const Actor& actor, const GameInfo& game,
                                           FunctionRef<Json()> controls) {
  const auto channel_of = [&](std::string_view name) -> const InputChannel* {
    const InputChannel* channel = actor.input->find(name);
    const bool is_own = std::any_of(game.inputs.begin(), game.inputs.end(),
                                    [&](const GameInput& input) { return input.name == name; });
    return channel != nullptr && channel->set && !is_own ? channel : nullptr;
  };
  std::vector<CommonPush> pushes;
  if (const InputChannel* move = channel_of("move")) {
    pushes = {{move, "right", 0, 1},
              {move, "left", 0, -1},
              {move, game.dims == 2 ? "up" : "forward", 1, 1},
              {move, game.dims == 2 ? "down" : "back", 1, -1}};
  }
  if (const InputChannel* jump = channel_of("jump")) pushes.push_back({jump, "jump"});
  const Json found = pushes.empty() ? Json() : controls();
  for (CommonPush& push : pushes) {
    const Json* press = found.find(push.role);
    if (press == nullptr) continue;
    const Json::Member& control = press->members().front();
    push.input = control.key;
    if (control.value.is_number()) push.value.x = control.value.number();
    if (control.value.is_list())
      push.value = {control.value.items()[0].number(), control.value.items()[1].number(), 0};
  }
  return pushes;
}

void check_input(const GameInput& input, const InputChannel& channel, Vec3 value) {
  const bool is_pair = input.size == 2 || input.name == "mouse" || input.name == "mouse_motion";
  if (is_pair != (channel.size == 2))
    fail(channel.set_at, "the input '{}' is {}", input.name, is_pair ? "a 2-vector" : "one number");
  const double least = input.is_axis ? -1 : 0;
  if (!std::isfinite(value.x + value.y) || (!is_pair && (value.x < least || value.x > 1)))
    fail(channel.set_at, "the input '{}' goes from {} to 1, but is {}", input.name, least, value.x);
}

/// Whether it went down and up, or up and down, between two frames.
bool was_flicked(const State& state, const InputChannel* channel) {
  return channel != nullptr && channel->is_button && state.flag(channel->pressed) &&
         state.flag(channel->released);
}

/// One of the game's inputs, and all that sets it.
struct FollowedInput {
  void add_changes(const State& state, std::int64_t frame, std::vector<GamePlay::Change>& changes) {
    Vec3 value;
    bool flicked = was_flicked(state, channel);
    if (channel != nullptr) {
      value = {state[channel->value], channel->size == 2 ? state[channel->value + 1] : 0, 0};
      if (value != held) check_input(*input, *channel, value);
    }
    for (const CommonPush& push : pushes) {
      value += push.value * push.strength(state);
      value = {std::clamp(value.x, -1.0, 1.0), std::clamp(value.y, -1.0, 1.0), 0};
      flicked |= push.role == "jump" && was_flicked(state, push.channel);
    }
    if (value == held && flicked)
      changes.push_back({frame, input->name, held = held == Vec3{} ? Vec3{1, 0, 0} : Vec3{}});
    if (value != held) changes.push_back({frame, input->name, held = value});
  }

  const GameInput* input;
  const InputChannel* channel;  ///< Null if only common inputs set it.
  std::vector<CommonPush> pushes{};
  Vec3 held{};
};

}  // namespace

std::vector<GamePlay::Change> input_changes(const Model& model, const Actor& actor,
                                            const GameInfo& game, FunctionRef<Json()> controls,
                                            const OtherInput* other) {
  const std::vector<CommonPush> pushes = find_common_pushes(actor, game, controls);
  std::vector<FollowedInput> followed;
  for (const GameInput& input : game.inputs) {
    const InputChannel* channel = actor.input->find(input.name);
    FollowedInput each{&input, channel != nullptr && channel->set ? channel : nullptr};
    for (const CommonPush& push : pushes) {
      if (push.input == input.name) each.pushes.push_back(push);
    }
    if (each.channel != nullptr || !each.pushes.empty()) followed.push_back(std::move(each));
  }
  std::vector<GamePlay::Change> changes;
  if (followed.empty() && pushes.empty()) return changes;
  State state = model.layout.initial();
  start(model, state);
  const std::int64_t frames = other != nullptr ? other->frames : model.clock.frames();
  for (std::int64_t frame = 0; frame < frames; ++frame) {
    if (other != nullptr) other->edit(state);
    step(model, state);
    for (FollowedInput& input : followed) input.add_changes(state, frame, changes);
    for (const CommonPush& push : pushes) {
      if (!push.input.empty() || push.strength(state) == 0) continue;
      fail(push.channel->set_at,
           "`{}` cannot be used here: the profile finds no control that makes {} {}{}; give the "
           "game's own input instead",
           push.channel->name, game.node, push.role == "jump" ? "" : "go ", push.role);
    }
  }
  return changes;
}

}  // namespace feelbench
