#include "feelbench/sweep/fingerprint.hpp"

#include <filesystem>

#include "feelbench/base/hash.hpp"
#include "feelbench/base/platform.hpp"
#include "feelbench/game/binding.hpp"
#include "feelbench/settings/document.hpp"

namespace feelbench {
namespace {

std::string hash_text(const Hasher& hasher) { return fmt::format("{:016x}", hasher.value()); }

}  // namespace

Fingerprint::Fingerprint(const Spec& spec)
    : folder_(platform::to_text(platform::to_path(real_path(spec.name())).parent_path())) {
  add("the version of feelbench", FEELBENCH_VERSION);
  Json settings = spec.document();
  settings.erase("description");
  add("the scenario, or a value set in it,", settings.dump());
  for (const std::string& path : spec.files()->paths()) {
    // Its settings are counted above, and its comments change no result.
    if (path != spec.name()) add(name_of(path), spec.files()->text(path));
  }
  if (find_given(settings, "game") != nullptr)
    add("the game", std::to_string(open_game(settings, *spec.files())->info().fingerprint));
}

std::string Fingerprint::name_of(const std::string& path) const {
  return platform::to_text(
      platform::to_path(real_path(path)).lexically_proximate(platform::to_path(folder_)));
}

void Fingerprint::add(std::string name, std::string_view contents) {
  Hasher hasher;
  hasher.add(contents);
  hashes_[std::move(name)] = hash_text(hasher);
}

Json Fingerprint::to_json() const {
  Json object = Json::object();
  for (const auto& [name, hash] : hashes_) object.members().push_back({name, hash});
  return object;
}

// A file that was read then and is not now made no difference, or something else would show one.
std::optional<std::string> Fingerprint::changed_since(const Json& earlier) const {
  for (const auto& [name, hash] : hashes_) {
    const Json* before = earlier.find(name);
    if (before == nullptr || !(*before == Json(hash))) return name;
  }
  return std::nullopt;
}

}  // namespace feelbench
