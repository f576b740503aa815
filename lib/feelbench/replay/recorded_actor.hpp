#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "feelbench/replay/recorded_motion.hpp"
#include "feelbench/replay/recording_source.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench {

class Builder;
struct Actor;

/// The component of a recorded actor whose rows are frames, while fixed steps move its body.
struct RecordedSteps {
  Slot time = 0;     ///< Of the last step, in ticks.
  VecSlot velocity;  ///< Over the last steps.
};

/// Fills an actor's channels from a recording, in place of all simulation.
class RecordedActor {
 public:
  /// Makes whatever channels the columns need. `source` must outlive it.
  RecordedActor(const RecordingSource& source, Builder& builder, Actor& actor);
  RecordedActor(const RecordedActor&) = delete;
  RecordedActor& operator=(const RecordedActor&) = delete;

  /// Produces the row at the state's time, between two recorded rows if need be.
  void play(State& state) const;
  [[nodiscard]] bool top_down() const { return top_down_; }

 private:
  /// What a channel does between two rows.
  enum class Blend : std::uint8_t { linear, earlier, both };
  struct Track {
    const std::vector<double>* values = nullptr;
    Slot slot = 0;
    Blend blend = Blend::earlier;
    double factor = 1;
    double offset = 0;
  };

  const RecordedColumn* take(std::string_view channel);
  bool add_track(std::string_view channel, Track track);
  void add_motion(const Builder& builder);
  [[nodiscard]] std::vector<Vec3> path() const;
  void add_teleports(const Builder& builder, const std::vector<Vec3>& path);
  void add_steps(const Builder& builder, Actor& actor, const std::vector<Vec3>& path);
  void add_contacts(const Builder& builder);
  void add_values(Layout& layout);
  void add_texts(Builder& builder);
  void add_events(Layout& layout);
  void note_the_rest(const Builder& builder) const;

  [[nodiscard]] std::size_t row_at(Ticks time, std::int64_t guess) const;
  void append_events(const State& state, std::string& out) const;

  const RecordingSource& source_;
  const Recording& recording_;
  const Actor& actor_;
  int dims_;
  std::vector<Ticks> times_;
  std::vector<Track> tracks_;
  std::set<const RecordedColumn*> used_;
  std::vector<double> guessed_ground_;
  std::vector<double> teleports_;  ///< Empty if there are none.
  std::optional<SteppedMotion> stepped_;
  RecordedSteps steps_;
  const RecordedColumn* events_ = nullptr;
  std::array<bool, 3> has_velocity_{};
  bool has_facing_ = false;
  bool top_down_ = false;
  Slot was_grounded_ = 0;
};

}  // namespace feelbench
