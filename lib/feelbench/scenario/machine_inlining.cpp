#include "feelbench/scenario/machine_inlining.hpp"

#include <algorithm>

#include "feelbench/base/limits.hpp"
#include "feelbench/kernel/clock.hpp"
#include "feelbench/scenario/machine_file.hpp"
#include "feelbench/scenario/merge.hpp"
#include "feelbench/scenario/variants.hpp"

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

/// A machine's `dt` is that of its own game, so it suits only steady frames at the game's rate.
void take_machine_dt(const Json& actor, Json& clock) {
  const Json* machine = actor.find("machine");
  const Json* lent = machine == nullptr ? nullptr : find_given(*machine, "clock");
  if (lent == nullptr || !clock.is_object()) return;
  double hz = 0;
  double dt = 0;
  SettingsContext context;
  Setting(*lent, context, "clock").object([&](Fields& fields) {
    fields.required("hz", "Its game's frame rate.").number(hz, positive());
    fields.required("dt", "Its game's frame length.").number(dt, positive());
  });
  const Json* given_hz = find_given(clock, "hz");
  if ((given_hz != nullptr ? *given_hz : Json(Clock::kUsualHz)) != Json(hz)) return;
  for (const std::string_view key : {"dt", "jitter", "hitches", "frame_times"}) {
    const Json* given = find_given(clock, key);
    if (given != nullptr && *given != Json(0) && *given != Json::list()) return;
  }
  clock["dt"] = lent->at("dt");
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
  for_each_written_actor(document, [&](Json& actor) {
    if (Json* clock = document.find("clock")) take_machine_dt(actor, *clock);
    for (const std::string_view key : kMachineDefaults) take_machine_default(actor, key);
    if (find_given(actor, "mover") == nullptr)
      (actor["mover"] = Json::object()).place = actor.place;
  });
}

}  // namespace feelbench
