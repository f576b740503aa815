#pragma once

#include <array>
#include <deque>
#include <memory>

#include "feelbench/grid/grid_mover.hpp"
#include "feelbench/grid/path/pathfinder.hpp"
#include "feelbench/kernel/actor.hpp"

namespace feelbench {

/// Where `go_to` leads.
struct Destination {
  bool operator==(const Destination&) const = default;

  Cell cell{};
  Slot follows = 0;  ///< The position of a thing that may move, in place of `cell`; 0 for none.
  /// Whether to wait until others have left the cell. If not, being next to it is enough then.
  int exact = 0;
  Slot range = 0;  ///< How near a node or station must be to be used; 0 for other things.
};

/// Walks one grid actor to its destination, planning again when that moves or others are in the
/// way.
class RouteFollower final : public GridGuide {
 public:
  /// The actor must have the grid mover. `crowd` holds every grid actor's follower, by its id in
  /// the occupancy.
  RouteFollower(Actor& actor, int id, const Grid& grid, const std::deque<RouteFollower>& crowd,
                Layout& layout);

  [[nodiscard]] const Actor& actor() const { return actor_; }
  [[nodiscard]] const GridMover& mover() const { return mover_; }
  /// Needed before `go_to`, and only then.
  void use(std::shared_ptr<const path::Pathfinder> finder) { finder_ = std::move(finder); }
  /// Gives the calling thread its search memory, so that no frame has to.
  void reserve() const;

  /// Does nothing if it is already on its way there.
  void go_to(State& state, Destination destination) const;
  /// Sends the event that the last move gave rise to, if any.
  void report(State& state) const;

  int steer(State& state, Cell at) const override;
  void overrule(State& state) const override;
  void stop(State& state) const override;

 private:
  enum Report : int { kArrived, kNoRoute, kBlocked, kNothing };

  /// Only the next corners of a route are kept, so that a state stays small on any map.
  static constexpr int kKeptCorners = 32;
  static constexpr int kNobody = -1;

  struct Journey {
    Destination ordered;
    Destination destination;  ///< As ordered, unless that can be used only from afar.
    Cell goal;                ///< That the corners lead to.
    Cell at;                  ///< Where the actor was last steered from.
    std::array<Cell, kKeptCorners> corners{};
    int next = 0;
    int count = 0;
    int detour = 0;  ///< Whether the route avoids other actors.
    int fresh = 0;   ///< Whether no move has happened since `go_to`.
    Report report = kNothing;
    int waits = 0;  ///< Tries at a way round since it last moved on, plus 1 once it is blocked.
    double waited_from = 0;  ///< The mover's blocked seconds when the present wait began.
    double resumes_at = 0;   ///< Its blocked seconds at the end of the pause after a step aside.
    int waits_for = kNobody;
    int aside = kNoDirection;  ///< A step out of another's way that it is about to take.
    int cornered = 0;          ///< Whether it has once found no room for such a step.
  };

  /// For a node out in a lake: the nearest cell to it that can be walked to, if that is in range.
  [[nodiscard]] std::optional<Cell> shore_of(const State& state, Destination node) const;
  int finish(State& state, Report report) const;
  /// Moves on along the corners, and forgets them if the actor has left them or they are stale.
  void follow(State& state, Cell at, Cell goal) const;
  /// Keeps the old corners if there is no route.
  bool plan(State& state, Cell at, Cell goal, bool detour) const;
  void keep(State& state, const path::Route& route, bool detour) const;
  int wait_or_go_round(State& state, Cell at, int blocker) const;
  int wait(State& state, int blocker) const;
  /// Waits, unless that would be for ever and it is this actor's turn to step aside.
  int wait_or_make_way(State& state, Cell at, int blocker) const;
  /// Whether it is the first, not counting the cornered, of a ring who each wait for the next.
  [[nodiscard]] bool must_make_way(const State& state) const;
  /// What to do while it steps aside and then lets the other by; `kNoDirection` after that.
  int keep_aside(State& state, Cell at) const;

  const Actor& actor_;
  const GridMover& mover_;
  const Grid& grid_;
  const std::deque<RouteFollower>& crowd_;
  int id_;
  std::shared_ptr<const path::Pathfinder> finder_;
  Block<Journey> journey_;
  Slot active_ = 0;
  Slot remaining_ = 0;
  VecSlot goal_;
  std::array<EventId, kNothing> events_{};
};

}  // namespace feelbench
