#pragma once

#include <span>
#include <vector>

#include "feelbench/machine/parts.hpp"

namespace feelbench {

/// SCXML's algorithm over a compiled machine, for the length of one call into that machine.
class Interpreter {
 public:
  Interpreter(const Machine::Parts& machine, State& state)
      : machine_(machine),
        state_(state),
        work_(state[machine.work]),
        nodes_(machine.nodes.data()),
        active_(state.all(machine.active).data()),
        active_count_(state[machine.active_count]) {}

  void start();
  /// The event is handled before any that was sent.
  void raise(EventId event);
  /// The event is handled once the machine has settled: at once, unless it is at work.
  void send(EventId event);
  /// The event is sent once `seconds` have passed, unless `cancel` is given its id before.
  void send_after(double seconds, EventId event, std::uint32_t send_id, const Place& place);
  void cancel(std::uint32_t send_id);
  void settle();
  void run(Phase phase);
  void pass_time(Ticks ticks);
  void advance_clip();
  void play(std::uint32_t clip);

 private:
  using Parts = Machine::Parts;

  void run_code(Parts::Code code) {
    if (code != 0) machine_.programs[code].run(state_);
  }
  [[nodiscard]] bool halted() const {
    return active_count_ > 1 && nodes_[active_[1]].type == StateType::final;
  }

  /// Whether there is nothing for `complete` to do, given that nothing has moved.
  [[nodiscard]] bool is_quiet() const {
    return (work_.raised.count | work_.sent.count) == 0 && !work_.cues_due && !work_.flooded &&
           work_.steps <= kMachineStepsPerFrame;
  }
  void complete(bool moved);
  bool handle(EventId event);
  void push(Parts::Cursor& cursor, Block<EventId> queue, EventId event);
  EventId pop(Parts::Cursor& cursor, Block<EventId> queue);
  void count_step();
  [[noreturn]] void fail_to_settle() const;

  std::span<const std::uint32_t> select(EventId event);
  bool enabled(const Parts::Edge& edge);
  std::uint32_t admit(std::uint32_t index, std::uint32_t count);
  void take(std::span<const std::uint32_t> transitions);
  [[nodiscard]] std::uint32_t position_of(StateId id) const;
  void remember(StateId id);
  void leave_inside(StateId domain);
  void aim(StateId target, StateId within);
  void enter(StateId id);
  void enter_inside(StateId id);
  void finish_parent(StateId id);
  [[nodiscard]] bool is_done(StateId id) const;

  [[nodiscard]] std::span<Parts::Pending> pending() const;
  void keep_pending(std::size_t count);
  void send_due_events();

  void next_clip_frame();
  void run_cues();

  const Parts& machine_;
  State& state_;
  Parts::Work& work_;
  const Parts::Node* nodes_;
  StateId* active_;
  std::uint32_t& active_count_;
  /// The transitions taken past the step limit. Only a run that is about to fail fills it.
  std::vector<std::uint32_t> trail_;
};

}  // namespace feelbench
