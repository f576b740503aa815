#pragma once

#include <optional>

#include "feelbench/grid/occupancy.hpp"
#include "feelbench/kernel/body.hpp"
#include "feelbench/kernel/mover.hpp"
#include "feelbench/world/grid_steps.hpp"

namespace feelbench {

/// Steers a grid mover in place of the player, as a route does.
class GridGuide {
 public:
  /// To stand and count the time as blocked.
  static constexpr int kWait = kNoDirection + 1;

  virtual ~GridGuide() = default;
  /// Asked whenever the actor is between steps: a direction, `kWait`, or `kNoDirection` to leave
  /// the choice to the player.
  virtual int steer(State& state, Cell at) const = 0;
  /// The player has pressed a direction.
  virtual void overrule(State& state) const = 0;
  virtual void stop(State& state) const = 0;
};

/// Steps from cell to cell, with the position interpolated. Time left over from a step or a turn
/// goes into the next, so the speed is the same at any frame rate.
class GridMover final : public Mover {
 public:
  static constexpr std::string_view kName = "grid";
  static constexpr std::string_view kMeaning =
      "Steps from cell to cell, steered by move and sprint.";

  [[nodiscard]] MoverTraits traits() const override {
    return {.corrects_vel = true, .on_grid = true};
  }
  /// What ties the mover to its player and to the other actors.
  struct Links {
    Slot move = 0;  ///< Two slots.
    Slot sprint = 0;
    const Occupancy* occupancy = nullptr;
    int id = 0;  ///< In `occupancy`.
    const GridGuide* guide = nullptr;
  };

  /// Totals since the start.
  struct Tally {
    double length = 0;
    double turns = 0;
    double busy_seconds = 0;  ///< Stepping, turning or blocked.
    double blocked_seconds = 0;
  };

  struct Walk {
    [[nodiscard]] bool stepping() const { return from != to; }
    [[nodiscard]] Cell nearer() const;

    Cell from;
    Cell to;
    double progress = 0;     ///< Through the step, from 0 to 1.
    double turn_left = 0;    ///< Seconds.
    double buffer_left = 0;  ///< Seconds within which the step must end for `buffered` to count.
    int buffered = kNoDirection;
    int held = kNoDirection;  ///< The direction of the input at the last move.
    Vec3 placed;              ///< Any other position is a teleport.
    Tally tally;
  };

  void declare(Fields& mover) override;
  void allocate(Builder& builder, Actor& actor) override;
  void connect(const Links& links) { links_ = links; }
  void move(State& state, double dt) const override;

  /// Stands the actor in a cell, which must be open and free.
  void stand(State& state, Cell cell) const;
  /// Ends any route, and stands the actor in the nearer cell of its step.
  void halt(State& state) const override;
  /// Takes up a teleport, and makes the occupancy agree with this actor's own state.
  void settle(State& state) const override;
  /// Only the second half of `settle`.
  void claim_cells(State& state) const;

  [[nodiscard]] const Walk& walk(const State& state) const { return state[walk_]; }
  [[nodiscard]] Block<Walk> walk_block() const { return walk_; }
  [[nodiscard]] StepRules rules() const { return rules_; }
  [[nodiscard]] const std::optional<Vec3>& isometric_tile() const { return isometric_tile_; }
  /// The time of a turn and some plain steps, as the settings stand.
  [[nodiscard]] double seconds_for(const State& state, int steps) const;
  /// The other actor that holds a cell.
  [[nodiscard]] std::optional<int> holder(const State& state, Cell cell) const;
  /// The other actor that holds a step's end, or is crossing its diagonal.
  [[nodiscard]] std::optional<int> blocker(const State& state, Cell from, int direction) const;
  /// Whether neither walls nor actors forbid a step.
  [[nodiscard]] bool is_clear(const State& state, Cell from, int direction) const;

 private:
  [[nodiscard]] bool faces(const State& state, int direction) const;
  [[nodiscard]] Cell nearest_free_cell(const State& state, Cell wanted) const;
  [[nodiscard]] int input_direction(const State& state) const;
  [[nodiscard]] int input_step(const State& state) const;
  void notice_press(State& state) const;
  /// Each uses some of the time that is `left`, and says whether there may be more to do.
  bool continue_step(State& state, double& left) const;
  bool begin_step(State& state, double& left) const;
  /// Writes the position, and the channels that follow from it.
  void show(State& state) const;

  double speed_ = 2;
  double sprint_ = 2;
  double turn_time_ = 0.1;
  double buffer_ = 0;
  double dead_zone_ = 0.2;
  StepRules rules_{.diagonals = false};
  std::optional<Vec3> isometric_tile_;
  Place place_;

  const Grid* grid_ = nullptr;
  BodySlots body_;
  Links links_;
  Block<Walk> walk_;
  Slot speed_slot_ = 0;
  Slot sprint_slot_ = 0;
  Slot turn_time_slot_ = 0;
  Slot stepping_ = 0;
  Slot blocked_ = 0;
  VecSlot cell_;
  VecSlot isometric_;
};

}  // namespace feelbench
