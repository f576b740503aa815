#include "feelbench/reach/cells.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "feelbench/machine/parts.hpp"
#include "feelbench/world/grid.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench::reach {
namespace {

/// Seconds of running within which a moving solid's timing is told apart.
constexpr double kApproachSeconds = 1.25;

/// A quick hash of numbers; `Hasher` takes a step for each byte.
class Mix {
 public:
  void add(std::uint64_t bits) {
    value_ = (value_ ^ bits) * 0x9E3779B97F4A7C15ULL;
    value_ ^= value_ >> 29U;
  }
  void add(double number) { add(std::rotr(std::bit_cast<std::uint64_t>(number + 0.0), 32)); }
  void add_floor(double number) {
    const double bounded = clamp(number, -1e15, 1e15);
    const auto whole = static_cast<std::int64_t>(bounded);
    add(static_cast<std::uint64_t>(whole - (static_cast<double>(whole) > bounded ? 1 : 0)));
  }
  void add_floor(Vec3 value, Vec3 step, double offset = 0) {
    for (int axis = 0; axis < 3; ++axis) add_floor(value[axis] / step[axis] + offset);
  }
  [[nodiscard]] std::uint64_t value() const { return std::max<std::uint64_t>(value_, 1); }

 private:
  std::uint64_t value_ = 0xCBF29CE484222325ULL;
};

/// Exact for a small count. A large one grows by halves, and a fraction is only graded.
double lasting_value(const Feature& feature, double value) {
  constexpr double kLargestExact = 256;
  if (std::abs(value) > kLargestExact) return sign(value) * (kLargestExact + std::ilogb(value));
  if (value == static_cast<int>(value)) return value;
  return 0.5 + (feature.scale == Feature::Scale::thresholds ? feature.grade(value) : 0);
}

}  // namespace

Resolution::Resolution(const Subject& subject, const Survey& survey, int frames) : hold(frames) {
  const Clock& clock = subject.model().clock;
  seconds = hold / clock.hz();
  const double along = survey.speed * seconds;
  cell = {along, std::max(along, survey.climb * seconds / 2), along};
  // Eight sixtieths of a second tell only rest from running.
  const double share = std::min(seconds * 7.5, 1.0);
  velocity = Vec3{survey.speed, std::max(survey.speed, survey.climb / 2), survey.speed} * share;
  if (survey.nimble) {
    // Only a speed beyond the usual can be one that lasts.
    velocity.x = velocity.z = 3 * survey.speed;
    if (survey.floats && subject.model().dims == 2) velocity.y = velocity.x;
  }
  if (subject.on_grid()) {
    const GridPlacement& grid = subject.model().world->grid()->placement;
    cell = {grid.cell_width, grid.cell_height, grid.cell_height};
    velocity = {kInfinity, kInfinity, kInfinity};
    origin = grid.origin;
  }
  seconds *= 2;
}

Cells::Cells(const Subject& subject, const Survey& survey, const Resolution& resolution)
    : subject_(subject),
      survey_(survey),
      resolution_(resolution),
      features_(find_features(subject, survey)) {
  constexpr unsigned kBits = 64 * Signature::kWords;
  unsigned next = 1;
  for (const Feature& feature : features_) {
    const unsigned width = feature.scale == Feature::Scale::flag ? 2 : Feature::kGrades;
    // Of a great many features, the last share their bits with the first.
    if (next + width > kBits) next = 1;
    first_bits_.push_back(next);
    next += width;
    words_ = std::max<std::size_t>(words_, (next + 63) / 64);
  }
  const World& world = *subject.model().world;
  for (ShapeId id = 0; id < world.solids().size(); ++id)
    add_timed(world.solids()[id].bounds, world.definition().solids[id].route);
  for (ShapeId id = 0; id < world.triggers().size(); ++id)
    add_timed(world.triggers()[id].bounds, world.definition().triggers[id].route);
}

void Cells::add_timed(const Box& bounds, const Route& route) {
  if (!route.moves()) return;
  const Track track(route);
  const Box swept = Box{bounds.min + track.range().min, bounds.max + track.range().max}.joined(
      bounds.moved(track.drift() * subject_.seconds));
  Timed timed{swept.grown(survey_.speed * kApproachSeconds), track.period()};
  if (timed.period == 0 && track.drift() == Vec3{}) timed.stops = track.legs().back().begins;
  timed_.push_back(timed);
}

std::uint64_t Cells::moment(const State& state, double step) const {
  const double time = state[kTimeSlot];
  Mix mix;
  const std::vector<double>& turns = subject_.turning_points;
  const auto [before, after] = std::equal_range(turns.begin(), turns.end(), time);
  mix.add_floor(static_cast<double>((before - turns.begin()) + (after - turns.begin())));
  if (subject_.follows_clock) mix.add_floor(time / (2 * step));
  const Vec3 pos = state.get(subject_.actor->body.pos);
  for (const Timed& timed : timed_) {
    if (!timed.area.contains({pos, pos})) continue;
    mix.add_floor((timed.period > 0 ? std::fmod(time, timed.period) : std::min(time, timed.stops)) /
                  step);
  }
  return mix.value();
}

Vec3 Cells::bounded_velocity(const State& state) const {
  // A speed that grows for ever, as gravity's can on the ground, must not make cells for ever.
  const Vec3 vel = state.get(subject_.actor->body.vel);
  const double along = 4 * survey_.speed;
  return {clamp(vel.x, -along, along), clamp(vel.y, -1.5 * survey_.climb, 4 * survey_.climb),
          clamp(vel.z, -along, along)};
}

Signature Cells::signature(const State& state) const {
  const BodySlots& body = subject_.actor->body;
  Signature signature;
  Mix mix;
  mix.add(state[body.grounded]);
  mix.add(moment(state, resolution_.seconds));
  for (const Actor* other : std::span(subject_.uses->actors).subspan(1))
    mix.add_floor(state.get(other->body.pos) - resolution_.origin, resolution_.cell);
  for (std::size_t i = 0; i < features_.size(); ++i) {
    const Feature& feature = features_[i];
    const double value = feature.read(state);
    if (feature.lasting) mix.add(lasting_value(feature, value));
    const unsigned bit = first_bits_[i] + feature.grade(value);
    signature.marks[bit / 64] |= std::uint64_t{1} << (bit % 64);
  }
  const Vec3 pos = state.get(body.pos) - resolution_.origin;
  Mix zone = mix;
  zone.add_floor(pos, resolution_.cell * 2);
  mix.add_floor(pos, resolution_.cell);
  mix.add_floor(bounded_velocity(state), resolution_.velocity, 0.5);
  signature.cell = mix.value();
  signature.zone = survey_.floats || state.flag(body.grounded) ? signature.cell : zone.value();
  return signature;
}

std::uint64_t Cells::pulse(const State& state) const {
  constexpr double kFiner = 1e-3;
  Mix mix;
  mix.add_floor(bounded_velocity(state), resolution_.velocity * kFiner, 0.5);
  mix.add(moment(state, resolution_.seconds * kFiner));
  for (const Feature& feature : features_) mix.add_floor(feature.read(state) * 1e6);
  for (const Actor* actor : subject_.uses->actors) {
    mix.add_floor(state.get(actor->body.pos), resolution_.cell * kFiner, 0.5);
    const Machine::Parts& machine = actor->machine.parts();
    for (const Ticks left : state.all(machine.countdowns)) mix.add(static_cast<double>(left));
    for (const EventId event : machine.delayed_events) mix.add(machine.time_until(state, event));
  }
  const std::vector<double>& turns = subject_.turning_points;
  if (!turns.empty()) mix.add(std::min(state[kTimeSlot], turns.back()));
  return mix.value();
}

std::size_t Seen::find(std::uint64_t cell) const {
  std::size_t index = cell & (capacity_ - 1);
  while (table_[index * stride_] != 0 && table_[index * stride_] != cell)
    index = (index + 1) & (capacity_ - 1);
  return index * stride_;
}

bool Seen::is_new(const Signature& signature) const {
  if (table_[find(signature.cell)] == 0) return true;
  const std::uint64_t* zone = &table_[find(signature.zone)];
  for (std::size_t word = 1; word < stride_; ++word) {
    if ((signature.marks[word - 1] & ~zone[word]) != 0) return true;
  }
  return false;
}

std::uint64_t* Seen::obtain(std::uint64_t cell) {
  if (2 * count_ >= capacity_) {
    capacity_ *= 2;
    const auto old = std::exchange(table_, std::vector<std::uint64_t>(capacity_ * stride_));
    for (std::size_t at = 0; at < old.size(); at += stride_) {
      if (old[at] != 0) std::copy_n(&old[at], stride_, &table_[find(old[at])]);
    }
  }
  std::uint64_t* entry = &table_[find(cell)];
  count_ += std::exchange(entry[0], cell) == 0 ? 1 : 0;
  return entry;
}

void Seen::add(const Signature& signature) {
  obtain(signature.cell);
  std::uint64_t* zone = obtain(signature.zone);
  for (std::size_t word = 1; word < stride_; ++word) zone[word] |= signature.marks[word - 1];
}

std::size_t Seen::bytes(std::size_t more) const {
  const std::size_t needed = std::bit_ceil(2 * (count_ + 2 * more));
  return (needed > capacity_ ? needed + needed / 2 : capacity_) * stride_ * sizeof(std::uint64_t);
}

}  // namespace feelbench::reach
