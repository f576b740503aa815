#include "feelbench/audit/excerpts.hpp"

#include <algorithm>

#include "feelbench/audit/followers.hpp"
#include "feelbench/settings/document.hpp"

namespace feelbench::auditing {
namespace {

Json without(const Json& object, std::initializer_list<std::string_view> keys) {
  Json rest = Json::object();
  rest.place = object.place;
  for (const Json::Member& member : object.members()) {
    if (std::find(keys.begin(), keys.end(), member.key) == keys.end())
      rest.members().push_back(member);
  }
  return rest;
}

}  // namespace

Excerpts::Excerpts(const AuditContext& whole)
    : whole_(whole),
      rest_(
          without(whole.spec().document(), {"extends", "actors", "cameras", "replicas", "measures",
                                            "expect", "windows", "reach", "trace", "profile"})) {
  for (const char* section : {"actors", "cameras"}) {
    const Json* members = find_given(whole.spec().document(), section);
    if (members == nullptr) continue;
    for (const Json::Member& member : members->members())
      things_[member.key] = {section, &member.value};
  }
  for (const auto& actor : whole.model().actors)
    things_[actor->name].needs = things_named_by(*actor);
  for (const Camera& camera : cameras_of(whole.model())) {
    if (camera.is_recorded()) continue;
    const std::vector<SourceText>& followed = camera.settings().follow;
    for (const SourceText& target : followed) things_[camera.name()].needs.insert(target.text);
    if (camera.player() != nullptr) things_[camera.name()].needs.insert(camera.player()->name);
    if (followed.size() > 1) continue;
    const Actor* rig = whole.model().find_actor(followed[0].text);
    const Actor* behind = rig != nullptr ? target_of_rig(whole.model(), *rig) : nullptr;
    things_[behind != nullptr ? behind->name : followed[0].text].cameras.push_back(camera.name());
  }
}

std::optional<AuditContext> Excerpts::around(const Path& path) const {
  const std::string& name = path.actor().name;
  std::vector<std::string> waiting = things_.at(name).cameras;
  waiting.push_back(name);
  std::set<std::string> taken;
  Json document = rest_;
  while (!waiting.empty()) {
    const auto next = things_.find(waiting.back());
    waiting.pop_back();
    if (next == things_.end() || next->second.written == nullptr) continue;
    if (!taken.insert(next->first).second) continue;
    if (taken.size() > 2 * kFew) return std::nullopt;
    document[next->second.section][next->first] = *next->second.written;
    waiting.insert(waiting.end(), next->second.needs.begin(), next->second.needs.end());
  }
  try {
    AuditContext part(
        whole_, Spec::from_json(std::move(document), whole_.spec().name(), whole_.spec().files()));
    // Others can touch an actor that does not name them: by blocking it, or by a hit.
    const std::vector<Move> own = Path::of(part.written(), name).moves;
    const auto same = [](const Move& a, const Move& b) {
      return a.pos == b.pos && a.state == b.state;
    };
    if (own.size() >= path.moves.size() &&
        std::equal(path.moves.begin(), path.moves.end(), own.begin(), same))
      return part;
  } catch (const Error&) {
    return std::nullopt;
  }
  return std::nullopt;
}

std::string Excerpts::design_of(const Actor& actor) const {
  const Json* written = things_.at(actor.name).written;
  if (written == nullptr) return actor.name;
  return without(*written, {"position", "cell", "facing", "velocity", "input"}).dump();
}

}  // namespace feelbench::auditing
