#include "feelbench/scenario/hosted_machine.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"
#include "feelbench/scenario/machine_file.hpp"
#include "feelbench/settings/document.hpp"

namespace feelbench {
namespace {

std::string choose_actor(const Json& scenario, const std::string& wanted) {
  std::vector<std::string> names;
  if (const Json* actors = scenario.find("actors"); actors != nullptr && actors->is_object()) {
    for (const Json::Member& actor : actors->members()) {
      if (find_given(actor.value, "machine") != nullptr) names.push_back(actor.key);
    }
  }
  if (wanted.empty() && names.size() == 1) return names.front();
  if (std::find(names.begin(), names.end(), wanted) != names.end()) return wanted;
  if (names.empty()) fail(scenario.place, "no actor in this scenario has a machine");
  if (!wanted.empty()) {
    fail(scenario.place, "no actor called '{}' has a machine; these do: {}", wanted,
         join(names, ", "));
  }
  fail(scenario.place, "choose whose machine with --actor: {}", join(names, ", "));
}

/// The events that the effects of nodes and stations raise.
void find_effect_events(const Json& value, std::vector<std::string>& events) {
  if (value.is_list()) {
    for (const Json& item : value.items()) find_effect_events(item, events);
  } else if (value.is_object()) {
    for (const auto& [key, inner, place] : value.members()) {
      if (key == "raise" && inner.is_text()) events.push_back(inner.text());
      if (key != "actors") find_effect_events(inner, events);
    }
  }
}

}  // namespace

HostedMachine HostedMachine::load(const std::string& name_or_path, const std::string& actor) {
  HostedMachine hosted;
  hosted.machine = load_machine({name_or_path, {}}, *hosted.files);
  if (hosted.machine.find("actors") == nullptr && hosted.machine.find("extends") == nullptr) {
    if (!actor.empty()) fail(hosted.machine.place, "--actor needs a scenario; this is a machine");
    return hosted;
  }
  hosted.scenario = Spec::load(name_or_path, hosted.files).document();
  hosted.actor = choose_actor(hosted.scenario, actor);
  hosted.machine = hosted.scenario.at("actors").at(hosted.actor).at("machine");
  return hosted;
}

std::vector<std::string> HostedMachine::sent_events() const {
  std::vector<std::string> events;
  if (scenario.is_null()) return events;
  find_effect_events(scenario, events);
  const Json& host = scenario.at("actors").at(actor);
  if (const Json* table = host.find("events"); table != nullptr && table->is_object()) {
    for (const Json::Member& member : table->members()) events.push_back(member.key);
  }
  if (const Json* input = host.find("input"); input != nullptr && input->is_list()) {
    for (const Json& change : input->items()) {
      const Json* event = find_given(change, "event");
      if (event == nullptr) continue;
      for (const Json& name : event->is_list() ? event->items() : std::vector{*event}) {
        events.push_back(name.text());
      }
    }
  }
  return events;
}

}  // namespace feelbench
