#include "feelbench/scenario/actor_reader.hpp"

#include <algorithm>

#include "feelbench/core/limits.hpp"
#include "feelbench/motion/movers.hpp"
#include "feelbench/scenario/machine_file.hpp"
#include "feelbench/scenario/merge.hpp"
#include "feelbench/scenario/parameters.hpp"
#include "feelbench/scenario/variants.hpp"
#include "feelbench/sim/actor_scripts.hpp"
#include "feelbench/sim/input.hpp"

namespace feelbench {
namespace {

void for_each_written_actor(Json& document, FunctionRef<void(Json&)> work) {
  Json* actors = document.find("actors");
  if (actors == nullptr || !actors->is_object()) return;
  if (std::ssize(actors->members()) > limits::kActors) {
    fail(actors->place, "actors: there are {}, past the limit of {}", actors->members().size(),
         limits::kActors);
  }
  for (Json::Member& actor : actors->members()) {
    if (actor.value.is_object()) work(actor.value);
  }
}

void declare_actor_mover(Fields& fields, Actor& actor, const Clock& clock) {
  enum class MovePhase : std::uint8_t { frame, fixed };
  MovePhase phase = clock.fixed_hz() ? MovePhase::fixed : MovePhase::frame;
  actor.mover = declare_mover(fields, actor.mover_model);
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

std::size_t bytes_of(const Json& value) {
  std::size_t bytes = sizeof(Json) + (value.is_text() ? value.text().size() : 0);
  if (value.is_list()) {
    for (const Json& item : value.items()) bytes += bytes_of(item);
  } else if (value.is_object()) {
    for (const Json::Member& member : value.members())
      bytes += member.key.size() + bytes_of(member.value);
  }
  return bytes;
}

struct NamedMachine {
  Json document;
  std::size_t bytes = 0;
};

std::shared_ptr<const NamedMachine> named_machine(const SourceText& name, FileStore& files) {
  return files.cached<NamedMachine>(
      fmt::format("machine:{}:{}", name.place.file ? *name.place.file : "", name.text), [&] {
        Json machine = load_machine(name, files);
        if (!machine.is_object()) {
          fail(machine.place, "a machine is a JSON object, but this is {}",
               Json::describe(machine.kind()));
        }
        const std::size_t bytes = bytes_of(machine);
        return NamedMachine{std::move(machine), bytes};
      });
}

/// Each actor gets a copy of the machine that it names, so a small scenario can be huge.
void check_machine_copies(Json& document, FileStore& files) {
  std::size_t bytes = 0;
  for_each_written_actor(document, [&](Json& actor) {
    const Json* machine = actor.find("machine");
    if (machine == nullptr || !machine->is_text()) return;
    bytes += named_machine(machine->source(), files)->bytes;
    if (bytes > static_cast<std::size_t>(limits::kMachineBytes)) {
      fail(machine->place, "actors: with a copy each, their machines pass the limit of {} MiB",
           limits::kMachineBytes >> 20);
    }
  });
}

}  // namespace

void inline_machines(Json& document, FileStore& files) {
  check_machine_copies(document, files);
  for_each_written_actor(document, [&](Json& actor) {
    Json* machine = actor.find("machine");
    if (machine == nullptr) return;
    if (machine->is_text()) *machine = named_machine(machine->source(), files)->document;
    apply_variants(*machine, document);
  });
}

void take_machine_default(Json& actor, std::string_view key) {
  const Json* machine = actor.find("machine");
  const Json* lent = machine == nullptr ? nullptr : find_given(*machine, key);
  if (lent == nullptr || std::count(kMachineDefaults.begin(), kMachineDefaults.end(), key) == 0)
    return;
  Json merged = *lent;
  if (Json* own = actor.find(key)) merge(merged, std::move(*own), {std::string(key)});
  actor[key] = std::move(merged);
}

void take_machine_defaults(Json& document) {
  for_each_written_actor(document, [](Json& actor) {
    for (const std::string_view key : kMachineDefaults) take_machine_default(actor, key);
    if (find_given(actor, "mover") == nullptr)
      (actor["mover"] = Json::object()).place = actor.place;
  });
}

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
  for (System* system : model.systems()) system->declare_actor(actor.name, fields);
}

}  // namespace feelbench
