#pragma once

#include <memory>

#include "feelbench/scenario/model_reader.hpp"

namespace feelbench {

/// As `read_model`, with a revision for each frame at which `set` changes a parameter that settings
/// depend on. All of them are compiled now, so that a frame never has to.
std::shared_ptr<const Model> read_model_and_revisions(ModelSource& source);

}  // namespace feelbench
