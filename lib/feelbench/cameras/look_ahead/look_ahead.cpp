#include "feelbench/cameras/look_ahead/look_ahead.hpp"

#include "feelbench/cameras/look_ahead/fixed.hpp"
#include "feelbench/cameras/look_ahead/flip.hpp"
#include "feelbench/cameras/look_ahead/midpoint.hpp"
#include "feelbench/cameras/look_ahead/velocity.hpp"

namespace feelbench {

void LookAhead::declare_limit(Fields& look_ahead, double& max_distance) {
  look_ahead.key("max_distance", "The longest lead; no limit unless given.")
      .number(max_distance, at_least(0, "length"));
}

ModelChoice<LookAhead> declare_look_ahead(Setting setting) {
  ModelChoice<LookAhead> choice{std::make_unique<LookAhead>()};
  setting.object([&](Fields& fields) {
    choice.declare<LookAhead, FixedLead, MidpointLead, VelocityLead, FlipLead>(fields);
  });
  return choice;
}

}  // namespace feelbench
