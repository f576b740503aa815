#include "feelbench/scenario/actor_reader.hpp"

#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/scenario/machine_file.hpp"
#include "feelbench/scenario/movers.hpp"
#include "feelbench/scenario/parameters.hpp"

namespace feelbench {
namespace {

void declare_actor_mover(Fields& fields, Actor& actor, const Clock& clock) {
  enum class MovePhase : std::uint8_t { frame, fixed };
  MovePhase phase = clock.fixed_hz() ? MovePhase::fixed : MovePhase::frame;
  declare_mover(fields, actor);
  fields
      .key("phase",
           "Whether the move follows `update` or each `fixed_update`, which is the default with "
           "clock.fixed_hz.")
      .choice(phase, {"frame", "fixed"});
  actor.moves_on_fixed_step = phase == MovePhase::fixed;
}

void declare_actor_machine(Setting& setting, Machine& machine) {
  const auto inlined = [&](Setting& object) {
    object.object([&](Fields& fields) {
      declare_machine_heading(fields);
      machine.declare(fields);
    });
  };
  const auto named = [](Setting& name) {
    std::string unused;
    name.text(unused);
  };
  setting.either({{Json::Kind::text, named}, {Json::Kind::object, inlined}});
}

}  // namespace

void declare_actor(Fields& fields, Actor& actor, Model& model) {
  std::string description;
  fields.key("description", "A note for the reader.").text(description);
  declare_parameters(fields, "Its own parameters, which override the scenario's.");
  actor.scripts->declare(fields);
  fields.key("mover", "How its body moves and collides.").object([&](Fields& mover) {
    declare_actor_mover(mover, actor, model.clock);
  });
  Setting machine =
      fields.key("machine", "What it does: a preset's name, a .json or .scxml file, or a machine.");
  declare_actor_machine(machine, actor.machine);
  actor.input->declare(fields);
  for (const auto& system : model.systems) system->declare_actor(actor.name, fields);
}

}  // namespace feelbench
