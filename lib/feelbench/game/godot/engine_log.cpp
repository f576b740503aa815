#include "feelbench/game/godot/engine_log.hpp"

#include <charconv>

#include "feelbench/base/text.hpp"

namespace feelbench::godot {
namespace {

/// What follows `mark` in the line. The game may have left text of its own before it.
std::optional<std::string_view> after(std::string_view line, std::string_view mark) {
  const std::size_t at = line.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  return trim(line.substr(at + mark.size()));
}

bool holds(std::string_view line, std::string_view part) { return after(line, part).has_value(); }

}  // namespace

EngineLog::EngineLog(const Project& project, const std::string& scene)
    : project_(project), place_(project.place_of_path(scene, 0)) {}

bool EngineLog::take(std::string& printed) {
  constexpr std::size_t kLongestLine = 1 << 20;
  bool from_driver = false;
  std::size_t begin = 0;
  for (std::size_t end = 0; !is_done() && (end = printed.find('\n', begin)) != std::string::npos;
       begin = end + 1)
    from_driver |= take_line(trim(std::string_view(printed).substr(begin, end - begin)));
  printed.erase(0, printed.size() - begin > kLongestLine ? printed.size() - 100 : begin);
  return from_driver;
}

bool EngineLog::take_line(std::string_view line) {
  if (const auto number = after(line, "@feelbench frame ")) {
    frame_ = static_cast<std::int64_t>(parse_number(*number).value_or(0));
    return stuck_for_ == 0;
  }
  if (const auto rest = after(line, "@feelbench done")) {
    if (stuck_for_ > 0) fail_as_hung();
    answer_ = *rest;
    return true;
  }
  if (!script_error_.empty() && (line.starts_with("*Frame 0") || line.starts_with("at: "))) {
    place_ = place_in(line).value_or(place_);
    if (stuck_for_ > 0) fail_as_hung();
    fail(place_, "the game's script failed: {}", script_error_);
  }
  if (const auto edge = after(line, "@feelbench autoloads ")) in_autoloads_ = edge == "start";
  if (auto reason = after(line, "Debugger Break, Reason: '")) {
    if (reason->ends_with('\'')) reason->remove_suffix(1);
    script_error_ = reason->empty() ? "an error" : *reason;
  } else if (line.starts_with("SCRIPT ERROR: ")) {
    script_error_ = *after(line, "SCRIPT ERROR: ");
  } else if (line.starts_with("ERROR: ")) {
    take_error(*after(line, "ERROR: "));
  } else if (holds(line, "Program crashed")) {
    crashed_ = true;
  } else if (const auto place = crashed_ && !has_crash_place_ ? place_in(line) : std::nullopt) {
    place_ = *place;
    has_crash_place_ = true;
  }
  return false;
}

// Godot goes on after most errors of its own, as it does for the game's players. After these it
// would go on without a part of the game.
void EngineLog::take_error(std::string_view message) {
  last_error_ = message;
  if (in_autoloads_ && holds(message, "busy setting up children")) {
    fail(place_,
         "an autoload's _ready changes the scene's children, which feelbench cannot start as Godot "
         "does; defer that call, as in add_child.call_deferred(node)");
  }
  const auto path = after(message, "res://");
  const auto names = [&](std::string_view extension) {
    return path && (holds(*path, std::string(extension) + " ") ||
                    holds(*path, std::string(extension) + "'") ||
                    holds(*path, std::string(extension) + ".") || path->ends_with(extension));
  };
  const bool is_missing = holds(message, "No loader found") || holds(message, "Failed loading") ||
                          holds(message, "File not found") || holds(message, "file not found");
  if (is_missing && names(".cs")) {
    fail(place_, "the game has C# scripts, and feelbench plays only GDScript: {}", message);
  }
  const bool is_part = names(".gd") || names(".tscn") || names(".scn") || names(".glb") ||
                       names(".gltf") || names(".blend") || names(".fbx");
  if ((is_missing && is_part) || holds(message, "Cannot get class") ||
      holds(message, "Failed to instantiate an autoload") || holds(message, "Parse Error"))
    fail(place_in(message).value_or(place_), "Godot cannot load the game: {}", message);
}

std::optional<Place> EngineLog::place_in(std::string_view line) const {
  const std::size_t begin = line.find("res://");
  if (begin == std::string_view::npos) return std::nullopt;
  for (std::size_t colon = begin + 4;
       (colon = line.find(':', colon + 1)) != std::string_view::npos;) {
    int number = 0;
    std::from_chars(line.data() + colon + 1, line.data() + line.size(), number);
    if (number > 0 && line[colon - 1] != ':')
      return project_.place_of_path(std::string(line.substr(begin, colon - begin)), number);
  }
  return std::nullopt;
}

void EngineLog::fail_as_hung() const {
  fail(place_,
       "the game hangs: {} has not ended after {:.0f} s; if it is only slow, raise game.timeout",
       frame_ < 0 ? "its start" : "a frame", stuck_for_);
}

void EngineLog::fail_as_ended(std::string rest, int status) {
  take(rest += "\n");
  const std::string how =
      status < 0 ? fmt::format("signal {}", -status) : fmt::format("status {}", status);
  fail(place_, "Godot {} with {} while it played the game{}{}",
       crashed_ || status < 0 ? "crashed" : "ended", how,
       last_error_.empty() ? "" : "; its last error was: ", last_error_);
}

}  // namespace feelbench::godot
