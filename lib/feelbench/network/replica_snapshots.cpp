#include "feelbench/network/replica.hpp"

namespace feelbench {
namespace {

class SnapshotFeed final : public Feed {
 public:
  SnapshotFeed(net::Sender& sender, std::unique_ptr<net::Smoother> smoother)
      : sender_(sender), smoother_(std::move(smoother)) {}

  void declare(Fields& smoothing) override { smoother_->declare(smoothing); }
  [[nodiscard]] double default_send_hz(const Clock& /*clock*/) const override {
    return smoother_->protocol().send_hz;
  }
  [[nodiscard]] std::optional<double> delay() const override { return smoother_->delay(); }

  void allocate(Builder& builder, ReplicaSite& site) override {
    Layout& layout = builder.layout();
    const Clock& clock = builder.model().clock;
    const net::SmootherContext context{site.name, site.route,
                                       clock.fixed_hz() ? clock.fixed_dt() : 0, site.own_rate};
    net::Protocol protocol = smoother_->protocol();
    protocol.send_hz = site.route.send_hz;
    protocol.heartbeat_hz = smoother_->heartbeat_hz(context);
    net::Route packets = site.route;
    packets.send_hz = std::max(protocol.send_hz, protocol.heartbeat_hz);
    site_ = &site;
    queues_ = protocol.queues;
    age_ = layout.number(site.name + ".age");
    site.slots.age = age_;
    if (protocol.can_starve) site.slots.starved = layout.number(site.name + ".starved");
    sender_.allocate(layout, protocol, site.header_bytes);
    pipe_.allocate(layout, packets, site.slots.traffic);
    smoother_->allocate(layout, context);
    inbox_ = layout.block<Inbox>();
  }

  void link(Builder& builder) override { smoother_->link(builder); }

  void start(State& state) const override {
    smoother_->reset(state, state[inbox_].newest = sender_.start(state, site_->source));
    advance(state, 0);
  }

  void step(State& state) const override { advance(state, state.moment.frame_dt); }

 private:
  struct Inbox {
    net::Snapshot newest;
    Ticks newest_heard = -1;  ///< Unlike `newest`, this does not count what was known at the start.
    Ticks shown_teleport = 0;
  };

  void advance(State& state, double dt) const {
    sender_.step(state, site_->source, pipe_, dt);
    pipe_.deliver(state, [&](const net::Snapshot& snapshot) { receive(state, snapshot); });
    Inbox& inbox = state[inbox_];
    const net::Snapshot& newest = inbox.newest;
    const net::View view = smoother_->show(state, newest, dt);

    const net::ReplicaSlots& slots = site_->slots;
    state.set(slots.shown.pos, view.pose.pos);
    state[slots.shown.facing] = view.pose.facing;
    state.set(slots.shown.vel, newest.vel);
    state[slots.shown.grounded] = newest.grounded;
    state.set_flag(slots.shown.teleported, view.teleported_at != inbox.shown_teleport);
    inbox.shown_teleport = view.teleported_at;
    state[slots.as_of] = to_seconds(view.as_of);
    state[age_] = newest.resting != 0 ? 0 : to_seconds(state.moment.now - newest.stamp);
    if (slots.starved) state.set_flag(*slots.starved, view.starved);
  }

  void receive(State& state, const net::Snapshot& snapshot) const {
    Inbox& inbox = state[inbox_];
    const bool is_newest = snapshot.time_only == 0 && snapshot.stamp > inbox.newest_heard;
    if (is_newest) {
      const bool cut = snapshot.teleported_at != inbox.newest.teleported_at;
      if (cut && !queues_) smoother_->reset(state, snapshot);
      inbox.newest = snapshot;
      inbox.newest_heard = snapshot.stamp;
    }
    if (is_newest || queues_) smoother_->receive(state, snapshot);
  }

  net::Sender& sender_;
  std::unique_ptr<net::Smoother> smoother_;
  const ReplicaSite* site_ = nullptr;
  bool queues_ = false;
  Slot age_ = 0;
  net::Pipe<net::Snapshot> pipe_;
  Block<Inbox> inbox_;
};

}  // namespace

std::unique_ptr<Feed> make_snapshot_feed(net::Sender& sender,
                                         std::unique_ptr<net::Smoother> smoother) {
  return std::make_unique<SnapshotFeed>(sender, std::move(smoother));
}

}  // namespace feelbench
