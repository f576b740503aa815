#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "feelbench/game/godot/project.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench::godot {

/// A node, a resource or a class that holds values of the player's, as survey.gd found it.
struct Holder {
  /// The script that declares a member, and the declaration; nulls if none does.
  [[nodiscard]] std::pair<const GdScript*, const GdScript::Member*> declaration_of(
      std::string_view member) const;
  /// Where its own functions first assign a member, if they do. Its setter does not count.
  [[nodiscard]] std::optional<Place> assignment_of(const Project& project,
                                                   std::string_view member) const;

  std::string name;  ///< Dotted, from the player's or an autoload's.
  bool is_players = false;
  bool is_class = false;
  std::vector<const GdScript*> scripts;  ///< Its own first, then those that it extends.
  /// The files of the scenes that can set its properties, the outermost first, and its path there.
  std::vector<std::pair<std::string, std::string>> scenes;
  std::string resource;  ///< Its path, if it is a resource that has one.
  std::vector<std::string> built_in;
  Json values;  ///< Each member's `type` and `value` once the game has started.
};

/// The player first.
std::vector<Holder> read_holders(const Project& project, const Json& survey);

/// Whether a script of the player's has this word.
bool player_has_word(const std::vector<Holder>& holders, std::string_view word);

}  // namespace feelbench::godot
