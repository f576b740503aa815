#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "feelbench/cameras/look_ahead/look_ahead.hpp"
#include "feelbench/cameras/shake.hpp"
#include "feelbench/cameras/smoothing/smoothing.hpp"

namespace feelbench {

class World;

/// A box on the screen: how far it reaches from its centre, in halves of the view.
struct ScreenZone {
  Vec3 below;  ///< Leftwards and downwards.
  Vec3 above;  ///< Rightwards and upwards.
};

struct CameraBounds {
  /// What is kept inside: the camera itself, its goal before smoothing, or only what is shown.
  enum class Clamp : std::uint8_t { camera, goal, shown };

  /// Fills in the corners that the file left out, and fails if the box is inside out.
  void complete(const World& level);

  Vec3 min;
  Vec3 max;
  Clamp clamp = Clamp::camera;
  bool has_min = false;
  bool has_max = false;
  Place place;
};

struct ZoomToFit {
  double margin = 0;
  double min_scale = 1;
  double max_scale = kInfinity;
  double half_life = 0;
};

/// Lets a stick turn a 3D camera.
struct CameraOrbit {
  SourceText input{"look", {}};
  Vec3 speed{180, 90, 0};
  double min_pitch = -89;
  double max_pitch = 89;
};

/// One entry of `cameras`. Each setting's meaning is in `declare`.
struct CameraSettings {
  enum class Update : std::uint8_t { after_target, before_target };
  enum class MousePlane : std::uint8_t { view, ground };

  void declare(Fields& camera);

  std::vector<SourceText> follow;
  SourceText player;
  Update update = Update::after_target;
  bool cut_on_teleport = true;

  Vec3 size{16, 9, 0};
  Vec3 target_offset;
  Vec3 screen_position;
  ModelChoice<LookAhead> look_ahead;
  std::optional<ScreenZone> dead_zone;
  std::optional<ScreenZone> hard_limit;
  bool recentre_on_landing = false;
  ModelChoice<CameraSmoothing> smoothing;
  SmoothingTraits traits;
  std::optional<ZoomToFit> zoom_to_fit;
  std::optional<CameraBounds> bounds;
  Vec3 offset;
  std::optional<CameraShake> shake;
  double pixel_snap = 0;

  std::optional<double> fov;
  double distance = 0;
  double dead_zone_depth = 0;
  double yaw = 0;
  double pitch = 0;
  std::optional<CameraOrbit> orbit;
  MousePlane mouse_plane = MousePlane::view;
  double far = 1000;

  double settled_within = 0.02;

 private:
  void declare_targets(Fields& camera);
  void declare_framing(Fields& camera);
  void declare_lens(Fields& camera);
  void declare_finish(Fields& camera);
};

}  // namespace feelbench
