#include "feelbench/game/godot/scene_search.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

namespace feelbench::godot {
namespace {

using Files = std::vector<std::string>;

bool is_body(const TextResource::Section& node) {
  const std::string type = node.attribute("type");
  return type.starts_with("CharacterBody") || type.starts_with("RigidBody");
}

/// Whether the scene is a body, and no level with one in it.
bool is_a_body(const TextResource& scene) {
  const TextResource::Section* root = scene.find_node(".");
  return root != nullptr && is_body(*root);
}

/// What the project's files tell of its scenes, without running any.
class SceneMap {
 public:
  explicit SceneMap(const Project& project) : project_(project) {
    read_names();
    for (const auto& [file, scene] : project.resources()) {
      if (has_own_player(file, scene)) players_.insert(file);
    }
    measure_distances();
  }

  [[nodiscard]] Files with_a_player() const {
    std::set<std::string> found = players_;
    for (std::size_t known = 0; std::exchange(known, found.size()) != found.size();) {
      for (const auto& entry : project_.resources()) {
        const std::string& file = entry.first;
        const TextResource& scene = entry.second;
        const auto is_one = [&](const TextResource::Section& node) {
          return found.contains(project_.external_file(scene, node.attribute("instance")));
        };
        if (std::any_of(scene.sections.begin(), scene.sections.end(), is_one) ||
            (file.ends_with(".tscn") && makes_a_player(file)))
          found.insert(file);
      }
    }
    Files files(found.begin(), found.end());
    const auto rank = [&](const std::string& file) {
      return std::pair(is_a_body(*project_.resource(file)),
                       is_reached(file) ? distances_.at(file) : SIZE_MAX);
    };
    std::stable_sort(files.begin(), files.end(),
                     [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
    return files;
  }

  [[nodiscard]] bool is_reached(const std::string& file) const { return distances_.contains(file); }
  [[nodiscard]] bool has_one_player() const { return players_.size() == 1; }

 private:
  void read_names() {
    const auto note = [&](const std::string& from, const std::string& file) {
      if (!file.empty()) named_by_[from].insert(file);
    };
    for (const auto& [file, resource] : project_.resources()) {
      for (const TextResource::Section& section : resource.sections) {
        if (section.tag == "ext_resource")
          note(file, project_.external_file(resource, section.attribute("id")));
        if (file == "project.godot" && section.tag != "application" && section.tag != "autoload")
          continue;
        for (const TextResource::Property& property : section.properties) {
          if (property.value.find("://") == std::string_view::npos) continue;
          const std::string path = unquoted(property.value);
          note(file, project_.file_of(path.substr(path.starts_with('*') ? 1 : 0)));
        }
      }
    }
    for (const auto& [path, script] : project_.scripts()) {
      const std::string folder = script.file().substr(0, script.file().rfind('/') + 1);
      for (const GdScript::Token& token : script.tokens) {
        if (token.kind != GdScript::Token::Kind::string) continue;
        const std::string text(string_contents(token.text));
        note(script.file(), project_.file_of(text));
        note(script.file(), project_.file_of(folder + text));
      }
    }
  }

  [[nodiscard]] const std::set<std::string>& named_by(const std::string& file) const {
    static const std::set<std::string> none;
    const auto found = named_by_.find(file);
    return found == named_by_.end() ? none : found->second;
  }

  void measure_distances() {
    Files ring{"project.godot"};
    for (std::size_t distance = 0; !ring.empty(); ++distance) {
      for (const std::string& file : std::exchange(ring, {})) {
        for (const std::string& next : named_by(file)) {
          if (distances_.try_emplace(next, distance).second) ring.push_back(next);
        }
      }
    }
  }

  [[nodiscard]] bool has_own_player(const std::string& file, const TextResource& scene) const {
    if (!std::any_of(scene.sections.begin(), scene.sections.end(), is_body)) return false;
    const std::set<std::string>& used = named_by(file);
    return std::any_of(project_.scripts().begin(), project_.scripts().end(), [&](const auto& each) {
      const std::string& own = each.second.file();
      return (own == file || used.contains(own)) && reads_input(&each.second);
    });
  }

  /// Whether the scene, or a script of its own, names a player's scene.
  [[nodiscard]] bool makes_a_player(const std::string& file) const {
    const auto names_one = [&](const std::string& user) {
      return std::any_of(players_.begin(), players_.end(), [&](const std::string& player) {
        return named_by(user).contains(player) && is_a_body(*project_.resource(player));
      });
    };
    const std::set<std::string>& used = named_by(file);
    return names_one(file) || std::any_of(used.begin(), used.end(), [&](const std::string& each) {
             return each.ends_with(".gd") && names_one(each);
           });
  }

  const Project& project_;
  std::map<std::string, std::set<std::string>> named_by_;
  /// In steps from one file to another that it names, from the main scene or an autoload.
  std::map<std::string, std::size_t> distances_;
  std::set<std::string> players_;  ///< The scenes that have both the body and its script.
};

std::vector<std::string> paths_of(Files files) {
  for (std::string& file : files) file.insert(0, "res://");
  return files;
}

}  // namespace

bool reads_input(const GdScript* script) {
  return script != nullptr && (script->has_word("Input") || script->has_word("InputEvent") ||
                               script->has_word("_input") || script->has_word("_unhandled_input"));
}

std::vector<std::string> scenes_with_a_player(const Project& project) {
  return paths_of(SceneMap(project).with_a_player());
}

std::vector<std::string> stand_ins_for_main_scene(const Project& project) {
  const SceneMap map(project);
  Files files = map.with_a_player();
  if (!map.has_one_player())
    std::erase_if(files, [&](const std::string& file) { return !map.is_reached(file); });
  return paths_of(std::move(files));
}

}  // namespace feelbench::godot
