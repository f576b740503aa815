#pragma once

#include <span>

#include "feelbench/machine/chart.hpp"
#include "feelbench/script/references.hpp"

namespace feelbench {

/// The script functions that a machine gives its actor.
std::span<const script::Signature> machine_signatures();

/// Visits the references in a machine that has no scenario to be resolved in. Fails on a syntax
/// error.
void for_each_reference(const Chart& chart, FunctionRef<void(const script::Reference&)> visit);

}  // namespace feelbench
