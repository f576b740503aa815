#pragma once

#include "feelbench/geometry/shape_set.hpp"
#include "feelbench/settings/settings.hpp"

namespace feelbench {

/// A list of layers, counted from 1, or the number whose bits they are, as engines save them.
void declare_layers(Setting setting, Layers& layers);

/// The layers in a number that a script gave. A negative one is in two's complement, as Unity's.
Layers layers_in(double bits, const Place& place);

}  // namespace feelbench
