#include "feelbench/kernel/input.hpp"

#include <algorithm>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/timeline.hpp"

namespace feelbench {
namespace {

bool is_down(const State& state, Slot first) { return state.flag(first) || state.flag(first + 1); }

}  // namespace

ActorInput::ActorInput() : timeline_(std::make_unique<Timeline>()) {}
ActorInput::~ActorInput() = default;

void ActorInput::declare(Fields& actor) {
  actor.key("input", "The player's input, as a list of changes.").list([&](Setting& change) {
    timeline_->declare_change(change);
  });
  actor.key("shaping", "Delay, dead zone and ramp, by input name or pattern; an exact name wins.")
      .map([&](const SourceText& name, Setting& entry) {
        shaping_.emplace_back().input = name;
        entry.object([&](Fields& fields) { shaping_.back().declare(fields); });
      });
}

void ActorInput::allocate(Builder& builder, Actor& actor) {
  model_ = &builder.model();
  actor_ = &actor;
  timeline_->allocate(builder, actor);
}

const InputChannel* ActorInput::find(std::string_view name) const {
  for (const InputChannel& channel : channels_) {
    if (channel.name == name) return &channel;
  }
  return nullptr;
}

InputChannel& ActorInput::find_or_make(const SourceText& name, int size) {
  const auto found =
      std::find_if(channels_.begin(), channels_.end(),
                   [&](const InputChannel& channel) { return channel.name == name.text; });
  const int known = found != channels_.end() ? found->size
                    : is_stick(name.text)    ? 2
                                             : std::max(size, 1);
  if (size != 0 && size != known) {
    fail(name.place, "the input '{}' is {}, but is used here as {}", name.text,
         known == 2 ? "a 2-vector" : "a button or an axis", size == 1 ? "a number" : "a vector");
  }
  if (found != channels_.end()) return *found;
  if (std::ssize(channels_) == limits::kInputs)
    fail(name.place, "an actor's inputs pass the limit of {} names", limits::kInputs);
  if (!is_identifier(name.text)) {
    fail(name.place, "'{}' cannot name an input: use letters, digits and underscores", name.text);
  }

  Layout& layout = model_->layout;
  const Layout::Owner owner(layout, actor_->name);
  InputChannel& channel = channels_.emplace_back();
  channel.name = name.text;
  channel.set_at = name.place;
  channel.size = known;
  channel.value = channel.raw = layout.vec().x;
  const Shaping* shaping = nullptr;
  for (const Shaping& candidate : shaping_) {
    if (candidate.input.text == name.text ||
        (shaping == nullptr && matches_pattern(name.text, candidate.input.text))) {
      shaping = &candidate;
    }
  }
  if (shaping != nullptr) {
    channel.value = layout.vec().x;
    channel.shaper = std::make_shared<Shaper>(*shaping, layout, model_->clock.shortest_frame());
    shaped_.push_back(&channel);
  }
  layout.add({fmt::format("{}.input.{}", actor_->name, name.text), channel.value, known, {}, {}});
  for (Slot* slot : {&channel.pressed, &channel.released, &channel.was_down, &channel.tapped})
    *slot = layout.slot();
  if (model_->clock.fixed_hz()) {
    channel.unseen = layout.vec().x;
    layout.slot();
  }
  return channel;
}

InputChannel& ActorInput::obtain(const SourceText& name, int size) {
  InputChannel& channel = find_or_make(name, size);
  if (!channel.set) channel.set_at = name.place;
  channel.set = true;
  return channel;
}

const InputChannel& ActorInput::use(const SourceText& name, int size) {
  InputChannel& channel = find_or_make(name, size);
  channel.read = channel.read_whole = true;
  return channel;
}

const InputChannel& ActorInput::use_button(const SourceText& name) {
  find_or_make(name, 0).is_button = true;
  return use(name);
}

std::optional<script::Symbol> ActorInput::resolve(const SourceText& name) {
  const std::vector<std::string_view> parts = split(name.text, '.');
  if (parts[0] != "input" || parts.size() < 2 || parts.size() > 3) return std::nullopt;
  if (parts.size() == 3 && parts[2] != "x" && parts[2] != "y") return std::nullopt;
  InputChannel& channel =
      find_or_make({std::string(parts[1]), name.place}, parts.size() == 3 ? 2 : 0);
  channel.read = true;
  if (parts.size() == 3)
    return script::Symbol{script::Value::number(channel.value + (parts[2] == "y" ? 1 : 0))};
  return script::Symbol{channel.size == 1 ? script::Value::number(channel.value)
                                          : script::Value::vector({channel.value}, 2)};
}

void ActorInput::finish(Builder& builder) {
  for (const SourceText& event : actor_->machine.listened_events()) {
    const std::vector<std::string_view> parts = split(event.text, '.');
    const bool edge = parts.size() == 2 && (parts[1] == "pressed" || parts[1] == "released");
    if ((edge && is_identifier(parts[0])) || find(parts[0]) != nullptr)
      use_button({std::string(parts[0]), event.place});
  }
  std::vector<std::string> never_set;
  for (const InputChannel& channel : channels_) {
    if (!channel.set) never_set.push_back(channel.name);
  }
  for (InputChannel& channel : channels_) {
    if (!channel.read && !actor_->playback) {
      builder.warn(channel.set_at, fmt::format("{} never reads the input '{}'{}", actor_->name,
                                               channel.name, suggest(channel.name, never_set)));
    }
    if (!channel.is_button) continue;
    channel.pressed_event = actor_->machine.event(channel.name + ".pressed");
    channel.released_event = actor_->machine.event(channel.name + ".released");
    buttons_.push_back(&channel);
  }
  std::sort(buttons_.begin(), buttons_.end(), [](auto* a, auto* b) { return a->name < b->name; });
}

[[gnu::noinline]] void ActorInput::shape(State& state) const {
  for (const InputChannel* input : shaped_) {
    const InputSample shaped = input->shaper->apply(
        state, {state.get({input->raw}), state[input->tapped]}, state.get({input->value}));
    state.set({input->value}, shaped.value);
    state[input->tapped] = input->is_button ? shaped.tapped : 0;
  }
}

bool ActorInput::find_edges(State& state) const {
  for (const InputChannel* button : buttons_) {
    if (state.flag(button->tapped) || is_down(state, button->value) != state.flag(button->was_down))
      return note_edges(state);
    state[button->pressed] = state[button->released] = 0;
  }
  return false;
}

[[gnu::noinline]] bool ActorInput::note_edges(State& state) const {
  bool changed = false;
  for (const InputChannel* button : buttons_) {
    const bool down = is_down(state, button->value);
    const bool was_down = state.flag(button->was_down);
    const bool tapped = state.flag(button->tapped);
    if (down == was_down && !tapped) {
      state[button->pressed] = state[button->released] = 0;
      continue;
    }
    changed = true;
    state.set_flag(button->pressed, tapped || (down && !was_down));
    state.set_flag(button->released, was_down ? !down || tapped : tapped && !down);
    state.set_flag(button->was_down, down);
    state[button->tapped] = 0;
  }
  return changed;
}

[[gnu::noinline]] void ActorInput::send_events(State& state) const {
  for (const InputChannel* button : buttons_) {
    const bool released = state.flag(button->released);
    if (!released && !state.flag(button->pressed)) continue;
    // Both can happen in one frame; the later one is what the button shows now.
    const bool down = state.flag(button->was_down);
    if (released && down) actor_->machine.dispatch(state, button->released_event);
    if (state.flag(button->pressed)) actor_->machine.dispatch(state, button->pressed_event);
    if (released && !down) actor_->machine.dispatch(state, button->released_event);
  }
}

[[gnu::noinline]] void ActorInput::hold(State& state) const {
  for (const InputChannel* button : buttons_) {
    if (!button->shaper && is_down(state, button->raw) && !state.flag(button->was_down))
      state[button->tapped] = 1;
    state[button->pressed] = 0;
    state[button->released] = 0;
  }
}

void ActorInput::keep_frame_edges(State& state) const {
  for (const InputChannel* button : buttons_) {
    state[button->unseen] += state[button->unseen + 2] = state[button->pressed];
    state[button->unseen + 1] += state[button->unseen + 3] = state[button->released];
  }
}

void ActorInput::show_unseen_edges(State& state) const {
  for (const InputChannel* button : buttons_) {
    state[button->unseen] -= state[button->pressed] = sign(state[button->unseen]);
    state[button->unseen + 1] -= state[button->released] = sign(state[button->unseen + 1]);
  }
}

void ActorInput::show_frame_edges(State& state) const {
  for (const InputChannel* button : buttons_) {
    state[button->pressed] = state[button->unseen + 2];
    state[button->released] = state[button->unseen + 3];
  }
}

}  // namespace feelbench
