#pragma once

#include "feelbench/kernel/builder.hpp"
#include "feelbench/scenario/model_reader.hpp"

namespace feelbench {

/// Where users choose the names, a misspelt one makes a new thing and changes nothing. This fails
/// at a name that nothing uses and that is a typo of one in use, and at a `let` that hides a value
/// of its own file. `builder` has built the model of `source`.
void refuse_misspelt_names(Builder& builder, const ModelSource& source);

}  // namespace feelbench
