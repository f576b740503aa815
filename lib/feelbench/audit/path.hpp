#pragma once

#include <optional>
#include <vector>

#include "feelbench/audit/context.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench::auditing {

/// A frame in which an actor was moved, as the frame left it.
struct Move {
  Ticks time = 0;
  double dt = 0;  ///< The time that it covers: the frame, or the frame's fixed steps.
  Vec3 pos{};     ///< The true one, where another is drawn.
  Vec3 motion{};  ///< The real velocity, however `vel` stands.
  Vec3 vel{};
  double facing = 0;
  std::uint64_t held = 0;  ///< The same for the same input, and 0 for none.
  StateId state = kRootState;
  bool steered = false;  ///< Whether a stick is pushed.
  bool grounded = false;
  bool on_wall = false;
  bool on_ceiling = false;
  bool teleported = false;
};

/// Moves off the ground, by their indices. The one before `first` is on it.
struct Flight {
  std::size_t first = 0;
  std::size_t end = 0;  ///< The landing; past the last move if there is none.
  double rise = 0;      ///< Of its top above the take-off.
};

/// An actor's moves in one run. Frames that only fall between fixed steps are left out.
class Path final : public Observer {
 public:
  /// It keeps the first `most` moves.
  Path(const Variation& run, const Actor& actor, std::size_t most = kMostMoves);
  /// Plays the run for one actor, by name.
  static Path of(const Variation& run, const std::string& actor);
  /// One for each actor, in their order. They have no moves until they observe the run.
  static std::vector<Path> for_all(const Variation& run);

  void observe(const State& state) override;

  [[nodiscard]] const Actor& actor() const { return *actor_; }
  [[nodiscard]] double size() const { return size_; }
  /// The seconds from the end of one move to the end of another.
  [[nodiscard]] double seconds(std::size_t from, std::size_t to) const {
    return to_seconds(moves[to].time - moves[from].time);
  }
  /// The first move that ends at or after a time, or else the last.
  [[nodiscard]] std::size_t at(Ticks time) const;
  /// The same for so many seconds after a move, or before it.
  [[nodiscard]] std::size_t after(std::size_t move, double seconds) const {
    return at(moves[move].time + to_ticks(seconds));
  }
  /// Those that begin on the ground and have no teleport.
  [[nodiscard]] std::vector<Flight> flights() const;
  /// The solid within a few body heights under the feet.
  [[nodiscard]] std::optional<RayHit> ground_under(std::size_t move) const;

  std::vector<Move> moves;  ///< The first is row 0.

 private:
  static constexpr std::size_t kMostMoves = 100'000;

  std::shared_ptr<const Model> model_;
  const Actor* actor_;
  double size_;
  std::size_t most_;
  bool in_game_;
  bool in_steps_;  ///< Whether it has moved only in fixed steps so far.
};

constexpr Vec3 level(Vec3 vector) { return {vector.x, 0, vector.z}; }
/// The degrees by which a surface leans from level.
double slope_of(Vec3 normal);
/// Puts the actor elsewhere between two frames, unknown to anything that looks for teleports.
void displace(const Model& model, const Actor& actor, State& state, Vec3 offset);

}  // namespace feelbench::auditing
