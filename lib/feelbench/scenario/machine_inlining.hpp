#pragma once

#include <string_view>

#include "feelbench/base/files.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench {

/// Replaces each `machine` that is a preset's name or a path with the machine itself.
void inline_machines(Json& document, FileStore& files);

/// Lays an actor's own value over its machine's, if `key` is among `kMachineDefaults`.
void take_machine_default(Json& actor, std::string_view key);
/// The same for all of those keys, in every actor.
void take_machine_defaults(Json& document);

}  // namespace feelbench
