#pragma once

#include <optional>

#include "feelbench/network/pipe.hpp"
#include "feelbench/network/snapshot.hpp"
#include "feelbench/settings/settings.hpp"

namespace feelbench::net {

/// The slots that a sender samples: an actor's, or those of a replica that passes updates on.
struct Subject {
  VecSlot pos;
  VecSlot vel;
  Slot facing = 0;
  Slot grounded = 0;
  Slot teleported = 0;
  /// If set, updates carry this in place of `vel`, except across a teleport.
  std::optional<VecSlot> motion{};
  double fixed_dt = 0;  ///< Set if `motion` comes in whole fixed steps.
};

/// What a model needs of its updates, and the sender's settings that its engine starts with.
struct Protocol {
  double send_hz = 30;
  /// If this is above `send_hz`, packets that hold only the time go between the updates.
  double heartbeat_hz = 0;
  double threshold = 0;
  bool cuts = false;
  bool velocity = false;
  bool acceleration = false;
  /// Whether it keeps updates until their time comes, and so places late ones and cuts itself.
  bool queues = false;
  bool can_starve = false;
};

/// Decides when to send an update, and what it holds.
class Sender {
 public:
  void declare(Fields& replica);
  void allocate(Layout& layout, const Protocol& protocol, double header_bytes);

  [[nodiscard]] double threshold() const { return protocol_.threshold; }

  /// The snapshot that the other machine knows from the start.
  Snapshot start(State& state, const Subject& subject) const;
  /// Watches the subject every frame, and sends when it is the pipe's turn.
  void step(State& state, const Subject& subject, const Pipe<Snapshot>& pipe, double dt) const;

 private:
  struct Memory {
    Snapshot sent;
    Pose last_turn;  ///< The pose at the last turn, whether or not it was sent.
    Ticks teleported_at = 0;
    Ticks rested_until = 0;
    Ticks next_update = 0;
    Vec3 vel;
    Vec3 change;  ///< Of the velocity, a second, in the last frame.
    Vec3 acceleration;
  };

  [[nodiscard]] Vec3 velocity(const State& state, const Subject& subject) const;
  [[nodiscard]] std::optional<Snapshot> next_update(State& state, const Subject& subject) const;
  [[nodiscard]] Snapshot sample(const State& state, const Subject& subject) const;
  [[nodiscard]] bool differs(const Snapshot& next, const Snapshot& sent) const;
  [[nodiscard]] double bytes_of(const Snapshot& snapshot) const;

  std::optional<double> threshold_;
  double facing_threshold_ = 0;
  double quantize_ = 0;
  double quantize_facing_ = 0;
  std::optional<bool> cuts_;

  Protocol protocol_;
  int dims_ = 3;
  double header_bytes_ = 0;
  Block<Memory> memory_;
};

}  // namespace feelbench::net
