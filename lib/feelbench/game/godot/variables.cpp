#include "feelbench/game/godot/variables.hpp"

#include <algorithm>
#include <array>

#include "feelbench/base/text.hpp"
#include "feelbench/game/names.hpp"

namespace feelbench::godot {
namespace {

bool names_the_state(std::string_view member) {
  constexpr std::array<std::string_view, 9> kNames{"state",        "currentstate", "curstate",
                                                   "currstate",    "activestate",  "playerstate",
                                                   "statecurrent", "movestate",    "movementstate"};
  std::string plain = lower_case(member);
  std::erase(plain, '_');
  return std::count(kNames.begin(), kNames.end(), plain) > 0;
}

/// The enum that a declaration names as its type, or from which it takes its first value.
const GdScript::Enum* find_enum(const std::vector<const GdScript*>& scripts,
                                const GdScript::Member& member) {
  const std::vector<std::string_view> words = split(member.value, '.');
  for (const GdScript* script : scripts) {
    for (const GdScript::Enum& candidate : script->enums) {
      const bool has_value =
          !words.empty() &&
          std::any_of(candidate.names.begin(), candidate.names.end(),
                      [&](const auto& name) { return name.second == words.back(); });
      const std::string_view named = words.size() > 1 ? words[words.size() - 2] : "";
      if ((has_value && (candidate.name.empty() || candidate.name == named)) ||
          (!member.type.empty() && candidate.name == member.type))
        return &candidate;
    }
  }
  return nullptr;
}

Watch watch_state(const Project& project, const Holder& holder, const GdScript::Member& member) {
  Watch watch{{"state", 0}, holder.name, std::string(member.name)};
  std::vector<const GdScript*> scripts = holder.scripts;
  for (const auto& [path, script] : project.scripts()) scripts.push_back(&script);
  if (const GdScript::Enum* states = find_enum(scripts, member)) {
    for (const auto& [value, name] : states->names) watch.names[std::to_string(value)] = name;
  }
  return watch;
}

}  // namespace

std::vector<Watch> choose_watches(const Project& project, const std::vector<Holder>& holders) {
  std::vector<Watch> watches;
  bool has_state = false;
  for (const Holder& holder : holders) {
    const bool is_player = &holder == holders.data();
    for (const Json::Member& value : holder.values.members()) {
      const GdScript::Member* member = holder.declaration_of(value.key).second;
      if (!holder.is_players || member == nullptr || member->is_constant) continue;
      const std::string& type = value.value.at("type").text();
      if (!has_state && names_the_state(value.key) && type != "Dictionary" && type != "Array") {
        has_state = true;
        watches.push_back(watch_state(project, holder, *member));
        if (is_player && value.key == "state") continue;
      }
      const auto size = static_cast<int>(value.value.at("value").items().size());
      if (size == 0 && !type.starts_with("String")) continue;
      if (!is_player && !holder.assignment_of(project, value.key)) continue;
      const std::string path = (holder.name + "." + value.key).substr(holders[0].name.size() + 1);
      watches.push_back({{name_for_variable(path), size}, holder.name, value.key});
    }
  }
  return watches;
}

}  // namespace feelbench::godot
