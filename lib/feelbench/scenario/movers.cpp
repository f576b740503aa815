#include "feelbench/scenario/movers.hpp"

#include "feelbench/grid/grid_mover.hpp"
#include "feelbench/motion/godot/mover.hpp"
#include "feelbench/motion/pixel_mover.hpp"
#include "feelbench/motion/translate_mover.hpp"
#include "feelbench/motion/unity_mover.hpp"

namespace feelbench {
namespace {

template <class Kind>
struct MoverChoice {
  void operator()(Fields& fields) const {
    actor.mover = std::make_unique<Kind>();
    actor.mover->declare(fields);
    actor.mover_name = Kind::kName;
    actor.traits = actor.mover->traits();
    actor.top_down = actor.traits.on_grid;
  }

  Actor& actor;
};

template <class... Kinds>
void choose_mover(Fields& mover, Actor& actor) {
  mover.model({{Kinds::kName, Kinds::kMeaning, MoverChoice<Kinds>{actor}}...},
              TranslateMover::kName);
}

}  // namespace

void declare_mover(Fields& mover, Actor& actor) {
  choose_mover<TranslateMover, UnityMover, GodotMover, PixelMover, GridMover>(mover, actor);
}

}  // namespace feelbench
