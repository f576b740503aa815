#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "feelbench/base/files.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/scenario/parameters.hpp"

namespace feelbench {

/// A world, and all that it was built from besides its own text.
struct BuiltWorld {
  std::shared_ptr<const World> world;
  ParameterValues used;
  int dims = 0;
  LengthUnit unit = LengthUnit::m;
};

/// What a model is read from.
struct ModelSource {
  /// Machines inlined and their defaults taken; no `world`, since that is often large and shared.
  const Json& document;
  const Json* world;
  FileStore& files;
  /// Reused if the parameters allow it, and else replaced.
  BuiltWorld built_world{};
  /// If set, adds a system from a layer above, which comes before all others.
  std::function<void(Model&)> add_first_system{};
  NumberObserver observe{};
  /// Likewise one that comes after all others.
  std::function<void(Model&)> add_last_system{};
};

/// The compiled scenario. `forced` takes the place of parameters' written values.
/// `least_block_counts` is as in `Layout`.
std::unique_ptr<Model> read_model(ModelSource& source, const ParameterValues& forced = {},
                                  const std::vector<std::size_t>& least_block_counts = {});

/// The JSON Schema of a scenario file.
const Json& scenario_schema();

}  // namespace feelbench
