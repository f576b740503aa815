#include "feelbench/scenario/movers.hpp"

#include "feelbench/grid/grid_mover.hpp"
#include "feelbench/motion/godot/mover.hpp"
#include "feelbench/motion/pixel_mover.hpp"
#include "feelbench/motion/rigid/mover.hpp"
#include "feelbench/motion/translate_mover.hpp"
#include "feelbench/motion/unity_mover.hpp"
#include "feelbench/motion/unreal/mover.hpp"
#include "feelbench/settings/model_choice.hpp"

namespace feelbench {

void declare_mover(Fields& mover, Actor& actor) {
  ModelChoice<Mover> choice;
  choice.declare<TranslateMover, UnityMover, GodotMover, UnrealMover, PixelMover, RigidMover,
                 GridMover>(mover, TranslateMover::kName);
  actor.mover = std::move(choice.model);
  actor.mover_name = choice.name;
  actor.traits = actor.mover->traits();
  actor.top_down = actor.traits.on_grid;
}

}  // namespace feelbench
