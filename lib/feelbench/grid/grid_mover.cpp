#include "feelbench/grid/grid_mover.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench {
namespace {

/// Seconds that count as none, so that rounding never moves an arrival to another frame.
constexpr double kInstant = 1e-9;

/// Directions run clockwise, and facings anticlockwise.
constexpr double facing_along(int direction) {
  return direction < 4 ? 0 - 45.0 * direction : 45.0 * (8 - direction);
}

/// The direction of a stick, whose y is up, with either axis left out.
int stick_direction(double x, double y) {
  return direction_towards({static_cast<int>(sign(x)), -static_cast<int>(sign(y))});
}

}  // namespace

Cell GridMover::Walk::nearer() const { return progress < 0.5 - kInstant ? from : to; }

void GridMover::declare(Fields& mover) {
  place_ = mover.self().place();
  mover.key("speed", "Its speed on plain ground.").number(speed_, between(0, 1e6, "cells/s"));
  mover.key("sprint", "What the speed is multiplied by while sprint is held.")
      .number(sprint_, between(0, 1e3));
  mover.key("turn_time", "How long a turn takes. A shorter tap turns without stepping.")
      .number(turn_time_, between(0, 1e6, "s"));
  mover.key("diagonals", "Whether it steps in eight directions, not four.").flag(rules_.diagonals);
  mover
      .key("corners",
           "When a diagonal step may cut a corner: never, past one wall, or also between two.")
      .choice(rules_.corners, {"never", "one_wall", "always"});
  mover
      .key("buffer",
           "A direction pressed this long before a step ends becomes the next step, even if "
           "released.")
      .number(buffer_, between(0, 1e6, "s"));
  mover.key("dead_zone", "A move input no longer than this is ignored.")
      .number(dead_zone_, between(0, 1));
  Setting tile = mover.key(
      "isometric", "A tile's width and height on an isometric screen, for the channel iso.");
  if (tile.given()) tile.vector(isometric_tile_.emplace(), between(1e-6, 1e6), 2);
}

void GridMover::allocate(Builder& builder, Actor& actor) {
  Layout& layout = builder.layout();
  actor.components.add(*this);
  grid_ = builder.model().world->grid();
  if (grid_ == nullptr)
    fail(place_, "the grid mover needs a grid: give the world a grid or a level");
  body_ = actor.body;
  walk_ = layout.block<Walk>();
  const ChannelUse setting{.traced = false, .writable = true, .setting = true};
  speed_slot_ = layout.number(actor.name + ".mover.speed", speed_, setting);
  sprint_slot_ = layout.number(actor.name + ".mover.sprint", sprint_, setting);
  turn_time_slot_ = layout.number(actor.name + ".mover.turn_time", turn_time_, setting);
  cell_ = layout.vector(actor.name + ".cell", {}, {.hashed = true}, 2);
  stepping_ = layout.number(actor.name + ".stepping");
  blocked_ = layout.number(actor.name + ".step_blocked");
  if (isometric_tile_) isometric_ = layout.vector(actor.name + ".iso", {}, {}, 2);
}

void GridMover::move(State& state, double dt) const {
  settle(state);
  notice_press(state);
  Walk& walk = state[walk_];
  const Vec3 before = walk.placed;
  state[stepping_] = state[blocked_] = 0;
  double left = dt;
  while (walk.stepping() ? continue_step(state, left) : begin_step(state, left)) {
  }
  walk.tally.busy_seconds += dt - left;
  show(state);
  state.set(body_.vel, dt > 0 ? (walk.placed - before) / dt : Vec3{});
}

bool GridMover::continue_step(State& state, double& left) const {
  Walk& walk = state[walk_];
  const double speed = state[speed_slot_] * (state.flag(links_.sprint) ? state[sprint_slot_] : 1);
  const double effort = step_length(direction_towards(walk.to - walk.from)) * grid_->cost(walk.to);
  const double rate = clamp(speed, 0, 1e9) / effort;
  const bool arrives = walk.progress + rate * (left + kInstant) >= 1;
  const double used = arrives ? std::min(left, (1 - walk.progress) / rate) : left;
  const double progress = arrives ? 1 : walk.progress + rate * used;
  walk.tally.length +=
      (progress - walk.progress) * distance(grid_->centre(walk.from), grid_->centre(walk.to));
  walk.progress = progress;
  left -= used;
  walk.buffer_left -= used;
  if (walk.buffer_left < -kInstant) walk.buffered = kNoDirection;
  state[stepping_] = 1;
  if (!arrives) return false;
  walk.from = walk.to;
  walk.progress = 0;
  links_.occupancy->hold(state, links_.id, walk.from, walk.to);
  return true;
}

bool GridMover::begin_step(State& state, double& left) const {
  Walk& walk = state[walk_];
  // The guide is asked even with no time left, so that it sees an arrival in the same frame.
  const int guided = links_.guide->steer(state, walk.from);
  if (left <= kInstant) return false;
  const int direction = guided != kNoDirection ? guided : input_step(state);
  if (direction < kNoDirection && !faces(state, direction)) {
    state[body_.facing] = facing_along(direction);
    walk.turn_left = std::max(state[turn_time_slot_], 0.0);
    ++walk.tally.turns;
  }
  const double turning = std::min(walk.turn_left, left);
  walk.turn_left -= turning;
  left -= turning;
  if (direction == kNoDirection || left <= kInstant) return false;

  walk.buffered = kNoDirection;
  if (direction == GridGuide::kWait || !is_clear(state, walk.from, direction)) {
    walk.tally.blocked_seconds += std::exchange(left, 0);
    state[blocked_] = 1;
    return false;
  }
  walk.to = stepped(walk.from, direction);
  links_.occupancy->hold(state, links_.id, walk.from, walk.to);
  return true;
}

int GridMover::input_direction(const State& state) const {
  const double x = state[links_.move];
  const double y = state[links_.move + 1];
  if (x * x + y * y <= dead_zone_ * dead_zone_) return kNoDirection;
  // An axis is left out below tan(22.5 degrees) of the other or, with no diagonals, below all of
  // it.
  const double share = rules_.diagonals ? std::numbers::sqrt2 - 1 : 1;
  return stick_direction(std::abs(x) < share * std::abs(y) ? 0 : x,
                         std::abs(y) < share * std::abs(x) ? 0 : y);
}

int GridMover::input_step(const State& state) const {
  const Walk& walk = state[walk_];
  const int direction = walk.buffered != kNoDirection ? walk.buffered : walk.held;
  if (rules_.diagonals || !is_diagonal(direction)) return direction;
  // Two keys at once: take the one that is clear, else keep the facing, else go across.
  const int across = direction_towards({kSteps[direction].x, 0});
  const int along = direction_towards({0, kSteps[direction].y});
  const bool across_clear = is_clear(state, walk.from, across);
  if (across_clear != is_clear(state, walk.from, along)) return across_clear ? across : along;
  return faces(state, along) ? along : across;
}

void GridMover::notice_press(State& state) const {
  Walk& walk = state[walk_];
  const int before = std::exchange(walk.held, input_direction(state));
  if (walk.held == before || walk.held == kNoDirection) return;
  links_.guide->overrule(state);
  // Going back to the present direction after a tap of another must not replace that tap.
  const bool resumes = before != kNoDirection && faces(state, walk.held);
  if (buffer_ > 0 && walk.stepping() && !resumes) {
    walk.buffered = walk.held;
    walk.buffer_left = buffer_;
  }
}

bool GridMover::faces(const State& state, int direction) const {
  return std::abs(wrap_degrees(state[body_.facing] - facing_along(direction))) < 1e-6;
}

double GridMover::seconds_for(const State& state, int steps) const {
  return state[speed_slot_] > 0 ? state[turn_time_slot_] + steps / state[speed_slot_] : kInfinity;
}

std::optional<int> GridMover::holder(const State& state, Cell cell) const {
  return links_.occupancy->holder(state, cell, links_.id);
}

std::optional<int> GridMover::blocker(const State& state, Cell from, int direction) const {
  const Cell to = stepped(from, direction);
  const std::optional<int> ahead = holder(state, to);
  if (ahead || !is_diagonal(direction)) return ahead;
  const std::optional<int> beside = holder(state, {to.x, from.y});
  return beside == holder(state, {from.x, to.y}) ? beside : std::nullopt;
}

bool GridMover::is_clear(const State& state, Cell from, int direction) const {
  return can_step(*grid_, rules_, from, direction) && !blocker(state, from, direction);
}

Cell GridMover::nearest_free_cell(const State& state, Cell wanted) const {
  const Cell centre{std::clamp(wanted.x, 0, grid_->width() - 1),
                    std::clamp(wanted.y, 0, grid_->height() - 1)};
  // Diamonds of growing size, cut to the grid's rows.
  for (int steps = 0; steps < grid_->width() + grid_->height(); ++steps) {
    const int last_row = std::min(centre.y + steps, grid_->height() - 1);
    const int gap = std::max(steps - grid_->width(), 0);
    for (int y = std::max(centre.y - steps, 0); y <= last_row; ++y) {
      if (std::abs(y - centre.y) < gap) y = centre.y + gap;
      const int across = steps - std::abs(y - centre.y);
      for (const Cell cell : {Cell{centre.x - across, y}, Cell{centre.x + across, y}}) {
        if (grid_->is_open(cell) && !holder(state, cell)) return cell;
      }
    }
  }
  return state[walk_].from;
}

void GridMover::stand(State& state, Cell cell) const {
  Walk& walk = state[walk_];
  walk = {.from = cell, .to = cell, .held = walk.held, .placed = {}, .tally = walk.tally};
  links_.occupancy->hold(state, links_.id, cell, cell);
  show(state);
}

void GridMover::halt(State& state) const {
  links_.guide->stop(state);
  stand(state, state[walk_].nearer());
  state[stepping_] = state[blocked_] = 0;
}

void GridMover::claim_cells(State& state) const {
  links_.occupancy->hold(state, links_.id, state[walk_].from, state[walk_].to);
}

void GridMover::settle(State& state) const {
  const Walk& walk = state[walk_];
  const Vec3 pos = state.get(body_.pos);
  const int depth = grid_->placement.dims - 1;
  if (pos.x != walk.placed.x || pos[depth] != walk.placed[depth]) {
    stand(state, nearest_free_cell(state, grid_->cell_at(pos)));
  } else {
    claim_cells(state);
  }
}

void GridMover::show(State& state) const {
  Walk& walk = state[walk_];
  const double column = lerp(walk.from.x, walk.to.x, walk.progress) + 0.5;
  const double row = lerp(walk.from.y, walk.to.y, walk.progress) + 0.5;
  walk.placed = grid_->position(column, row);
  // In 3D the height is the scripts' to change.
  if (grid_->placement.dims == 3) walk.placed.y = state.get(body_.pos).y;
  state.set(body_.pos, walk.placed);
  const Cell cell = walk.nearer();
  state.set(cell_, {static_cast<double>(cell.x), static_cast<double>(cell.y)});
  if (isometric_tile_) {
    state.set(isometric_,
              {(column - row) * isometric_tile_->x / 2, (column + row) * isometric_tile_->y / 2});
  }
}

}  // namespace feelbench
