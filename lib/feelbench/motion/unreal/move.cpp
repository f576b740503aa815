#include "feelbench/motion/unreal/move.hpp"

#include <algorithm>
#include <cmath>

#include "feelbench/motion/unreal/velocity.hpp"

namespace feelbench::unreal {
namespace {

constexpr int kMostSweeps = 6;
/// A normal whose height is within this of 0 is a sheer wall's.
constexpr double kSheer = 1e-5;
/// A contact whose normal points down by more than this is a ceiling.
constexpr double kOverhead = 0.7;
/// In seconds. Less than this is what rounding leaves of a time.
constexpr double kNoTime = 1e-7;

/// `v` less what goes into a surface. A steep slope never lifts it more than it rises by itself.
Vec3 deflected(Vec3 v, Vec3 normal) {
  if (dot(v, normal) >= 0) return v;
  const Vec3 slid = flatten(v, normal);
  if (normal.y <= 0 || slid.y <= std::max(v.y, 0.0)) return slid;
  const Vec3 sideways = flatten(v, normalize(level_part(normal)));
  return v.y < 0 ? flatten(sideways, normal) : sideways;
}

/// Likewise between two surfaces, which leave it only the line where they meet.
Vec3 along_crease(Vec3 v, Vec3 crease) {
  const Vec3 slid = crease * dot(v, crease);
  const double rise = std::max(v.y, 0.0);
  return slid.y > rise && std::abs(crease.y) > kSheer ? slid * (rise / slid.y) : slid;
}

}  // namespace

Vec3 fly(const Settings& settings, Character& character, Vec3& vel, double dt) {
  const double held = std::min(character.jump_left, dt);
  character.jump_left = character.jump_left - held > kNoTime ? character.jump_left - held : 0;
  if (held > 0) vel.y = std::max(vel.y, settings.jump_z_velocity);
  const double pulled = settings.apply_gravity_while_jumping != 0 ? dt : dt - held;
  const double gravity = settings.gravity_z * settings.gravity_scale;
  const double rise = vel.y + gravity * pulled;

  const Vec3 before = vel;
  vel = falling_velocity(settings, level_part(vel), character.input, dt);
  vel.y = gravity <= 0 ? std::max(rise, -settings.terminal_velocity)
                       : std::min(rise, settings.terminal_velocity);
  Vec3 mean = (before + vel) * 0.5;
  if (pulled < dt) mean.y = before.y + (vel.y - before.y) * pulled / (2 * dt);
  return mean;
}

void Move::run() {
  double left = context_.dt;
  for (int part = 1; left > 0; ++part) {
    const bool last = part >= settings_.max_simulation_iterations;
    double dt = last ? left : next_part(left, settings_.max_simulation_time_step);
    left -= dt;
    if (character_.walking) dt = walk(dt);
    if (!character_.walking && dt > 0) dt = fall(dt);
    if (character_.walking && dt > kNoTime) walk(dt);
  }
  if (!character_.walking) context_.contacts.floor = {};
}

double Move::walk(double dt) {
  std::optional<Floor> floor = floors_.while_walking(feet_, highest_step());
  if (!floor) {
    character_.walking = false;
    return dt;
  }
  stand_on(*floor);
  vel_ = walking_velocity(settings_, level_part(vel_), character_.input, dt);
  if (vel_ == Vec3{}) return 0;

  const Vec3 start = feet_;
  if (move_along_floor(vel_ * dt, floor->contact.normal)) vel_ = level_part(feet_ - start) / dt;
  floor = floors_.while_walking(feet_, highest_step());
  character_.walking = floor.has_value();
  if (floor) stand_on(*floor);
  return 0;
}

bool Move::move_along_floor(Vec3 motion, Vec3 floor_normal) {
  const Vec3 wanted = motion;
  Vec3 last_barrier;
  bool walled = false;
  for (int sweeps = 0; sweeps < kMostSweeps && dot(motion, wanted) > 0; ++sweeps) {
    Vec3 along = motion - kUp * (dot(motion, floor_normal) / floor_normal.y);
    if (settings_.maintain_horizontal_ground_velocity == 0)
      along = normalize(along) * length(motion);
    const Stop stop = sweep(along);
    if (!stop.hit.found()) break;
    motion = motion * stop.left;
    if (const auto ramp = floors_.ramp(stop.hit, stop.touching, normalize(along))) {
      floor_normal = *ramp;
      continue;
    }
    if (step_up(motion)) break;
    note_obstacle(stop.hit);
    walled = true;
    const Vec3 wall = normalize(level_part(stop.hit.normal));
    // Under a ceiling, it is the floor's slope that leads into it.
    const Vec3 barrier = dot(motion, wall) < 0 ? wall : normalize(level_part(floor_normal));
    motion = flatten(motion, barrier);
    // In a corner, sliding along one wall leads back into the other.
    if (dot(motion, last_barrier) < -kSheer * length(motion)) break;
    if (length(motion) < kSheer * length(wanted)) break;
    last_barrier = barrier;
  }
  return walled;
}

bool Move::step_up(Vec3 motion) {
  const Vec3 start = feet_;
  const double highest = highest_step();
  sweep(kUp * std::max(highest + settings_.skin() - feet_.y, 0.0));
  const Stop ahead = sweep(motion);
  // A wall that goes on up is slid along from the floor.
  if (ahead.left < 1 - kSheer) {
    const std::optional<Floor> floor = floors_.after_step(feet_, feet_.y - start.y, highest);
    // So is one that it meets before it is over any step.
    if (floor && !(ahead.hit.found() && feet_.y - floor->distance < start.y)) {
      stand_on(*floor);
      return true;
    }
  }
  feet_ = start;
  return false;
}

double Move::highest_step() const {
  return feet_.y + character_.floor_rise + settings_.max_step_height;
}

void Move::stand_on(const Floor& floor) {
  const double lift = settings_.hover() - floor.distance;
  if (lift > kSheer * settings_.hover()) {
    sweep(kUp * lift);
  } else if (lift < -kSheer * settings_.hover()) {
    feet_.y += lift;
  }
  character_.floor_rise = floor.height - feet_.y;
  context_.contacts.floor = floor.contact;
  context_.contacts.note(floor.contact);
}

double Move::fall(double dt) {
  const Vec3 before = vel_;
  Vec3 mean = fly(settings_, character_, vel_, dt);
  Vec3 steering = level_part(vel_ - before);
  Hit last;
  for (int sweeps = 0; sweeps < kMostSweeps; ++sweeps) {
    const Stop stop = sweep(mean * dt);
    if (!stop.hit.found()) break;
    dt *= stop.left;
    if (land(stop.hit)) return dt;
    note_obstacle(stop.hit);
    const Vec3 normal = stop.hit.normal;
    if (normal.y > kSheer) {
      // Air control cannot hold it on a slope that is too steep to walk.
      const Vec3 outward = normalize(level_part(normal));
      const Vec3 pressing = outward * std::min(dot(steering, outward), 0.0);
      steering -= pressing;
      vel_ -= pressing;
      mean -= pressing * 0.5;
    }
    const bool sinking = mean.y < 0;
    mean = deflected(mean, normal);
    vel_ = deflected(vel_, normal);
    if (last.found() && dot(mean, last.normal) < -kSheer * length(mean)) {
      const Vec3 crease = normalize(cross(normal, last.normal));
      mean = along_crease(mean, crease);
      vel_ = along_crease(vel_, crease);
      const Vec3 support = normalize(normal + last.normal);
      if (sinking && support.y > kSheer && std::abs(crease.y) < kSheer) {
        // It could never fall out of a level gully between steep sides, so it may jump out.
        character_.walking = true;
        context_.contacts.floor = {kUp, stop.hit.shape};
        break;
      }
    }
    last = stop.hit;
  }
  return 0;
}

bool Move::land(const Hit& hit) {
  if (hit.normal.y <= kSheer) return false;
  const std::optional<Floor> floor = floors_.on_landing(feet_);
  // Only a ramp that it runs into ends a jump on the way up.
  if (!floor || (vel_.y > 0 && (floor->on_edge || dot(vel_, floor->contact.normal) >= 0)))
    return false;
  character_.walking = true;
  character_.jump_left = 0;
  vel_.y = 0;
  stand_on(*floor);
  return true;
}

void Move::note_obstacle(const Hit& hit) {
  Contacts& contacts = context_.contacts;
  const Contact contact{hit.normal, hit.shape};
  (hit.normal.y < -kOverhead ? contacts.ceiling : contacts.wall) = contact;
  contacts.note(contact);
}

Move::Stop Move::sweep(Vec3 motion) {
  const double span = length(motion);
  if (span == 0) return {};
  const Vec3 reach = motion * (1 + settings_.skin() / span);
  const Hit hit = context_.queries.cast(feet_, reach);
  if (!hit.found()) {
    feet_ += motion;
    return {};
  }
  const double made = clamp(hit.fraction + (hit.fraction - 1) * settings_.skin() / span, 0, 1);
  const Stop stop{hit, 1 - made, feet_ + reach * hit.fraction};
  feet_ += motion * made;
  return stop;
}

}  // namespace feelbench::unreal
