#include "feelbench/game/godot/indexes.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench::godot {
namespace {

constexpr std::string_view kUidDigits = "abcdefghijklmnopqrstuvwxy012345678";
constexpr std::string_view kUidPrefix = "uid://";
constexpr std::string_view kUidCache = ".godot/uid_cache.bin";

std::uint64_t uid_number(std::string_view uid) {
  std::uint64_t number = 0;
  for (const char digit : uid.substr(kUidPrefix.size())) {
    const int value = digit >= 'a' ? digit - 'a' : digit - '0' + ('z' - 'a');
    number = number * kUidDigits.size() + static_cast<std::uint64_t>(value);
  }
  return number & (UINT64_MAX >> 1U);
}

std::string uid_text(std::uint64_t number) {
  std::string digits;
  for (; number > 0; number /= kUidDigits.size())
    digits.insert(digits.begin(), kUidDigits[number % kUidDigits.size()]);
  return std::string(kUidPrefix) + digits;
}

void append_integer(std::string& bytes, std::uint64_t value, int size) {
  for (int i = 0; i < size; ++i, value >>= 8U) bytes += static_cast<char>(value & 0xFFU);
}

std::uint64_t take_integer(std::string_view& bytes, std::size_t size) {
  std::uint64_t value = 0;
  size = std::min(size, bytes.size());
  for (std::size_t i = size; i-- > 0;) value = value << 8U | static_cast<unsigned char>(bytes[i]);
  bytes.remove_prefix(size);
  return value;
}

/// A count, and then for each file its id, the length of its path, and the path.
void read_uid_cache(const std::filesystem::path& cache, std::map<std::string, std::string>& uids) {
  const std::string whole = std::filesystem::exists(cache) ? read_bytes(cache) : "";
  std::string_view bytes = whole;
  for (take_integer(bytes, 4); !bytes.empty();) {
    const std::uint64_t id = take_integer(bytes, 8);
    const std::uint64_t length = take_integer(bytes, 4);
    const std::string_view path = bytes.substr(0, length);
    bytes.remove_prefix(path.size());
    if (path.starts_with("res://")) uids[uid_text(id)] = path.substr(6);
  }
}

/// The nearest class with a name that a script extends.
std::string named_base(const Project& project, const GdScript* script) {
  for (int depth = 0; script != nullptr && !script->base.empty() && depth < 100; ++depth) {
    if (script->base[0] != '"' && script->base[0] != '\'') return std::string(script->base);
    std::string path(string_contents(script->base));
    if (path.find("://") == std::string::npos) {
      path = platform::to_text(
          (platform::to_path(script->file()).parent_path() / platform::to_path(path))
              .lexically_normal());
    }
    script = project.script("res://" + project.file_of(path));
  }
  return "RefCounted";
}

std::string class_entry(std::string_view name, std::string_view base, std::string_view path) {
  return fmt::format(
      R"({{"base": &"{}", "class": &"{}", "icon": "", "is_abstract": false, "is_tool": false, )"
      R"("language": &"GDScript", "path": {}}})",
      base, name, Json(path).dump());
}

}  // namespace

std::map<std::string, std::string> find_uids(const Project& project) {
  const Mirror& mirror = project.mirror();
  const auto& resources = project.resources();
  // Only an editor knows those of binary resources, and those that it made up while importing.
  std::map<std::string, std::string> uids;
  read_uid_cache(mirror.project() / kUidCache, uids);
  read_uid_cache(mirror.source() / kUidCache, uids);
  const auto add = [&](std::string_view uid, const std::string& file) {
    if (uid.starts_with(kUidPrefix) && !project.is_ignored(file)) uids[std::string(uid)] = file;
  };
  for (const auto& [file, hash] : mirror.hashes()) {
    const std::string owner = file.substr(0, file.rfind('.'));
    if (const auto resource = resources.find(file); resource != resources.end()) {
      if (resource->second.sections.size() > 1)
        add(resource->second.sections[1].attribute("uid"), file);
    } else if (file.ends_with(".uid") && mirror.hashes().contains(owner)) {
      add(trim(read_bytes(mirror.project() / platform::to_path(file))), owner);
    } else if (file.ends_with(".import") && mirror.hashes().contains(owner)) {
      const std::string text = read_bytes(mirror.project() / platform::to_path(file));
      const TextResource settings(text);
      if (const auto* remap = settings.find("remap")) add(remap->text_of("uid"), owner);
    }
  }
  std::erase_if(uids, [&](const auto& uid) { return !mirror.hashes().contains(uid.second); });
  return uids;
}

ProjectTexts editor_indexes(const Project& project,
                            const std::map<std::string, std::string>& files_by_uid) {
  std::vector<std::string> classes{
      class_entry("FeelbenchHooks", "Object", "res://.feelbench/hooks.gd")};
  for (const auto& [path, script] : project.scripts()) {
    if (!script.class_name.empty() && path.ends_with(".gd") && project.has(script.file()) &&
        !project.is_ignored(script.file()))
      classes.push_back(class_entry(script.class_name, named_base(project, &script), path));
  }
  std::string uids;
  append_integer(uids, files_by_uid.size(), 4);
  for (const auto& [uid, file] : files_by_uid) {
    const std::string path = "res://" + file;
    append_integer(uids, uid_number(uid), 8);
    append_integer(uids, path.size(), 4);
    uids += path;
  }
  std::string extensions;
  for (const auto& [file, hash] : project.mirror().hashes()) {
    if (file.ends_with(".gdextension")) extensions += "res://" + file + "\n";
  }
  return {{".godot/global_script_class_cache.cfg", "list=[" + join(classes, ",\n") + "]\n"},
          {std::string(kUidCache), uids},
          {".godot/extension_list.cfg", extensions}};
}

}  // namespace feelbench::godot
