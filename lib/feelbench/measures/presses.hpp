#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "feelbench/kernel/timeline.hpp"

namespace feelbench {

/// The presses of one input in an actor's timeline: its changes from zero to a plain value.
class Presses {
 public:
  Presses(const Actor& actor, const InputChannel& input);

  [[nodiscard]] std::size_t count() const { return presses_.size(); }
  [[nodiscard]] std::int64_t frame(std::size_t press) const;
  /// The frame of its release; nothing if it is held to the end.
  [[nodiscard]] std::optional<std::int64_t> release(std::size_t press) const;
  /// Whether it can come that many frames later without passing the start or a neighbour.
  [[nodiscard]] bool can_move(std::size_t press, std::int64_t shift) const;

 private:
  friend class MovedPress;
  /// Its changes, up to the next press or bot.
  struct Span {
    std::size_t first = 0;
    std::size_t end = 0;
  };

  const Timeline* timeline_;
  const InputChannel* input_;
  std::vector<Timeline::Change> changes_;
  std::vector<Span> presses_;
};

/// Plays an input with one press moved, release and all, or left out. A press that would overlap
/// the next is released early.
class MovedPress {
 public:
  MovedPress(const Presses& presses, std::size_t press, std::optional<std::int64_t> shift)
      : presses_(&presses), span_(presses.presses_[press]), shift_(shift) {}

  /// Call it before every step, from any row up to the earlier of the press's two frames.
  void apply(State& state) const;

 private:
  [[nodiscard]] std::int64_t frame_of(std::size_t change) const;

  const Presses* presses_;
  Presses::Span span_;
  std::optional<std::int64_t> shift_;
};

}  // namespace feelbench
