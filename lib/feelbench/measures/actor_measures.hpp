#pragma once

#include "feelbench/kernel/system.hpp"

namespace feelbench {

/// Gives every actor its jump, speed and response measures.
class ActorMeasures final : public System {
 public:
  void link(Builder& builder) override;
};

}  // namespace feelbench
