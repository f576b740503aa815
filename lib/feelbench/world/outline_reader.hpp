#pragma once

#include "feelbench/geometry/shape_set.hpp"
#include "feelbench/settings/settings.hpp"

namespace feelbench {

/// Beyond this, a double no longer resolves the gaps that movers keep.
inline constexpr Range kCoordinate = between(-1e9, 1e9, "length");

/// Whether meshes, chains and edges will do, which have no inside.
enum class Surfaces : bool { refused, allowed };

/// The keys that give a solid or a trigger its shape.
void declare_outline(Fields& fields, Outline& outline, Surfaces surfaces);
/// Comes after `object`, so that a misspelt `box` is reported as such.
void require_outline(const Setting& setting);

/// One angle in 2D, and three in 3D. Returns the degrees about each axis.
Vec3 declare_rotation(Setting& rotation);
/// Fails if a shape is given in a world of other `dims`. 0 suits both.
void require_dims(const Setting& shape, int dims);

/// Whether any triangle has an area, or in 2D any edge a length.
bool has_extent(const Mesh& mesh, int dims);

}  // namespace feelbench
