#pragma once

#include <memory>

#include "feelbench/base/files.hpp"
#include "feelbench/settings/settings.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench {

/// Declares a scenario's `world`, and builds it. It is empty if the setting is absent.
std::shared_ptr<const World> read_world(Setting& world, FileStore& files);

}  // namespace feelbench
