#pragma once

#include <string>
#include <string_view>

#include "feelbench/settings/model_choice.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench {

class Builder;

/// How the rest of the rig behaves in the engine that a smoothing model comes from.
struct SmoothingTraits {
  bool eases = true;
  /// Whether a frame closes `tuning * dt` of the gap even where that is over 1.
  bool overshoots = false;
  /// Whether the dead zone drags a point that the camera chases, and is not measured from the
  /// camera.
  bool chases_anchor = false;
  /// Whether bounds act on the picture alone by default, and on the camera only after the start.
  bool ignores_bounds = false;
  /// False where the engine eases across a teleport unless a script tells it not to.
  bool cuts_on_teleport = true;
};

/// How a camera closes the gap to its goal.
class CameraSmoothing {
 public:
  virtual ~CameraSmoothing() = default;

  virtual void declare(Fields& smoothing) = 0;
  [[nodiscard]] virtual SmoothingTraits traits() const { return {}; }
  /// These three are for a model that keeps values of its own in the state. It settles at the start
  /// and at each cut.
  virtual void allocate(Layout& /*layout*/, const std::string& /*camera*/) {}
  virtual void link(Builder& /*builder*/) {}
  virtual void settle(Vec3 /*at*/, Vec3 /*goal*/, State& /*state*/) const {}
  /// Where the camera is after one frame. `velocity` carries over between frames.
  [[nodiscard]] virtual Vec3 advance(Vec3 from, Vec3 goal, Vec3& velocity, double dt,
                                     State& state) const = 0;

  std::string_view tuning_key;  ///< What the model calls `tuning`.
  Vec3 tuning;                  ///< For each axis, the model's rate or time.
  bool along_view = false;

 protected:
  void declare_axes(Fields& smoothing);
  void declare_tuning(Fields& smoothing, std::string_view key, double usual, std::string_view unit,
                      std::string_view meaning);
};

/// The vector whose part along each axis is `part(axis)`.
template <class Part>
Vec3 by_axis(const Part& part) {
  return {part(0), part(1), part(2)};
}

/// Reads a camera's `smoothing`, which may be absent.
ModelChoice<CameraSmoothing> declare_smoothing(Setting setting);

}  // namespace feelbench
