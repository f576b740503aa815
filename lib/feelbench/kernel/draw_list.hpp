#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/base/vec.hpp"
#include "feelbench/state/state.hpp"

namespace feelbench {

struct Model;

/// One thing to draw: the convex hull of some points, grown by a radius, at a place in the world.
struct Geom {
  /// What it stands for, from which a painter chooses its look.
  enum class Role : std::uint8_t {
    solid,
    one_way,
    trigger,
    marker,
    actor,
    body_part,  ///< A shape of an actor's or replica's body, other than its first.
    replica,
    hurtbox,
    hitbox,
    /// At the eye. Its points are the corners of the view's frame, anticlockwise from the bottom
    /// left, and then the eye if the view has perspective.
    camera,
    dead_zone,  ///< Four corners on a camera's frame, as is `hard_limit`.
    hard_limit,
  };

  Role role = Role::solid;
  std::string name{};  ///< Its own, or its owner's.
  Vec3 position{};
  std::vector<Vec3> points{Vec3{}};  ///< Relative to `position`.
  double radius = 0;

  // Only an actor has these.
  double facing = 0;
  std::string state{};
  std::string events{};  ///< Those of this frame that it took, parted by spaces.
};

/// The grid, as an image that lies in the world.
struct Terrain {
  Vec3 corner;  ///< The top left one.
  Vec3 across;  ///< One column.
  Vec3 down;    ///< One row.
  /// '#' is a wall, '.' plain ground, '~' slower and '=' faster ground.
  std::vector<std::string> rows;
  Vec3 isometric_tile{2, 1, 0};  ///< A cell's width and height in the isometric view.
};

/// What there is to see, in world coordinates, whatever paints it.
struct DrawList {
  std::vector<Geom> geoms;
  std::optional<Terrain> terrain;
};

/// The corners of a box about the origin, from three vectors that each span half a side.
std::vector<Vec3> box_corners(Vec3 length, Vec3 height, Vec3 width);

/// All that never moves.
DrawList draw_level(const Model& model);
/// All else. The actors come first, at their own indices, so that systems can add to them.
DrawList draw_frame(const Model& model, const State& state);

}  // namespace feelbench
