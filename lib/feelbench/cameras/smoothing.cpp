#include "feelbench/cameras/smoothing.hpp"

namespace feelbench {
namespace {

constexpr double kLogOfOneHundredth = -4.605170185988091;
constexpr double kLogOfTwo = 0.6931471805599453;

/// Cinemachine's damper, in which `damping` is the time that removes 99% of a gap.
double damped(double from, double goal, double damping, double dt) {
  constexpr double kNegligible = 0.0001;
  if (damping < kNegligible || std::abs(goal - from) < kNegligible) return goal;
  if (dt < kNegligible) return from;
  return lerp(from, goal, 1 - maths::exp(kLogOfOneHundredth * dt / damping));
}

double sprung(double from, double goal, double& velocity, double half_life, double dt) {
  const double rate = 2 * kLogOfTwo / (half_life + 0.00001);
  const double gap = from - goal;
  const double push = velocity + rate * gap;
  const double decay = rational_decay(rate * dt);
  velocity = decay * (velocity - rate * push * dt);
  return goal + decay * (gap + push * dt);
}

}  // namespace

void CameraSmoothing::declare(Fields& smoothing) {
  const auto choose = [&](Model chosen, std::string_view name, std::string_view key, double usual,
                          std::string_view unit, std::string_view meaning) {
    model = chosen;
    model_name = name;
    tuning_key = key;
    tuning = {usual, usual, usual};
    smoothing.key(key, meaning).per_axis(tuning, at_least(0, unit));
    smoothing
        .key("along_view",
             "In 3D, its axes pitch with the view, as those of Cinemachine's composer do.")
        .flag(along_view);
  };
  const auto declare_smooth_damp = [&](Fields& fields) {
    choose(Model::smooth_damp, "smooth_damp", "smooth_time", 0.3, "s",
           "Roughly how far behind a steady target the camera runs.");
    fields.key("max_speed", "The speed limit; none unless given.")
        .per_axis(max_speed, at_least(0, "length/s"));
    Setting vector =
        fields.key("as_vector", "Smooths all axes at once, as Vector3.SmoothDamp does.");
    vector.flag(as_vector);
    for (int axis = 1; axis < fields.dims(); ++axis) {
      vector.check(!as_vector || (tuning[axis] == tuning.x && max_speed[axis] == max_speed.x),
                   "needs one smooth_time and one max_speed for all axes");
    }
  };
  smoothing.model({
      {"none", "The camera is always at its goal.", [](Fields&) {}},
      {"lerp", "Unity's Lerp(camera, goal, rate * dt), which never passes the goal.",
       [&](Fields&) {
         choose(Model::lerp, "lerp", "rate", 5, "1/s", "A frame closes rate * dt of the gap.");
       }},
      {"smooth_damp", "Unity's SmoothDamp.", declare_smooth_damp},
      {"cinemachine", "Cinemachine's damper, which eases alike at any frame rate.",
       [&](Fields&) {
         choose(Model::cinemachine, "cinemachine", "damping", 1, "s",
                "The time that closes 99% of a gap.");
       }},
      {"spring", "A critically damped spring.",
       [&](Fields&) {
         choose(Model::spring, "spring", "half_life", 0.2, "s",
                "The nominal half-life: from rest, 60% of a gap remains after it.");
       }},
      {"godot", "Camera2D's position smoothing, which overshoots once speed * dt passes 1.",
       [&](Fields&) {
         choose(Model::godot, "godot", "speed", 5, "1/s", "A frame closes speed * dt of the gap.");
       }},
  });
}

double CameraSmoothing::advance_axis(int axis, double from, double goal, double& velocity,
                                     double dt) const {
  const double tuned = tuning[axis];
  switch (model) {
    case Model::none:
      break;
    case Model::lerp:
      return tuned * dt < 1 ? lerp(from, goal, tuned * dt) : goal;
    case Model::smooth_damp:
      return smooth_damp(from, goal, velocity, tuned, max_speed[axis], dt);
    case Model::cinemachine:
      return damped(from, goal, tuned, dt);
    case Model::spring:
      return sprung(from, goal, velocity, tuned, dt);
    case Model::godot:
      return lerp(from, goal, tuned * dt);
  }
  return goal;
}

Vec3 CameraSmoothing::advance(Vec3 from, Vec3 goal, Vec3& velocity, double dt) const {
  if (as_vector) return smooth_damp(from, goal, velocity, tuning.x, max_speed.x, dt);
  return {advance_axis(0, from.x, goal.x, velocity.x, dt),
          advance_axis(1, from.y, goal.y, velocity.y, dt),
          advance_axis(2, from.z, goal.z, velocity.z, dt)};
}

}  // namespace feelbench
