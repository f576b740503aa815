#pragma once

#include <algorithm>

#include <string>
#include "feelbench/network/link.hpp"
#include "feelbench/network/queue.hpp"

namespace feelbench::net {

inline constexpr double kFloatBytes = 4;

/// A link and the rate at which packets enter it, from which buffers are sized.
struct Route {
  const Link* link = nullptr;
  std::string stream;  ///< The name of its random stream.
  double send_hz = 30;
  Ticks shortest_frame = 1;
  Ticks longest_frame = 1;
  bool returning = false;  ///< The way back has draws of its own.

  [[nodiscard]] Ticks interval() const { return occurrence(1, send_hz); }
  /// The longest time from one packet's sending to the next's.
  [[nodiscard]] Ticks longest_gap() const { return interval() + longest_frame; }
  /// The longest time from a packet's sending to the frame that reads it.
  [[nodiscard]] Ticks longest_transit() const { return link->longest_delay() + longest_frame; }
  /// No more packets than this are sent within `span`.
  [[nodiscard]] std::size_t packets_within(Ticks span) const {
    const Ticks spacing = std::max({interval(), shortest_frame, Ticks{1}});
    return static_cast<std::size_t>((span + longest_frame) / spacing) + 3;
  }
};

/// Whether the turn at `next` has come. If so, `next` becomes the first one after `now`.
inline bool take_turn(Ticks& next, Ticks now, double hz) {
  if (now < next) return false;
  auto turn = static_cast<std::int64_t>(to_seconds(now) * hz);
  while (next <= now) next = occurrence(++turn, hz);
  return true;
}

/// The slots that count a replica's traffic so far.
struct Traffic {
  Slot sent = 0;
  Slot lost = 0;
  Slot received = 0;
  Slot bytes = 0;
};

/// One stream of packets over a link, with those in flight held in the state. `Packet` has a
/// member `Ticks arrival`.
template <class Packet>
class Pipe {
 public:
  void allocate(Layout& layout, const Route& route, const Traffic& traffic) {
    link_ = route.link;
    send_hz_ = route.send_hz;
    traffic_ = traffic;
    memory_ = layout.block<Memory>();
    layout.add_seeder([memory = memory_, route](State& state) {
      Random random(state.seed, route.stream);
      state[memory].link.random = route.returning ? Random(random.next()) : random;
    });
    // Twice over, for duplicates.
    in_flight_.allocate(layout, 2 * route.packets_within(route.longest_transit()));
  }

  /// Whether it is time to send, which is true at most once a frame.
  bool take_turn(State& state) const {
    return net::take_turn(state[memory_].next_turn, state.moment.now, send_hz_);
  }

  void send(State& state, Packet packet, double bytes) const {
    const Link::Arrivals arrivals = link_->carry(state[memory_].link, state.moment.now);
    state[traffic_.sent] += 1;
    state[traffic_.bytes] += bytes;
    if (arrivals[0] == kNever) state[traffic_.lost] += 1;
    for (const Ticks arrival : arrivals) {
      packet.arrival = arrival;
      if (arrival != kNever) in_flight_.insert(state, packet, &Packet::arrival);
    }
  }

  /// Hands over every packet that is due, in order of arrival.
  template <class Receiver>
  void deliver(State& state, const Receiver& receive) const {
    while (!in_flight_.empty(state) && in_flight_.at(state, 0).arrival <= state.moment.now) {
      state[traffic_.received] += 1;
      receive(in_flight_.at(state, 0));
      in_flight_.drop_front(state);
    }
  }

 private:
  struct Memory {
    Link::Memory link;
    Ticks next_turn = 0;
  };

  const Link* link_ = nullptr;
  double send_hz_ = 0;
  Traffic traffic_;
  Block<Memory> memory_;
  Queue<Packet> in_flight_;
};

}  // namespace feelbench::net
