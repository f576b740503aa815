#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace feelbench::levels {

/// A Tiled property or an LDtk field. Flags and numbers are kept as text too, since designers write
/// them either way.
struct Property {
  /// True for true, yes, on, 1 and no value at all; false for false, no, off, none and 0.
  [[nodiscard]] std::optional<bool> truth() const;
  /// Whether its value says what a thing is, as in `kind = rock`, unlike `sound = water`.
  [[nodiscard]] bool names_a_kind() const;
  bool operator==(const Property&) const = default;

  std::string name;
  std::string value;
};

/// What a designer called something. A scenario can select it by any of these.
struct Labels {
  /// Replaces any property of the same name.
  void set(Property property);
  /// Takes the class, tags and properties of `defaults` that it lacks.
  void inherit(const Labels& defaults);
  /// Its name, its class, its tags, and the values of properties that name a kind.
  [[nodiscard]] std::vector<std::string> names() const;
  /// `names`, and its properties that are true.
  [[nodiscard]] std::vector<std::string> words() const;
  /// The memory that a copy takes.
  [[nodiscard]] std::int64_t bytes() const;

  std::string name{};
  std::string type{};               ///< A class, an entity's identifier or an IntGrid value's.
  std::vector<std::string> tags{};  ///< LDtk's tags, and the group of an IntGrid value.
  std::vector<Property> properties{};
};

/// The words of a label in lower case, without digits or a namespace: "nez:isOneWay2" gives "is",
/// "one" and "way".
std::vector<std::string> split_label(std::string_view label);

}  // namespace feelbench::levels
