#include <algorithm>

#include "feelbench/network/replica_rerun.hpp"

namespace feelbench {
namespace {

/// The actor on the other peer's screen, as in GGPO: missing input is guessed to be the last one,
/// and a wrong guess is run again.
class Rollback final : public RerunFeed {
 public:
  void declare(Fields& smoothing) override {
    declare_smooth_time(smoothing);
    smoothing.key("input_delay", "How long both peers wait before they act on an input.")
        .integer(input_delay_, between(0, 1000, "frames"));
    smoothing.key("max_rollback", "How far ahead of confirmed input it runs before it stalls.")
        .integer(max_rollback_, between(0, 1000, "frames"));
  }

  void allocate(Builder& builder, ReplicaSite& site) override {
    RerunFeed::allocate(builder, site);
    stalled_ = builder.layout().number(site.name + ".starved");
    site.slots.starved = stalled_;
  }

  void finish(Builder& builder) override {
    const net::Route& route = site().route;
    keep_history(builder.layout(),
                 route.longest_transit() + (input_delay_ + max_rollback_) * route.longest_frame);
    copy_.allocate(builder.layout(), region(), 1);
    peer_ = builder.layout().block<Peer>();
  }

 private:
  struct Peer {
    std::int64_t frame = 0;  ///< Of its copy, in the real actor's numbering.
    std::int64_t confirmed = 0;
    std::int64_t first_wrong = kNever;
    Vec3 real_pos;  ///< In that frame, which a long stall outlasts the history of.
  };

  void begin(State& state) const override { region().save(state, copy_.at(state, 0)); }

  Rerun exchange(State& state, std::int64_t present) const override {
    Peer& peer = state[peer_];
    send_input(state);
    // A packet repeats all that is unacknowledged, so it confirms every frame up to its last.
    input_pipe().deliver(state, [&](const InputPacket& packet) {
      peer.confirmed = std::max(peer.confirmed, packet.last);
    });
    region().restore(state, copy_.at(state, 0));

    const std::int64_t due = present - input_delay_;
    Rerun rerun;
    if (peer.first_wrong <= peer.confirmed) {
      const Vec3 guessed = position(state);
      const std::int64_t reached = peer.frame;
      rerun.replayed = reached - peer.first_wrong + 1;
      if (peer.confirmed <= reached) {
        confirm(state, peer.confirmed);
        guess_until(state, reached);
        rerun.correction = position(state) - guessed;
      } else {
        rerun.correction = peer.real_pos - guessed;
        confirm(state, std::min(peer.confirmed, due));
      }
    }
    const std::int64_t known = std::min(peer.confirmed, due);
    if (known > peer.frame) confirm(state, known);
    guess_until(state, std::min(due, peer.confirmed + max_rollback_));

    region().save(state, copy_.at(state, 0));
    state.set_flag(stalled_, peer.frame < due);
    rerun.frame = peer.frame;
    return rerun;
  }

  /// With all of its input, a peer's simulation is the real one.
  void confirm(State& state, std::int64_t frame) const {
    load_real(state, frame);
    state[peer_].frame = frame;
    state[peer_].first_wrong = kNever;
  }

  void guess_until(State& state, std::int64_t frame) const {
    Peer& peer = state[peer_];
    while (peer.frame < frame) {
      const bool faithful = run_copy(state, ++peer.frame, {}, peer.first_wrong == kNever);
      if (!faithful) peer.first_wrong = std::min(peer.first_wrong, peer.frame);
      peer.real_pos = real_position(state, peer.frame);
    }
  }

  int input_delay_ = 2;
  int max_rollback_ = 8;

  Slot stalled_ = 0;
  ActorCopies copy_;
  Block<Peer> peer_;
};

}  // namespace

std::unique_ptr<Feed> make_rollback() { return std::make_unique<Rollback>(); }

}  // namespace feelbench
