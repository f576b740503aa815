#pragma once

#include <vector>

#include "feelbench/network/replica.hpp"

namespace feelbench {

class CrowdPast;

/// Saved copies of one actor, one for each of the latest frames.
class ActorCopies {
 public:
  void allocate(Layout& layout, const Region& region, std::size_t frames);

  [[nodiscard]] std::byte* at(State& state, std::int64_t frame) const {
    return state.all(bytes_).data() + static_cast<std::size_t>(frame) % frames_ * size_;
  }

 private:
  Block<std::byte> bytes_;
  std::size_t frames_ = 1;
  std::size_t size_ = 0;
};

/// A feed that sends input, and runs the real actor again from saved copies. The copy being worked
/// on takes the real actor's place in the state, which is put back before the frame goes on.
class RerunFeed : public Feed {
 public:
  void allocate(Builder& builder, ReplicaSite& site) override;
  void start(State& state) const final;
  void before_actors(State& state) const final;
  void step(State& state) const final;

 protected:
  /// The frames of input in one packet.
  struct InputPacket {
    Ticks arrival = 0;
    std::int64_t first = 0;
    std::int64_t last = 0;
  };

  /// What one machine knows of a frame.
  struct Knowledge {
    bool input = false;    ///< If not, it repeats the last input that it had.
    bool outside = false;  ///< Whether it learns what the rest of the scenario did to the actor.
  };

  /// What the copy in place turned out to be.
  struct Rerun {
    std::int64_t frame = 0;
    Vec3 correction{};
    std::int64_t replayed = 0;
  };

  void declare_smooth_time(Fields& smoothing);
  /// Keeps the real actor's past for `span`, and returns how many frames that is.
  std::size_t keep_history(Layout& layout, Ticks span);

  [[nodiscard]] const ReplicaSite& site() const { return *site_; }
  [[nodiscard]] const Clock& clock() const { return model_->clock; }
  [[nodiscard]] const Region& region() const { return *region_; }
  [[nodiscard]] Vec3 position(const State& state) const { return state.get(site_->source.pos); }
  [[nodiscard]] Vec3 real_position(const State& state, std::int64_t frame) const {
    return state.all(past_)[index_of(frame)].pos;
  }

  /// Puts the real actor, as it was in a row, in place.
  void load_real(State& state, std::int64_t frame) const;
  /// Takes the copy in place on to row `frame`. A faithful copy is the same as the real actor was;
  /// the result says whether it still is.
  bool run_copy(State& state, std::int64_t frame, Knowledge knows, bool faithful) const;
  /// Sends the frames not yet sent, if it is time to, and up to `repeated` earlier ones that come
  /// after `acknowledged`.
  void send_input(State& state, std::int64_t repeated = 0, std::int64_t acknowledged = 0) const;
  [[nodiscard]] const net::Pipe<InputPacket>& input_pipe() const { return input_pipe_; }

 private:
  struct PastFrame {
    Vec3 pos;
    /// Whether running the actor alone gave something else: it was hit, say.
    std::uint32_t disturbed = 0;
    std::uint32_t input_changed = 0;
  };

  struct Memory {
    std::int64_t last_sent = 0;
    std::int64_t shown_frame = 0;
    Vec3 offset;  ///< What is left of the corrections, as it was when the last was made.
    Ticks corrected_at = 0;
  };

  /// Makes the model's own copies of row 0.
  virtual void begin(State& state) const = 0;
  /// Sends and receives, then leaves the copy to be shown in place.
  virtual Rerun exchange(State& state, std::int64_t frame) const = 0;

  /// Keeps the present inputs as a frame's, and says whether that changed them.
  bool note_inputs(State& state, std::int64_t frame) const;
  void simulate(State& state, std::int64_t frame) const;
  void show(State& state, const Rerun& rerun, Ticks now) const;
  [[nodiscard]] std::size_t index_of(std::int64_t frame) const {
    return static_cast<std::size_t>(frame) % past_.count;
  }
  [[nodiscard]] std::span<double> inputs_of(State& state, std::int64_t frame) const {
    return state.all(inputs_).subspan(index_of(frame) * input_slots_.size(), input_slots_.size());
  }

  double smooth_time_ = 0;
  const Model* model_ = nullptr;
  const ReplicaSite* site_ = nullptr;
  const Region* region_ = nullptr;
  CrowdPast* crowd_ = nullptr;  ///< Null if no actor is solid.
  std::vector<Slot> input_slots_;
  double input_bytes_ = 0;
  Slot correction_ = 0;
  Slot replayed_ = 0;
  net::Pipe<InputPacket> input_pipe_;
  Block<Memory> memory_;
  Block<PastFrame> past_;
  Block<double> inputs_;
  ActorCopies real_;
  Block<std::byte> workbench_;
};

}  // namespace feelbench
