#include "feelbench/sweep/fingerprint.hpp"

#include <filesystem>
#include <fstream>
#include <set>

#include "feelbench/base/hash.hpp"
#include "feelbench/base/platform.hpp"

namespace feelbench {
namespace {

std::string hash_text(const Hasher& hasher) { return fmt::format("{:016x}", hasher.value()); }

void hash_file(Hasher& hasher, const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(std::size_t{1} << 16, '\0');
  while (file.read(block.data(), std::ssize(block)).gcount() > 0)
    hasher.add(std::string_view(block.data(), static_cast<std::size_t>(file.gcount())));
}

/// `visited` keeps links from leading round in a circle.
void hash_folder(Hasher& hasher, const std::filesystem::path& folder,
                 std::set<std::string>& visited) {
  if (!visited.insert(real_path(platform::to_text(folder))).second) return;
  const std::set<std::filesystem::path> entries(std::filesystem::directory_iterator(folder), {});
  for (const std::filesystem::path& entry : entries) {
    const std::string name = platform::to_text(entry.filename());
    if (name.starts_with('.')) continue;
    hasher.add(name);
    if (is_directory(entry)) hash_folder(hasher, entry, visited);
    if (is_regular_file(entry)) hash_file(hasher, entry);
  }
  hasher.add("/");
}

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

void Fingerprint::add_folder(const std::string& folder) {
  Hasher hasher;
  std::set<std::string> visited;
  hash_folder(hasher, platform::to_path(folder), visited);
  hashes_["a file in " + name_of(folder)] = hash_text(hasher);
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
