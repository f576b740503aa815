#include "feelbench/cameras/camera_settings.hpp"

#include "feelbench/world/grid.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench {
namespace {

constexpr Vec3 kPixelViewSize{1152, 648, 0};
constexpr double kPixelFar = 100'000;
constexpr double kPerspectiveDistance = 10;

void declare_zone(Setting setting, std::optional<ScreenZone>& out) {
  if (!setting.given()) return;
  ScreenZone& zone = out.emplace();
  // A full size as a share of the view equals a half size as a share of half the view.
  const auto sizes = [&](Setting& size) {
    size.per_axis(zone.above, at_least(0), 2);
    zone.below = zone.above;
  };
  const auto margins = [&](Setting& sides) {
    sides.object([&](Fields& side) {
      side.key("left", "Its reach leftwards, as a share of half the view.")
          .number(zone.below.x, at_least(0));
      side.key("right", "Its reach rightwards.").number(zone.above.x, at_least(0));
      side.key("bottom", "Its reach downwards.").number(zone.below.y, at_least(0));
      side.key("top", "Its reach upwards.").number(zone.above.y, at_least(0));
    });
  };
  setting.either({{Json::Kind::number,
                   [&](Setting& size) {
                     size.number(zone.above.x, at_least(0));
                     zone.below = zone.above = {zone.above.x, zone.above.x, 0};
                   }},
                  {Json::Kind::list, sizes},
                  {Json::Kind::object, margins}});
}

void declare_bounds(Fields& fields, CameraBounds& bounds) {
  bounds.place = fields.self().place();
  const auto corner = [](Setting setting, Vec3& out) {
    setting.vector(out, measured_in("length"));
    return setting.given();
  };
  bounds.has_min =
      corner(fields.key("min", "The lowest corner; by default the level's."), bounds.min);
  bounds.has_max =
      corner(fields.key("max", "The highest corner; by default the level's."), bounds.max);
  fields
      .key("clamp",
           "What is kept inside: the camera, its goal before smoothing, or only what is shown, "
           "which is the default with godot smoothing.")
      .choice(bounds.clamp, {"camera", "goal", "shown"});
}

void declare_zoom(Fields& fields, ZoomToFit& zoom) {
  fields.key("margin", "The room kept around each target.")
      .number(zoom.margin, at_least(0, "length"));
  fields.key("min_scale", "The smallest view, as a multiple of its size.")
      .number(zoom.min_scale, at_least(0.001));
  fields.key("max_scale", "The largest view, as a multiple of its size; no limit unless given.")
      .number(zoom.max_scale, positive());
  fields.key("half_life", "The time that closes half the gap to the scale that fits.")
      .number(zoom.half_life, at_least(0, "s"));
  fields.self().check(zoom.min_scale <= zoom.max_scale, "min_scale is above max_scale");
}

void declare_orbit(Fields& fields, CameraOrbit& orbit) {
  orbit.input.place = fields.self().place();
  fields.key("input", "The player's 2-vector: x turns the view right, and y up.").text(orbit.input);
  fields.key("speed", "The rates of yaw and pitch at full input; a negative one inverts.")
      .per_axis(orbit.speed, measured_in("deg/s"), 2);
  const Range pitches = between(-90, 90, "deg");
  fields.key("min_pitch", "The furthest up that it looks.").number(orbit.min_pitch, pitches);
  fields.key("max_pitch", "The furthest down that it looks.").number(orbit.max_pitch, pitches);
  fields.self().check(orbit.min_pitch <= orbit.max_pitch, "min_pitch is above max_pitch");
}

/// The grid's box or, without one, the solids'. In 3D it has no floor or ceiling.
std::optional<Box> extent_of(const World& level) {
  std::optional<Box> box = level.bounds();
  if (const Grid* grid = level.grid()) {
    box = Box{grid->position(0, grid->height()), grid->position(grid->width(), 0)};
  }
  if (box && level.dims() == 3) {
    box->min.y = -kInfinity;
    box->max.y = kInfinity;
  }
  return box;
}

}  // namespace

void CameraBounds::complete(const World& level) {
  if (!has_min || !has_max) {
    const std::optional<Box> extent = extent_of(level);
    if (!extent) fail(place, "a camera's bounds need min and max, since there is no level");
    if (!has_min) min = extent->min;
    if (!has_max) max = extent->max;
  }
  if (max.x < min.x || max.y < min.y || max.z < min.z) {
    fail(place, "in a camera's bounds, max is below min");
  }
}

void CameraSettings::declare(Fields& camera) {
  const LengthUnit unit = camera.self().context().unit;
  size = unit == LengthUnit::px ? kPixelViewSize : size * one_metre(unit);
  far = length_in(unit, far, kPixelFar);
  declare_targets(camera);
  declare_framing(camera);
  declare_finish(camera);
  declare_lens(camera);
  camera.key("settled_within", "The share of a gap that may remain once the camera has settled.")
      .number(settled_within, {{}, 0, 1, true});
}

void CameraSettings::declare_targets(Fields& camera) {
  Setting targets = camera.required("follow", "The actor or replica to follow, or a list of them.");
  targets.texts(follow);
  targets.check(!targets.given() || !follow.empty(), "needs at least one name");
  camera.key("player", "The actor whose input moves the mouse; by default the first one followed.")
      .text(player);
  camera.key("update", "Before its target, the camera goes by where that was a frame ago.")
      .choice(update, {"after_target", "before_target"});
}

void CameraSettings::declare_framing(Fields& camera) {
  camera.key("size", "The view's width and height; with fov, only their ratio counts.")
      .vector(size, at_least(1e-6, "length"), 2);
  camera.key("target_offset", "From the target's feet to the point that is followed.")
      .vector(target_offset, measured_in("length"));
  camera.key("screen_position", "Where on the screen that point is held, from -1 to 1.")
      .vector(screen_position, between(-1, 1), 2);
  look_ahead = declare_look_ahead(camera.key("look_ahead", "How the camera leads its target."));
  declare_zone(camera.key("dead_zone",
                          "The box in which the target moves without moving the camera: its full "
                          "size as shares of the view, or four margins."),
               dead_zone);
  declare_zone(camera.key("hard_limit",
                          "The box that the target never leaves, whatever the smoothing and the "
                          "look-ahead; given as dead_zone is."),
               hard_limit);
  camera.key("recentre_on_landing", "Closes the dead zone vertically while the target is grounded.")
      .flag(recentre_on_landing);
  smoothing =
      declare_smoothing(camera.key("smoothing", "How the camera closes the gap to its goal."));
  if (!camera.self().describing()) traits = smoothing.model->traits();
  cut_on_teleport = traits.cuts_on_teleport;
  camera
      .key("cut_on_teleport",
           "Whether the camera jumps when a target teleports. By default it does, except with "
           "`godot` and `cinemachine` smoothing, whose engines do not.")
      .flag(cut_on_teleport);
}

void CameraSettings::declare_finish(Fields& camera) {
  camera.key("zoom_to_fit", "Scales the view to hold every target.").object([&](Fields& fields) {
    declare_zoom(fields, zoom_to_fit.emplace());
  });
  camera.key("bounds", "The box that the view stays in.").object([&](Fields& fields) {
    CameraBounds& box = bounds.emplace();
    if (traits.ignores_bounds) box.clamp = CameraBounds::Clamp::shown;
    declare_bounds(fields, box);
  });
  camera.key("offset", "Moves the camera after the bounds have acted; in 3D it turns with the yaw.")
      .vector(offset, measured_in("length"));
  camera.key("shake", "How trauma shakes the view.").object([&](Fields& fields) {
    shake.emplace().declare(fields);
  });
  camera.key("pixel_snap", "The size of a pixel, to which the position is rounded; 0 for none.")
      .number(pixel_snap, at_least(0, "length"));
}

void CameraSettings::declare_lens(Fields& camera) {
  const auto in_3d = [&](std::string_view key, std::string_view meaning) {
    Setting setting = camera.key(key, meaning);
    setting.check(!setting.given() || camera.dims() == 3, "is for 3D cameras, but dims is 2");
    return setting;
  };
  std::optional<double> given_distance;
  std::optional<double> given_pitch;
  in_3d("fov", "The vertical field of view; without it the view is orthographic.")
      .number(fov, between(1, 179, "deg"));
  in_3d("distance",
        "How far the camera stands back along its line of sight: 0, or 10 with fov and no offset.")
      .number(given_distance, at_least(0, "length"));
  in_3d("dead_zone_depth", "The dead zone's full size along the line of sight.")
      .number(dead_zone_depth, at_least(0, "length"));
  in_3d("yaw", "Its turn from +z towards +x.").number(yaw, measured_in("deg"));
  in_3d("pitch",
        "How far it looks down: 0 with a distance, or else at the target from the offset, which is "
        "straight down if there is none.")
      .number(given_pitch, between(-90, 90, "deg"));
  in_3d("orbit", "Lets the player turn the camera.").object([&](Fields& fields) {
    declare_orbit(fields, orbit.emplace());
  });
  const double back =
      length_in(camera.self().context().unit, kPerspectiveDistance, kPerspectiveDistance);
  distance = given_distance.value_or(fov && offset == Vec3{} ? back : 0);
  if (camera.dims() == 3 && !camera.self().describing()) {
    const bool overhead = offset.y == 0 && offset.z == 0;
    const double at_target = overhead ? 90 : maths::atan2_degrees(offset.y, std::abs(offset.z));
    pitch = given_pitch.value_or(distance > 0 ? 0 : at_target);
    if (pitch != 0) mouse_plane = MousePlane::ground;
  }
  in_3d("mouse_plane",
        "Where the mouse lands: on the plane that faces the camera or, by default if the pitch is "
        "not 0, on level ground at the target's height.")
      .choice(mouse_plane, {"view", "ground"});
  in_3d("far", "The furthest that the camera sees.").number(far, positive("length"));
  if (camera.dims() == 2) far = kInfinity;
}

}  // namespace feelbench
