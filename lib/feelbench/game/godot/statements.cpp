#include "feelbench/game/godot/statements.hpp"

#include <map>
#include <set>
#include <utility>

namespace feelbench::godot {
namespace {

std::string_view in_our_words(std::string_view word) {
  static const std::map<std::string_view, std::string_view> words{
      {"velocity", "vel"},
      {"linear_velocity", "vel"},
      {"position", "pos"},
      {"global_position", "pos"},
      {"rotation", "facing"},
      {"rotation_degrees", "facing"},
      {"global_rotation", "facing"},
      {"delta", "dt"},
      {"_delta", "dt"},
      {"Input", "input"},
      {"is_action_just_pressed", "pressed"},
      {"is_action_pressed", "held"},
      {"is_on_floor", "grounded"},
      {"normalized", "normalize"},
      {"direction_to", "normalize"},
      {"signf", "sign"},
      {"lerpf", "lerp"},
      {"basis", "pitch"},
  };
  const auto found = words.find(word);
  return found == words.end() ? word : found->second;
}

/// What a child's script usually calls it.
bool is_the_player(std::string_view word) {
  return word == "self" || word == "owner" || word == "player" || word == "character" ||
         word == "body" || word == "parent";
}

bool moves_the_body(std::string_view function) {
  return function == "set_velocity" || function == "move_and_collide" || function == "translate" ||
         function.starts_with("apply_central_") || function == "apply_force" ||
         function == "apply_impulse";
}

/// The tokens from `first` up to `end`, within `function`. A `return` writes the function's name.
GameStatement read_statement(const GdScript& script, std::size_t first, std::size_t end,
                             std::string_view function) {
  GameStatement statement;
  const bool declares = script.token_text(first) == "var";
  for (std::size_t at = first; at < end; ++at) {
    if (script.tokens[at].kind != GdScript::Token::Kind::word) continue;
    const std::string_view word = script.token_text(at);
    std::string name(in_our_words(word));
    if (const std::string_view node = script.token_text(at - 2);
        (name == "pos" || name == "facing") && script.token_text(at - 1) == "." &&
        !is_the_player(node))
      name = fmt::format("{}.{}", node, name);
    const std::string_view part = script.token_text(at + 2);
    if (script.token_text(at + 1) == "." && (part == "x" || part == "y" || part == "z")) {
      name += fmt::format(".{}", part);
      at += 2;
    }
    const std::string_view next = script.token_text(at + 1);
    const bool updates = next == "+=" || next == "-=" || next == "*=" || next == "/=";
    const bool assigns = declares ? at == first + 1 : next == "=";
    if (assigns || updates) statement.writes.push_back(name);
    if (!assigns) statement.reads.push_back(name);
    if (word == "return") statement.writes.emplace_back(function);
    if (moves_the_body(word)) statement.writes.emplace_back("vel");
  }
  return statement;
}

}  // namespace

std::vector<GameStatement> read_statements(const Project& project,
                                           const std::vector<Holder>& holders) {
  std::vector<GameStatement> statements;
  std::vector<std::string_view> functions;
  std::set<const GdScript*> seen;
  for (const Holder& holder : holders) {
    for (const GdScript* script : holder.scripts) {
      if (!holder.is_players || !seen.insert(script).second) continue;
      const std::vector<GdScript::Token>& tokens = script->tokens;
      std::string_view function;
      for (std::size_t first = 0, end = 1; first < tokens.size(); first = end++) {
        while (end < tokens.size() && !tokens[end].starts) ++end;
        if (!tokens[first].indented) {
          function = tokens[first].text == "func" ? script->token_text(first + 1) : "";
        } else if (!function.empty()) {
          statements.push_back(read_statement(*script, first, end, function));
          statements.back().place = project.place(script->file(), tokens[first].line);
          functions.push_back(function);
        }
      }
    }
  }

  std::set<std::string, std::less<>> per_frame{"_process"};
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::size_t i = 0; i < statements.size(); ++i) {
      if (statements[i].per_frame || !per_frame.contains(functions[i])) continue;
      statements[i].per_frame = grew = true;
      per_frame.insert(statements[i].reads.begin(), statements[i].reads.end());
    }
  }
  return statements;
}

}  // namespace feelbench::godot
