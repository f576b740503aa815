#include "feelbench/game/godot/holders.hpp"

#include <algorithm>

namespace feelbench::godot {

std::pair<const GdScript*, const GdScript::Member*> Holder::declaration_of(
    std::string_view member) const {
  for (const GdScript* script : scripts) {
    if (const GdScript::Member* found = script->find(member)) return {script, found};
  }
  return {};
}

std::optional<Place> Holder::assignment_of(const Project& project, std::string_view member) const {
  for (const GdScript* script : scripts) {
    const GdScript::Member* own = script->find(member);
    for (std::size_t at = 0; at < script->tokens.size(); ++at) {
      if (script->tokens[at].text != member || !script->is_assigned_at(at)) continue;
      const bool is_anothers =
          script->token_text(at - 1) == "." && script->token_text(at - 2) != "self";
      if (!is_anothers && (own == nullptr || at < own->first_token || at >= own->end_token))
        return project.place(script->file(), script->tokens[at].line);
    }
  }
  return std::nullopt;
}

std::vector<Holder> read_holders(const Project& project, const Json& survey) {
  std::vector<Holder> holders;
  for (const Json& found : survey.at("holders").items()) {
    Holder& holder = holders.emplace_back();
    holder.name = found.at("name").text();
    holder.is_class = found.at("is_class").flag();
    holder.is_players = !holder.is_class && (holder.name + ".").starts_with(holders[0].name + ".");
    for (const Json& path : found.at("scripts").items()) {
      if (const GdScript* script = project.script(path.text())) holder.scripts.push_back(script);
    }
    for (const Json& scene : found.at("scenes").items())
      holder.scenes.emplace_back(project.file_of(scene.items()[0].text()), scene.items()[1].text());
    holder.resource = found.at("resource").text();
    for (const Json& name : found.at("built_in").items()) holder.built_in.push_back(name.text());
    holder.values = found.at("values");
  }
  return holders;
}

bool player_has_word(const std::vector<Holder>& holders, std::string_view word) {
  return std::any_of(holders.begin(), holders.end(), [&](const Holder& holder) {
    return holder.is_players &&
           std::any_of(holder.scripts.begin(), holder.scripts.end(),
                       [&](const GdScript* script) { return script->has_word(word); });
  });
}

}  // namespace feelbench::godot
