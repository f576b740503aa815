#include "feelbench/motion/movers.hpp"

#include "feelbench/grid/grid_mover.hpp"
#include "feelbench/motion/godot/mover.hpp"
#include "feelbench/motion/pixel_mover.hpp"
#include "feelbench/motion/translate_mover.hpp"
#include "feelbench/motion/unity_mover.hpp"

namespace feelbench {
namespace {

/// One entry of the list of models.
template <class Kind>
struct MoverChoice {
  void operator()(Fields& fields) const {
    model_name = name;
    chosen = std::make_unique<Kind>();
    chosen->declare(fields);
  }

  std::string_view name;
  std::unique_ptr<Mover>& chosen;
  std::string& model_name;
};

}  // namespace

std::unique_ptr<Mover> declare_mover(Fields& mover, std::string& model_name) {
  std::unique_ptr<Mover> chosen;
  mover.model(
      {
          {"translate", "Moves by vel * dt, through everything.",
           MoverChoice<TranslateMover>{"translate", chosen, model_name}},
          {"unity", "PhysX's capsule controller, on which Unity's is built. It leaves vel alone.",
           MoverChoice<UnityMover>{"unity", chosen, model_name}},
          {"godot", "Godot 4's move_and_slide. It changes vel as Godot does.",
           MoverChoice<GodotMover>{"godot", chosen, model_name}},
          {"pixel", "Moves by whole pixels, one axis at a time, and keeps the remainder.",
           MoverChoice<PixelMover>{"pixel", chosen, model_name}},
          {"grid", "Steps from cell to cell, steered by move and sprint.",
           MoverChoice<GridMover>{"grid", chosen, model_name}},
      },
      "translate");
  return chosen;
}

}  // namespace feelbench
