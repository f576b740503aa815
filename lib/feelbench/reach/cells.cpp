#include "feelbench/reach/cells.hpp"

#include <algorithm>
#include <bit>

#include "feelbench/machine/parts.hpp"
#include "feelbench/world/grid.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench::reach {
namespace {

/// Seconds of running within which a moving solid's timing is told apart.
constexpr double kApproachSeconds = 1.25;
/// Merits that differ by less than this share of a cell count as equal.
constexpr double kMeritStep = 1.0 / 8;
/// Turns a speed into a distance, so that it can be a merit.
constexpr double kRunUpSeconds = 0.125;
/// A block's width, in cells.
constexpr double kBlock = 3;
/// In the air, a selective pass wants each passing value once in so many cells.
constexpr double kAirZone = 4;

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

Resolution::Resolution(const Subject& subject, const Survey& survey, int frames, bool selects)
    : selective(selects), hold(frames) {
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
  unsigned next = 0;
  // What the first step works out is no gain.
  State first = subject.setup.start;
  play_step(subject.model(), first);
  for (const Feature& feature : features_) {
    const unsigned width = feature.scale == Feature::Scale::flag ? 2 : Feature::kGrades;
    // Of a great many features, the last share their bits with the first.
    if (next + width > kBits) next = 0;
    first_bits_.push_back(next);
    if (feature.is_key) keys_.emplace_back(&feature, lasting_value(feature, feature.read(first)));
    next += width;
    words_ = std::max<std::size_t>(words_, (next + 63) / 64);
  }
  const World& world = *subject.model().world;
  for (ShapeId id = 0; id < world.solids().size(); ++id)
    add_timed(world.solids()[id].bounds, world.definition().solids[id].route);
  for (ShapeId id = 0; id < world.triggers().size(); ++id)
    add_timed(world.triggers()[id].bounds, world.definition().triggers[id].route);
}

void Cells::add_timed(const Box& bounds, const feelbench::Route& route) {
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

Merits Cells::merits(const State& state, Vec3 heading) const {
  const BodySlots& body = subject_.actor->body;
  const Vec3 pos = state.get(body.pos) - resolution_.origin;
  const Vec3 vel = bounded_velocity(state);
  const Vec3 step = resolution_.cell * kMeritStep;
  const auto in_steps = [&](double height, double way) {
    return Merits{static_cast<float>(height / step.y), static_cast<float>(way / step.x)};
  };
  if (survey_.floats || state.flag(body.grounded))
    return in_steps(0, dot(vel, heading) * kRunUpSeconds);
  const double gravity = survey_.gravity;
  const double rise = std::max(vel.y, 0.0);
  // Where it would come down to a cell below its own.
  const double drop = pos.y - (std::floor(pos.y / resolution_.cell.y) - 1) * resolution_.cell.y;
  const double seconds = (vel.y + std::sqrt(vel.y * vel.y + 2 * gravity * drop)) / gravity;
  const bool may_climb = vel.y > 0 || state.flag(body.on_wall);
  return in_steps(may_climb ? pos.y + rise * rise / (2 * gravity) : vel.y * kRunUpSeconds / 4,
                  subject_.model().dims == 3 && survey_.nimble ? seconds * survey_.speed
                                                               : dot(pos + vel * seconds, heading));
}

Signature Cells::signature(const State& state, std::uint64_t triggers) const {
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
  const Vec3 vel = bounded_velocity(state);
  const bool stands = survey_.floats || state.flag(body.grounded);
  if (!resolution_.selective) {
    Mix zone = mix;
    zone.add_floor(pos, resolution_.cell * 2);
    mix.add_floor(pos, resolution_.cell);
    mix.add_floor(vel, resolution_.velocity, 0.5);
    signature.cell = mix.value();
    signature.zone = stands ? signature.cell : zone.value();
    return signature;
  }

  mix.add(triggers);
  mix.add(state[body.on_wall]);
  Mix zone = mix;
  zone.add_floor(pos, resolution_.cell * (stands || triggers != 0 ? 1 : kAirZone));
  signature.zone = zone.value();
  const auto way = [&](double speed) {
    return std::abs(speed) * 4 < survey_.speed ? 0 : sign(speed);
  };
  // Where there are eight headings, they are not worth their cost to one that turns at once.
  const bool has_eight = survey_.floats || subject_.model().dims == 3;
  const Vec3 heading = subject_.on_grid() || (has_eight && survey_.nimble)
                           ? Vec3{}
                           : Vec3{way(vel.x), survey_.floats ? way(vel.y) : 0, way(vel.z)};
  mix.add_floor(heading, {1, 1, 1});
  mix.add(!stands && vel.y > 0 ? 1.0 : 0.0);
  if (!stands && triggers == 0) {
    Mix block = mix;
    block.add(kBlock);
    block.add_floor(pos, resolution_.cell * kBlock);
    signature.block = block.value();
  }
  // With little control in the air, a jump may need just the right speed, not the highest.
  if (stands && !subject_.on_grid() && !has_eight)
    mix.add_floor(std::abs(vel.x) / resolution_.velocity.x * 0.99);
  mix.add_floor(pos, resolution_.cell);
  signature.cell = mix.value();
  signature.merits = merits(state, normalize(heading));
  return signature;
}

Signature Cells::at_brink(const Signature& plain, const State& state) const {
  Signature signature{.cell = ~plain.cell, .zone = ~plain.cell, .merits = plain.merits};
  if (!resolution_.selective) return signature;
  const BodySlots& body = subject_.actor->body;
  const Vec3 vel = state.get(body.vel);
  const double stride = survey_.speed / subject_.model().clock.hz();
  const double out = dot(state.get(body.pos), normalize({sign(vel.x), 0, sign(vel.z)}));
  signature.merits[0] = static_cast<float>(out / (stride * kMeritStep));
  return signature;
}

std::uint64_t Cells::keys(const State& state) const {
  std::uint64_t all = 0;
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const auto& [feature, first] = keys_[i];
    const double value = lasting_value(*feature, feature->read(state));
    if (value == first) continue;
    Mix mix;
    mix.add(std::uint64_t{feature->slot});
    mix.add(value);
    all += mix.value();
  }
  return all;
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

}  // namespace feelbench::reach
