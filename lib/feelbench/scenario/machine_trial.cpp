#include "feelbench/scenario/machine_trial.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/machine/mentions.hpp"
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

/// Gives the lone actor a variable for each name that neither it nor its machine defines.
std::vector<std::string> assume_missing(const HostedMachine& hosted, const Mentions& mentions,
                                        Json& scenario, int dims) {
  Json defaults = Json::object();
  for (const char* key : {"params", "vars", "mover", "body", "variants"}) {
    if (const Json* value = hosted.machine.find(key)) defaults[key] = *value;
  }
  // With a clip, the actor gets the channels of clips and combat.
  defaults["clips"] = Json::object({{"none", Json::object()}});
  const Setup bare = Spec::from_json(scenario_around(defaults, dims), "", hosted.files).bind();
  const auto defined = [&](const std::string& name) {
    return name == "true" || name == "false" || name == "dims" || name == "up" || name == "input" ||
           bare.model->layout.find(name) != nullptr ||
           bare.model->layout.find(fmt::format("{}.{}", kLoneActor, name)) != nullptr ||
           bare.model->find_parameter(name) != nullptr ||
           bare.model->find_parameter(fmt::format("{}.params.{}", kLoneActor, name)) != nullptr;
  };
  std::vector<std::string> assumed;
  for (const std::string& name : mentions.values) {
    const bool part = name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z");
    const std::string whole = part ? name.substr(0, name.size() - 2) : name;
    if (!is_identifier(whole) || defined(whole)) continue;
    Json& value = scenario["actors"][kLoneActor]["vars"][whole];
    if (value.is_null()) assumed.push_back(whole);
    value = !part ? Json(0) : dims == 2 ? Json::list({0, 0}) : Json::list({0, 0, 0});
  }
  return assumed;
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

int likely_dims(const Json& machine, const Mentions& mentions) {
  const Json* body = machine.find("body");
  const Json* box = body != nullptr ? body->find("box") : nullptr;
  if (box != nullptr && box->is_list()) return box->items().size() == 3 ? 3 : 2;
  const bool deep = std::any_of(mentions.values.begin(), mentions.values.end(),
                                [](const std::string& name) { return name.ends_with(".z"); });
  return deep ? 3 : 2;
}

}  // namespace

MachineTrial try_machine(const HostedMachine& hosted, const std::vector<std::string>& events) {
  if (!hosted.scenario.is_null()) return send_events(hosted, hosted.scenario, hosted.actor, events);
  const int likely = likely_dims(hosted.machine, Mentions(read_chart(hosted.machine)));
  Json machine = hosted.machine;
  drop_frame_lists(machine);
  machine.erase("events");
  const Mentions mentions(read_chart(machine));
  const auto attempt = [&](int dims) {
    Json scenario = scenario_around(machine, dims);
    std::vector<std::string> assumed = assume_missing(hosted, mentions, scenario, dims);
    MachineTrial trial = send_events(hosted, std::move(scenario), kLoneActor, events);
    trial.assumed = std::move(assumed);
    return trial;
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
