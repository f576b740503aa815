#include <algorithm>
#include <cstring>

#include "feelbench/network/replica_rerun.hpp"

namespace feelbench {
namespace {

/// The actor on its own player's screen: the client acts on input at once, and a server that runs
/// the same input later has the last word.
class Prediction final : public RerunFeed {
 public:
  void declare(Fields& smoothing) override {
    declare_smooth_time(smoothing);
    smoothing.key("redundancy", "The most frames of unacknowledged input that a packet repeats.")
        .integer(redundancy_, between(0, 1000, "frames"));
    smoothing
        .key("deadline",
             "How long the server waits for a frame's input before it repeats the last; "
             "by default, until it can no longer come.")
        .number(deadline_seconds_, between(0, 60, "s"));
  }

  void finish(Builder& builder) override {
    Layout& layout = builder.layout();
    net::Route back = site().route;
    back.returning = true;
    deadline_ = deadline_seconds_ ? to_ticks(*deadline_seconds_)
                                  : back.longest_transit() + back.longest_gap() +
                                        redundancy_ * back.longest_frame;
    const std::size_t frames =
        keep_history(layout, deadline_ + back.longest_frame + back.longest_transit());
    state_pipe_.allocate(layout, back, site().slots.traffic);
    state_bytes_ = site().header_bytes + net::kFloatBytes * (2 * layout.dims() + 1);
    client_.allocate(layout, region(), frames);
    server_.allocate(layout, region(), frames);
    heard_ = layout.block<std::int64_t>(frames);
    machines_ = layout.block<Machines>();
  }

 private:
  /// The server's copy of the actor after a frame's input.
  struct StatePacket {
    Ticks arrival = 0;
    std::int64_t frame = 0;
    std::int64_t faithful = 1;
  };

  struct Machines {
    StatePacket server;
    std::int64_t acknowledged = 0;
    std::int64_t client_faithful = 1;
  };

  void begin(State& state) const override {
    region().save(state, client_.at(state, 0));
    region().save(state, server_.at(state, 0));
    state_pipe_.take_turn(state);
  }

  Rerun exchange(State& state, std::int64_t frame) const override {
    send_input(state, redundancy_, state[machines_].acknowledged);
    run_server(state, frame);
    region().restore(state, client_.at(state, frame - 1));
    run_client(state, frame);
    return reconcile(state, frame);
  }

  void run_client(State& state, std::int64_t frame) const {
    std::int64_t& faithful = state[machines_].client_faithful;
    faithful = run_copy(state, frame, {.input = true}, faithful != 0);
    region().save(state, client_.at(state, frame));
  }

  void run_server(State& state, std::int64_t present) const {
    StatePacket& server = state[machines_].server;
    input_pipe().deliver(state, [&](const InputPacket& packet) {
      for (auto frame = std::max(packet.first, server.frame + 1); frame <= packet.last; ++frame) {
        heard(state, frame) = frame;
      }
    });
    for (std::int64_t frame = server.frame + 1; frame <= present; ++frame) {
      const bool has_input = heard(state, frame) == frame;
      if (!has_input && state.moment.now < clock().time_of(frame) + deadline_) break;
      region().restore(state, server_.at(state, server.frame));
      server.faithful = run_copy(state, frame, {has_input, true}, server.faithful != 0);
      server.frame = frame;
      region().save(state, server_.at(state, frame));
    }
    if (state_pipe_.take_turn(state)) state_pipe_.send(state, server, state_bytes_);
  }

  /// Adopts the server's newest word if it differs, and replays the input since.
  Rerun reconcile(State& state, std::int64_t present) const {
    Machines& machines = state[machines_];
    StatePacket newest{.frame = machines.acknowledged};
    state_pipe_.deliver(state, [&](const StatePacket& packet) {
      if (packet.frame > newest.frame) newest = packet;
    });
    if (newest.frame == machines.acknowledged) return {present};
    machines.acknowledged = newest.frame;
    const std::byte* truth = server_.at(state, newest.frame);
    if (std::memcmp(truth, client_.at(state, newest.frame), region().size()) == 0) return {present};

    const Vec3 predicted = position(state);
    region().restore(state, truth);
    region().save(state, client_.at(state, newest.frame));
    machines.client_faithful = newest.faithful;
    for (std::int64_t frame = newest.frame + 1; frame <= present; ++frame) run_client(state, frame);
    return {present, position(state) - predicted, present - newest.frame};
  }

  /// Holds `frame` once the server has that frame's input.
  std::int64_t& heard(State& state, std::int64_t frame) const {
    return state.all(heard_)[static_cast<std::size_t>(frame) % heard_.count];
  }

  int redundancy_ = 0;
  std::optional<double> deadline_seconds_;

  Ticks deadline_ = 0;
  double state_bytes_ = 0;
  net::Pipe<StatePacket> state_pipe_;
  ActorCopies client_;
  ActorCopies server_;
  Block<std::int64_t> heard_;
  Block<Machines> machines_;
};

}  // namespace

std::unique_ptr<Feed> make_prediction() { return std::make_unique<Prediction>(); }

}  // namespace feelbench
