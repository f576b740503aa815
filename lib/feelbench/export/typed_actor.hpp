#pragma once

#include <string>

#include "feelbench/scenario/spec.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench {

/// An actor's machine, resolved scripts, values and camera, from which the Python package writes a
/// controller. `exporting/source.py` describes the keys. With one actor, it need not be named.
Json describe_typed_actor(const Spec& spec, const std::string& actor);

}  // namespace feelbench
