#pragma once

#include "feelbench/geometry/narrow_phase.hpp"

// How a body meets a triangle or an edge. The facet's corners are measured from the body's centre.

namespace feelbench {

/// The facet of an obstacle, as it lies around a body at `feet`.
Facet facet_around(const ShapeSet& shapes, const Obstacle& obstacle, const BodyShape& body,
                   Vec3 feet);

/// As `gap_between`. It is endless for a body behind a one-sided facet.
Gap facet_gap(const Facet& facet, const BodyShape& body, double enough);

/// As `sweep_against`.
Hit facet_sweep(const Facet& facet, ShapeId shape, const BodyShape& body, Vec3 motion,
                double limit);

}  // namespace feelbench
