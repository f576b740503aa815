#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace feelbench::godot {

/// A scene, a resource, an `.import` file or `project.godot`, cut into sections and properties.
/// Values stay as written, as views of the text, which must outlive this.
struct TextResource {
  struct Property {
    std::string_view key;
    std::string_view value;
  };
  struct Section {
    /// The last that has this key; null if none does.
    [[nodiscard]] const Property* find(std::string_view key) const;
    /// A property's or else the heading's value, unquoted; empty if there is none.
    [[nodiscard]] std::string text_of(std::string_view key) const;
    [[nodiscard]] std::string attribute(std::string_view key) const;

    std::string_view heading{};  ///< With its brackets. Empty for what comes before the first.
    std::string_view tag{};
    std::vector<Property> attributes{};
    std::vector<Property> properties{};
  };

  explicit TextResource(std::string_view whole);

  /// The last with this tag and, unless `id` is empty, this id.
  [[nodiscard]] const Section* find(std::string_view tag, std::string_view id = {}) const;
  /// `path` is from the scene's root, which is ".".
  [[nodiscard]] const Section* find_node(std::string_view path) const;

  std::string_view text;
  std::vector<Section> sections;
};

/// The text of the first string in a value, such as the id in `ExtResource("1_a")`; the value
/// itself if it holds none.
std::string unquoted(std::string_view value);

/// The line, from 1, on which a byte of a text stands.
int line_at(std::string_view text, std::size_t offset);

}  // namespace feelbench::godot
