#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/game/game.hpp"
#include "feelbench/game/godot/holders.hpp"

namespace feelbench::godot {

/// A site, and the bytes that stand there.
struct WrittenValue {
  ValueSite site;
  std::string_view text;
};

/// The sections of scenes and resources that can set a holder's properties.
class PropertySites {
 public:
  PropertySites(const Project& project, const std::vector<Holder>& all, const Holder& holder);

  /// The value that wins, if any section sets the property.
  [[nodiscard]] std::optional<WrittenValue> find(std::string_view property) const;
  /// Where the editor would add it, if the holder comes from a file.
  [[nodiscard]] std::optional<WrittenValue> place_to_add(std::string_view property) const;

 private:
  struct Entry {
    std::string file;
    const TextResource* resource = nullptr;
    const TextResource::Section* section = nullptr;
  };

  void add_node(std::string file, const std::string& path);
  void add_resource(const std::string& file, const std::string& id);
  void add_original(const std::vector<Holder>& all, const Holder& copy);
  [[nodiscard]] static ValueSite::Kind kind_of(const Entry& entry);

  const Project& project_;
  std::vector<Entry> entries_;  ///< The one that wins first.
};

/// A member's first value in its script, which must have one.
WrittenValue initial_value(const GdScript& script, const GdScript::Member& member);

/// A setting in project.godot, or the place to add it.
WrittenValue project_setting(const Project& project, std::string_view section,
                             std::string_view key);

}  // namespace feelbench::godot
