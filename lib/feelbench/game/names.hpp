#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "feelbench/game/game.hpp"

namespace feelbench {

/// A game's name for something as scripts can write it: "move left" is "move_left". Dots stay if
/// the name `is_path`.
std::string spelled_for_scripts(std::string_view name, bool is_path = false);

/// Whether a timeline means something else by it, so that a game's input needs another name.
bool is_word_of_timeline(std::string_view name);

/// The channel, less its actor's name, for a variable at a dotted path from the player. One that
/// would hide a channel or a measure of every actor starts with "own_".
std::string name_for_variable(std::string_view path);

/// For a message: the first dozen, and how many more there are.
std::string list_some(std::vector<std::string> names);

/// Gives each parameter its `name`.
void name_parameters(std::vector<GameParameter>& parameters);

/// The parameter that can be set and has just this `name`; null if there is none.
const GameParameter* listed_parameter(const GameInfo& game, std::string_view name);

/// In the user's own folder.
Place place_of(const GameInfo& game, const ValueSite& site);

/// The parameter that has a full name which ends in `name`; null if there is none. Fails if several
/// do, or if it cannot be set.
const GameParameter* find_game_parameter(const GameInfo& game, const SourceText& name);

}  // namespace feelbench
