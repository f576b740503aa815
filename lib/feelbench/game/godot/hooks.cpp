#include "feelbench/game/godot/hooks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

namespace feelbench::godot {
namespace {

struct Substitute {
  std::string_view owner;
  std::string_view member;
  std::string_view hook;
};

constexpr std::array<Substitute, 14> kSubstitutes{{
    {"Time", "get_ticks_msec", "get_ticks_msec"},
    {"Time", "get_ticks_usec", "get_ticks_usec"},
    {"Time", "get_unix_time_from_system", "get_unix_time_from_system"},
    {"Engine", "get_process_frames", "get_process_frames"},
    {"Engine", "get_frames_drawn", "get_process_frames"},
    {"Engine", "get_physics_frames", "get_physics_frames"},
    {"Engine", "get_frames_per_second", "get_frames_per_second"},
    {"Input", "mouse_mode", "mouse_mode"},
    {"Input", "get_mouse_mode", "get_mouse_mode"},
    {"Input", "set_mouse_mode", "set_mouse_mode"},
    {"DisplayServer", "mouse_get_mode", "get_mouse_mode"},
    {"DisplayServer", "mouse_set_mode", "set_mouse_mode"},
    {"RandomNumberGenerator", "new", "generator"},
    {"Thread", "new", "thread"},
}};

/// The word that play.gd has for the way in which a call can end a run; empty if it cannot.
std::string_view cause_of_loss(std::string_view call) {
  if (call == "queue_free" || call == "free") return "freed";
  if (call == "remove_child") return "removed";
  if (call == "paused" || call == "set_pause") return "paused";
  if (call.starts_with("change_scene_to") || call.ends_with("load_current_scene")) return "changed";
  return call == "quit" ? "quit" : "";
}

/// Adds a call after the statement whose tokens are from `first` to `end`, if it could end a run.
void add_note(const GdScript& script, std::size_t first, std::size_t end,
              std::vector<TextEdit>& edits) {
  const GdScript::Token& last = script.tokens[end - 1];
  if (!script.tokens[first].in_function || last.text == ":" || last.text == ";") return;
  std::string_view cause;
  int line = 0;
  for (std::size_t at = first; at < end; ++at) {
    const GdScript::Token& token = script.tokens[at];
    // After a declaration, only another may follow.
    for (const std::string_view keyword :
         {"var", "const", "signal", "enum", "func", "get", "set"}) {
      if (token.depth == 0 && token.text == keyword && script.token_text(at - 1) != ".") return;
    }
    const bool is_string = token.kind == GdScript::Token::Kind::string;
    const std::string_view found =
        cause_of_loss(is_string ? string_contents(token.text) : token.text);
    if (found.empty() || (token.text == "paused" && !script.is_assigned_at(at))) continue;
    cause = found;
    line = token.line;
  }
  if (cause.empty() || script.file().find_first_of("'\"\\") != std::string::npos) return;
  const std::size_t offset = script.offset_of(last.text) + last.text.size();
  edits.push_back(
      {offset, offset,
       fmt::format("; FeelbenchHooks.note('{}', '{}', {})", cause, script.file(), line)});
}

/// Where the receiver starts in `a.b.get_tree().create_timer(`, whose last word is at `call`.
/// Nothing if it is written in any other way.
std::optional<std::size_t> start_of_timer_call(const GdScript& script, std::size_t call) {
  if (call < 4 || script.token_text(call - 4) != "get_tree" || script.token_text(call + 1) != "(")
    return std::nullopt;
  std::size_t first = call - 4;
  while (first > 1 && script.token_text(first - 1) == "." &&
         script.tokens[first - 2].kind == GdScript::Token::Kind::word)
    first -= 2;
  const std::string_view before = script.token_text(first - 1);
  if (before == "." || before == "$" || before == "%" || before == "/") return std::nullopt;
  return first;
}

void keep_timer(const GdScript& script, std::size_t call, std::vector<TextEdit>& edits) {
  const std::optional<std::size_t> first = start_of_timer_call(script, call);
  if (!first) return;
  std::size_t close = call + 2;
  while (close < script.tokens.size() && script.tokens[close].depth > script.tokens[call].depth)
    ++close;
  if (close == script.tokens.size()) return;
  const std::size_t begin = script.offset_of(script.tokens[*first].text);
  const std::size_t end = script.offset_of(script.tokens[close].text);
  edits.push_back({begin, begin, "FeelbenchHooks.keep("});
  edits.push_back({end, end, ")"});
}

}  // namespace

bool outlasts_its_run(const GdScript& script) {
  for (std::size_t at = 0; at < script.tokens.size(); ++at) {
    const std::string_view word = script.tokens[at].text;
    if (word == "WorkerThreadPool" || word == "load_resource_pack" || word == "multiplayer_peer" ||
        word == "set_multiplayer_peer")
      return true;
    if (word == "create_timer" && script.token_text(at - 1) == "." &&
        !start_of_timer_call(script, at))
      return true;
  }
  return false;
}

std::string edited(std::string_view text, std::vector<TextEdit> edits) {
  std::stable_sort(edits.begin(), edits.end(),
                   [](const TextEdit& a, const TextEdit& b) { return a.begin < b.begin; });
  std::string result;
  std::size_t done = 0;
  for (const TextEdit& edit : edits) {
    if (edit.begin < done) continue;
    result.append(text.substr(done, edit.begin - done)).append(edit.text);
    done = edit.end;
  }
  return result.append(text.substr(done));
}

std::vector<TextEdit> hook_edits(const GdScript& script, bool defines_randomize) {
  std::vector<TextEdit> edits;
  const auto replace = [&](std::size_t first, std::size_t last, std::string text) {
    const std::string_view end = script.tokens[last].text;
    edits.push_back({script.offset_of(script.tokens[first].text),
                     script.offset_of(end) + end.size(), std::move(text)});
  };
  for (std::size_t at = 0, first = 0; at < script.tokens.size(); ++at) {
    const std::string_view word = script.tokens[at].text;
    const std::string_view before = script.token_text(at - 1);
    if (script.token_text(at + 1) == "." && before != ".") {
      for (const Substitute& substitute : kSubstitutes) {
        if (word == substitute.owner && script.token_text(at + 2) == substitute.member)
          replace(at, at + 2, fmt::format("FeelbenchHooks.{}", substitute.hook));
      }
    } else if (word == "randomize" && before != "func" && script.token_text(at + 1) == "(" &&
               script.token_text(at + 2) == ")") {
      if (before != ".") replace(at, at, "FeelbenchHooks.reseed");
      if (before == "." && !defines_randomize)
        replace(at, at + 2, "set_seed(FeelbenchHooks.next_seed())");
    } else if (word == "create_timer") {
      keep_timer(script, at, edits);
    } else if (word == "breakpoint") {
      replace(at, at, "pass");
    }
    if (at + 1 == script.tokens.size() || script.tokens[at + 1].starts) {
      add_note(script, first, at + 1, edits);
      first = at + 1;
    }
  }
  return edits;
}

}  // namespace feelbench::godot
