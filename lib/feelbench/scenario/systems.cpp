#include "feelbench/scenario/systems.hpp"

#include "feelbench/cameras/cameras.hpp"
#include "feelbench/combat/combat.hpp"
#include "feelbench/grid/navigation.hpp"
#include "feelbench/interaction/interaction.hpp"
#include "feelbench/kernel/actor_modules.hpp"
#include "feelbench/measures/actor/meter.hpp"
#include "feelbench/measures/measures.hpp"
#include "feelbench/motion/physics.hpp"
#include "feelbench/network/network.hpp"
#include "feelbench/replay/recordings.hpp"
#include "feelbench/scenario/audit_settings.hpp"
#include "feelbench/scenario/game_settings.hpp"
#include "feelbench/scenario/twin.hpp"

namespace feelbench {

// A system may use what those before it have made, and its measures are listed after theirs.
void add_systems(Model& model) {
  model.add_system<GameKeys>();
  model.add_system<Recordings>();
  model.add_system<ActorMeasures>();
  add_physics(model);
  add_navigation(model);
  model.add_system<Combat>();
  add_interaction(model);
  add_network(model);
  add_cameras(model);
  model.add_system<Twin>();
  model.add_system<ActorModules>();
  model.add_system<AuditSettings>();
  model.add_system<Measures>();
}

}  // namespace feelbench
