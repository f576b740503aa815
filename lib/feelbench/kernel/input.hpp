#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "feelbench/kernel/shaping.hpp"
#include "feelbench/machine/machine.hpp"

namespace feelbench {

class Builder;
struct Actor;
struct Model;

/// Whether the input is always a 2-vector, with each axis from -1 to 1.
inline bool is_stick(std::string_view name) { return name == "move" || name == "mouse"; }

/// One button, axis or 2-vector of an actor.
struct InputChannel {
  /// Changes what the player holds. A press is seen even if it ends before the next frame.
  void write(State& state, Vec3 held) const {
    if (is_button && state.get({raw}) == Vec3{} && held != Vec3{}) state[tapped] = 1;
    state.set({raw}, held);
  }

  std::string name;
  int size = 1;
  /// What the player holds. The timeline, live play, searches and rollback write it.
  Slot raw = 0;
  /// `input.NAME`: `raw` after shaping. The same slots where there is none.
  Slot value = 0;
  /// `pressed(NAME)` and `released(NAME)`. After the actor's step they tell of the whole frame.
  Slot pressed = 0;
  Slot released = 0;
  bool read = false;        ///< Whether any script, machine or system uses it.
  bool read_whole = false;  ///< Whether more than a script's `input.NAME` does.
  bool is_button = false;  ///< Whether anything uses its presses or releases, or sets it to a flag.

  Slot was_down = 0;
  Slot tapped = 0;  ///< 1 if it went down since it was last sampled, however briefly.
  /// Four slots: the presses and releases that no fixed step has seen, then the frame's own.
  Slot unseen = 0;
  EventId pressed_event = 0;
  EventId released_event = 0;
  Place set_at{};  ///< Where it is first set or, if it never is, first read.
  bool set = false;
  std::shared_ptr<const Shaper> shaper{};
};

class Timeline;

/// An actor's inputs, which come into being as files set them and scripts read them.
class ActorInput {
 public:
  ActorInput();
  ActorInput(const ActorInput&) = delete;
  ActorInput& operator=(const ActorInput&) = delete;
  ~ActorInput();

  /// The actor's keys `input` and `shaping`.
  void declare(Fields& actor);
  void allocate(Builder& builder, Actor& actor);
  /// The input of that name, made if need be, and marked as read. A `size` of 0 accepts either.
  /// Valid until systems have been linked.
  const InputChannel& use(const SourceText& name, int size = 0);
  const InputChannel& use_button(const SourceText& name);
  /// What "input.NAME" or a part of it stands for; nothing for other names.
  std::optional<script::Symbol> resolve(const SourceText& name);
  /// Once nothing more can use an input: makes the buttons' events, and warns of unread inputs.
  void finish(Builder& builder);

  [[nodiscard]] const std::deque<InputChannel>& channels() const { return channels_; }
  [[nodiscard]] const InputChannel* find(std::string_view name) const;
  [[nodiscard]] Timeline& timeline() const { return *timeline_; }

  [[nodiscard]] bool needs_sampling() const { return !shaped_.empty() || !buttons_.empty(); }
  /// Shapes the raw values, and finds presses and releases. Returns whether there were any.
  bool sample(State& state) const {
    if (!shaped_.empty()) shape(state);
    return find_edges(state);
  }
  void send_events(State& state) const;
  /// While the actor is frozen: keeps any press for its next `sample`.
  void hold(State& state) const;
  /// Adds the frame's presses and releases to those that wait for a fixed step.
  void keep_frame_edges(State& state) const;
  /// Makes `pressed` and `released` show what no fixed step has seen, for one fixed step.
  void show_unseen_edges(State& state) const;
  void show_frame_edges(State& state) const;

  /// For the timeline: as `use`, but marks the input as set.
  InputChannel& obtain(const SourceText& name, int size);

 private:
  InputChannel& find_or_make(const SourceText& name, int size);

  void shape(State& state) const;
  bool find_edges(State& state) const;
  /// Its work in a frame in which some button has changed.
  bool note_edges(State& state) const;

  Model* model_ = nullptr;
  Actor* actor_ = nullptr;
  std::deque<InputChannel> channels_;
  std::vector<const InputChannel*> shaped_;
  std::vector<const InputChannel*> buttons_;
  std::vector<Shaping> shaping_;
  std::unique_ptr<Timeline> timeline_;
};

}  // namespace feelbench
