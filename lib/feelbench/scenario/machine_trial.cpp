#include "feelbench/scenario/machine_trial.hpp"

#include <algorithm>
#include <set>

#include "feelbench/base/text.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/machine/functions.hpp"
#include "feelbench/scenario/machine_file.hpp"

namespace feelbench {
namespace {

constexpr std::string_view kLoneActor = "actor";

/// The lists that run every frame never run in a trial, so they need not compile outside their
/// scenario.
void drop_frame_lists(Json& state) {
  for (std::size_t list = 0; list < kEnterList; ++list) state.erase(kActionLists[list]);
  if (Json* states = state.find("states"); states != nullptr && states->is_object()) {
    for (Json::Member& child : states->members()) drop_frame_lists(child.value);
  }
}

Json scenario_around(const Json& machine, int dims) {
  Json scenario = Json::object({{"dims", dims}, {"clock", Json::object({{"frames", 1}})}});
  scenario["actors"][kLoneActor]["machine"] = machine;
  return scenario;
}

/// The names, with their dots, that the machine's scripts give to values.
std::set<std::string> value_names(const Json& machine) {
  std::set<std::string> names;
  for_each_reference(read_chart(machine), [&](const script::Reference& reference) {
    if (reference.kind == "value") names.insert(reference.node.text);
  });
  return names;
}

MachineTrial send_events(const HostedMachine& hosted, Json scenario, std::string_view name,
                         const std::vector<std::string>& events) {
  // Naming the events in the input makes the machine build its tables for them.
  for (const std::string& event : events) {
    scenario["actors"][name]["input"].push(Json::object({{"frame", 0}, {"event", event}}));
  }
  const Setup setup = Spec::from_json(std::move(scenario), "", hosted.files).bind();
  const Machine& machine = setup.model->find_actor(name)->machine;
  State state = setup.start;
  MachineTrial trial;
  const auto record = [&] {
    trial.rows.push_back({machine.configuration(state), {}});
    machine.append_events(state, trial.rows.back().events);
  };
  record();
  for (const std::string& event : events) {
    machine.begin_frame(state, true);
    machine.dispatch(state, machine.find_event(event).value_or(0));
    record();
  }
  return trial;
}

/// Gives the lone actor a variable for each name that turns out to be unknown.
MachineTrial send_events_alone(const HostedMachine& hosted, const Json& machine,
                               const std::set<std::string>& names, int dims,
                               const std::vector<std::string>& events) {
  Json scenario = scenario_around(machine, dims);
  for (std::set<std::string> assumed;;) {
    try {
      MachineTrial trial = send_events(hosted, scenario, kLoneActor, events);
      trial.assumed.assign(assumed.begin(), assumed.end());
      return trial;
    } catch (const script::UnknownName& unknown) {
      const std::string whole = unknown.name.substr(0, unknown.name.find('.'));
      const std::array parts{whole + ".x", whole + ".y", whole + ".z"};
      const bool is_vector = std::ranges::any_of(parts, [&](auto& p) { return names.contains(p); });
      if ((whole != unknown.name && !is_vector) || !assumed.insert(whole).second) throw;
      scenario["actors"][kLoneActor]["vars"][whole] = !is_vector  ? Json(0)
                                                      : dims == 2 ? Json::list({0, 0})
                                                                  : Json::list({0, 0, 0});
    }
  }
}

int likely_dims(const Json& machine, const std::set<std::string>& names) {
  const Json* body = machine.find("body");
  const Json* box = body != nullptr ? body->find("box") : nullptr;
  if (box != nullptr && box->is_list()) return box->items().size() == 3 ? 3 : 2;
  const bool deep = std::any_of(names.begin(), names.end(),
                                [](const std::string& name) { return name.ends_with(".z"); });
  return deep ? 3 : 2;
}

}  // namespace

MachineTrial try_machine(const HostedMachine& hosted, const std::vector<std::string>& events) {
  if (!hosted.scenario.is_null()) return send_events(hosted, hosted.scenario, hosted.actor, events);
  const std::set<std::string> names = value_names(hosted.machine);
  const int likely = likely_dims(hosted.machine, names);
  Json machine = hosted.machine;
  drop_frame_lists(machine);
  machine.erase("events");
  const auto attempt = [&](int dims) {
    return send_events_alone(hosted, machine, names, dims, events);
  };
  // A machine does not say whether it is 2D or 3D; only its scripts' types do.
  try {
    return attempt(likely);
  } catch (const Error& error) {
    try {
      return attempt(likely == 2 ? 3 : 2);
    } catch (const Error&) {
      const std::string_view message = error.what();
      if (message.find("unknown name") == std::string_view::npos) throw Error(error.what());
      fail({}, "{}\nIf the name belongs to a scenario, give that in place of the machine.",
           message);
    }
  }
}

}  // namespace feelbench
