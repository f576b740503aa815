#pragma once

#include <cstdint>

#include "feelbench/motion/space.hpp"

namespace feelbench {

/// Where one actor saw the solid actors in its latest frames, so that a copy which is run again
/// meets them where they were then.
class CrowdPast {
 public:
  CrowdPast(const Space& space, int actor) : space_(space), number_(actor + 1) {}

  /// Makes room for so many frames, in which so many fixed steps fall.
  void keep(Layout& layout, std::size_t frames, std::size_t steps);

  /// Comes before each of the actor's moves and queries. It notes the crowd or, in a frame that is
  /// run again, puts back what was noted.
  void look(State& state) const {
    if (frames_ > 0) note_or_recall(state);
  }
  /// Comes after every real frame, since the actor may not have looked in it.
  void close_frame(State& state) const;
  /// These enclose running the frame in `state.moment` again.
  void begin_rerun(State& state) const;
  void end_rerun(State& state) const;

 private:
  /// A part of a frame, in which no other actor moves.
  struct Turn {
    bool operator==(const Turn&) const = default;

    std::int64_t frame = -1;
    Ticks begin = 0;
    Ticks end = 0;
  };

  void note_or_recall(State& state) const;
  void recall(State& state, std::uint64_t number) const;
  /// Of the turn with this number, counted over the whole run.
  [[nodiscard]] Turn& turn(State& state, std::uint64_t number) const;
  [[nodiscard]] std::span<Pose> poses(State& state, std::uint64_t number) const;
  [[nodiscard]] std::uint64_t& first_turn(State& state) const;

  const Space& space_;
  int number_;
  std::size_t frames_ = 0;
  std::size_t room_ = 0;
  Block<std::uint64_t> latest_;
  Block<std::uint64_t> first_turns_;  ///< By frame.
  Block<Turn> turns_;
  Block<Pose> poses_;
  Block<std::uint64_t> recalled_;
  Block<Pose> present_;
};

}  // namespace feelbench
