#pragma once

#include <memory>
#include <string>

#include "feelbench/kernel/mover.hpp"

namespace feelbench {

/// Declares `model` and that model's keys in an actor's `mover`, and makes the mover.
std::unique_ptr<Mover> declare_mover(Fields& mover, std::string& model_name);

}  // namespace feelbench
