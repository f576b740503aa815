#include "feelbench/reach/survey.hpp"

#include <algorithm>

#include "feelbench/base/random.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/motion/collider.hpp"
#include "feelbench/world/grid.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench::reach {
namespace {

constexpr int kPlays = 32;
constexpr double kPlaySeconds = 4;
constexpr double kRestSeconds = 1.5;
constexpr double kSampleSeconds = 0.1;

/// Follows one slot through the plays.
struct SlotWatch {
  void see(double value, bool grounded) {
    habit.largest = std::max(habit.largest, std::abs(value));
    habit.whole = habit.whole && value == std::floor(value);
    if (value != last) {
      reversals += trend * (value - last) < 0 ? 1 : 0;
      habit.reverts = reversals > 0;
      trend = sign(value - last);
      habit.restless = habit.restless || ++changes > 20 || reversals > kPlays / 4;
    }
    last = value;
    if (!grounded) return;
    // Boyer and Moore's vote: the lead is large only if one value has a large majority.
    if (lead == 0) favourite = value;
    lead += value == favourite ? 1 : -1;
    habit.settles = lead > 0.7 * ++votes;
  }

  void restart(double value) {
    last = value;
    trend = changes = 0;
  }

  Habit habit;
  double last = 0;
  double trend = 0;
  double changes = 0;  ///< In this play.
  int reversals = 0;
  double favourite = 0;
  int lead = 0;
  int votes = 0;
};

class RandomPlayer {
 public:
  explicit RandomPlayer(const Subject& subject)
      : watches(subject.setup.start.slots.size()), subject_(subject), body_(subject.actor->body) {}

  void play() {
    begin();
    const double start_height = state_.get(body_.pos).y;
    while (state_[kTimeSlot] < kPlaySeconds) {
      hold_anything();
      feel_momentum();
      for (std::uint64_t left = 1 + random_.below(6); left > 0; --left) {
        velocities.push_back(sample());
        rise = std::max(rise, state_.get(body_.pos).y - start_height);
      }
    }
    subject_.hold(0, state_);
    const double end = state_[kTimeSlot] + kRestSeconds;
    while (state_[kTimeSlot] < end) sample();
    const bool hangs = std::abs(sample().y) < 1e-3 && !state_.flag(body_.grounded);
    // On a ladder, it is the trigger that holds it.
    hovered += hangs && !subject_.landmarks.is_on_ladder(state_) ? 1 : 0;
  }

  /// Starts beside a solid or in a trigger, to see habits that need a wall or a ladder.
  void play_elsewhere() try {
    const World& world = *subject_.model().world;
    const bool in_trigger = world.triggers().size() > 0 && random_.below(4) == 0;
    const ShapeSet& shapes = in_trigger ? world.triggers() : world.solids();
    if (shapes.size() == 0) return;
    const Box& box = shapes[static_cast<ShapeId>(random_.below(shapes.size()))].bounds;
    const double aside = box.size().x / 2 + subject_.collider->starting_bounds().size().x;
    Vec3 feet = box.centre();
    if (!in_trigger) feet.x += random_.below(2) == 0 ? aside : -aside;
    begin();
    state_.set(body_.pos, feet);
    while (state_[kTimeSlot] < kPlaySeconds / 2) {
      hold_anything();
      sample();
    }
  } catch (const Error&) {
    // No route need lead there.
    return;
  }

  std::vector<SlotWatch> watches;
  std::vector<Vec3> velocities;
  std::vector<double> pulls;  ///< Downward accelerations in the air.
  double rise = 0;
  int hovered = 0;
  bool has_momentum = false;

 private:
  void begin() {
    state_ = subject_.setup.start;
    for (Slot slot = 0; slot < watches.size(); ++slot) watches[slot].restart(state_[slot]);
  }

  void hold_anything() {
    subject_.hold(static_cast<std::uint32_t>(random_.below(subject_.actions.size())), state_);
  }

  /// Whether it would go on differently if it stood still now.
  void feel_momentum() {
    if (has_momentum) return;
    State moving = state_;
    State halted = state_;
    halted.set(body_.vel, {0, state_.get(body_.vel).y, 0});
    while (moving[kTimeSlot] < state_[kTimeSlot] + kSampleSeconds) {
      step(subject_.model(), moving);
      step(subject_.model(), halted);
    }
    has_momentum = moving.get(body_.pos) != halted.get(body_.pos);
  }

  /// Plays on for a moment, and gives the mean velocity.
  Vec3 sample() {
    const Vec3 from = state_.get(body_.pos);
    const double began = state_[kTimeSlot];
    const double climb = state_.get(body_.vel).y;
    do {
      step(subject_.model(), state_);
      const bool grounded = state_.flag(body_.grounded);
      for (Slot slot = 0; slot < watches.size(); ++slot) watches[slot].see(state_[slot], grounded);
    } while (state_[kTimeSlot] < began + kSampleSeconds - 1e-9);
    const double seconds = state_[kTimeSlot] - began;
    if (!state_.flag(body_.grounded)) pulls.push_back((climb - state_.get(body_.vel).y) / seconds);
    return (state_.get(body_.pos) - from) / seconds;
  }

  const Subject& subject_;
  const BodySlots& body_;
  Random random_{1};
  State state_;
};

/// Of the sizes that are not zero. A share below 1 leaves out dashes and teleports.
double upper_size(std::vector<double> sizes, double share) {
  std::erase_if(sizes, [](double size) { return size < 1e-3; });
  if (sizes.empty()) return 0;
  std::sort(sizes.begin(), sizes.end());
  return sizes[static_cast<std::size_t>(share * static_cast<double>(sizes.size() - 1))];
}

/// Around all that the level has, and every place that a script or the goal speaks of.
Box places_of_interest(const Subject& subject) {
  const State& start = subject.setup.start;
  const World& world = *subject.model().world;
  const VecSlot pos = subject.actor->body.pos;
  Box box{start.get(pos), start.get(pos)};
  const auto add = [&](Vec3 point) { box = box.joined({point, point}); };
  if (world.bounds()) box = box.joined(*world.bounds());
  if (const Grid* grid = world.grid()) {
    add(grid->position(0, 0));
    add(grid->position(grid->width(), grid->height()));
  }
  for (ShapeId id = 0; id < world.solids().size(); ++id) {
    if (!world.solids().moves(id)) continue;
    const Track track(world.definition().solids[id].route);
    const Box& shape = world.solids()[id].bounds;
    box = box.joined({shape.min + track.range().min, shape.max + track.range().max});
    box = box.joined(shape.moved(track.drift() * subject.seconds));
  }
  for (const Channel& channel : subject.model().layout.channels()) {
    if (channel.size > 1 && channel.name.ends_with(".pos") && !channel.name.ends_with("other.pos"))
      add(start.get({channel.slot}));
  }
  for (int axis = 0; axis < 3; ++axis) {
    for (const double threshold : (*subject.uses)[pos.x + static_cast<Slot>(axis)].thresholds) {
      box.min[axis] = std::min(box.min[axis], threshold);
      box.max[axis] = std::max(box.max[axis], threshold);
    }
  }
  return box;
}

}  // namespace

Survey::Survey(const Subject& subject) {
  const Model& model = subject.model();
  RandomPlayer player(subject);
  for (int i = 0; i < kPlays; ++i) player.play();
  floats = subject.on_grid() || player.hovered > kPlays / 4;
  for (int i = 0; i < kPlays && !floats; ++i) player.play_elsewhere();
  for (const SlotWatch& watch : player.watches) habits.push_back(watch.habit);

  nimble = !player.has_momentum;

  std::vector<double> along;
  std::vector<double> upward;
  for (const Vec3 velocity : player.velocities) {
    along.push_back(length({velocity.x, floats ? velocity.y : 0, velocity.z}));
    upward.push_back(velocity.y);
  }
  speed = upper_size(std::move(along), 0.8);
  if (speed == 0) speed = 5 * one_metre(model.length_unit);
  climb = floats ? speed : std::max(speed, upper_size(std::move(upward), 0.95));
  gravity = upper_size(std::move(player.pulls), 0.5);
  if (gravity == 0) gravity = climb;

  const double room = speed * (model.world->bounds() ? 0.4 : 3);
  const Vec3 body = subject.collider->starting_bounds().size();
  bounds = places_of_interest(subject).grown(room + body.x);
  if (!floats) bounds.max.y += player.rise;
  if (model.dims == 2) bounds.min.z = bounds.max.z = 0;
}

}  // namespace feelbench::reach
