#include "feelbench/audit/followers.hpp"

#include "feelbench/kernel/input.hpp"

namespace feelbench::auditing {

const Actor* target_of_rig(const Model& model, const Actor& rig) {
  const InputChannel* stick = rig.input->find("move");
  if (rig.playback || rig.traits.collides || (stick != nullptr && stick->read)) return nullptr;
  const Actor* target = nullptr;
  for (const std::string& name : things_named_by(rig)) {
    const Actor* named = model.find_actor(name);
    if (named != nullptr && std::exchange(target, named) != nullptr) return nullptr;
  }
  return target;
}

std::vector<Follower> followers_of(const Model& model, const Actor& actor) {
  std::vector<Follower> followers;
  for (const Camera& camera : cameras_of(model)) {
    const std::vector<SourceText>& followed = camera.settings().follow;
    const Actor* first = followed.size() == 1 ? model.find_actor(followed[0].text) : nullptr;
    if (first == nullptr) continue;
    const Actor* behind = target_of_rig(model, *first);
    if (&actor == (behind != nullptr ? behind : first))
      followers.push_back({&camera, behind != nullptr ? first : nullptr});
  }
  return followers;
}

}  // namespace feelbench::auditing
