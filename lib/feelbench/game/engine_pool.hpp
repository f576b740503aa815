#pragma once

#include <memory>
#include <string>

#include "feelbench/base/function_ref.hpp"

namespace feelbench {

/// A process that plays one run after another.
class EngineProcess {
 public:
  virtual ~EngineProcess() = default;
  /// Whether its next run would be as good as a new process's.
  [[nodiscard]] virtual bool is_reusable() const = 0;
};

/// Calls `use` with an idle process that was started for `key`, or else with one from `start`.
/// There is at most one a core, so this may wait, or end an idle process of another key.
void with_engine(const std::string& key, FunctionRef<std::unique_ptr<EngineProcess>()> start,
                 FunctionRef<void(EngineProcess&)> use);

}  // namespace feelbench
