#include "feelbench/game/godot/controls.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "feelbench/base/text.hpp"
#include "feelbench/game/names.hpp"

namespace feelbench::godot {
namespace {

/// Constants whose values follow one another.
struct CodeRun {
  const char* kind;
  std::string_view prefix;
  int first;
  std::string_view names;
};

constexpr int kSpecialKey = 1 << 22;
constexpr std::array<CodeRun, 6> kCodeRuns{{
    {"key", "KEY_", ' ',
     "SPACE EXCLAM QUOTEDBL NUMBERSIGN DOLLAR PERCENT AMPERSAND APOSTROPHE PARENLEFT PARENRIGHT "
     "ASTERISK PLUS COMMA MINUS PERIOD SLASH 0 1 2 3 4 5 6 7 8 9 COLON SEMICOLON LESS EQUAL "
     "GREATER QUESTION AT A B C D E F G H I J K L M N O P Q R S T U V W X Y Z BRACKETLEFT "
     "BACKSLASH BRACKETRIGHT ASCIICIRCUM UNDERSCORE QUOTELEFT"},
    {"key", "KEY_", kSpecialKey + 1,
     "ESCAPE TAB BACKTAB BACKSPACE ENTER KP_ENTER INSERT DELETE PAUSE PRINT SYSREQ CLEAR HOME END "
     "LEFT UP RIGHT DOWN PAGEUP PAGEDOWN SHIFT CTRL META ALT CAPSLOCK NUMLOCK SCROLLLOCK F1 F2 F3 "
     "F4 F5 F6 F7 F8 F9 F10 F11 F12"},
    {"key", "KEY_KP_", kSpecialKey + 0x81,
     "MULTIPLY DIVIDE SUBTRACT PERIOD ADD 0 1 2 3 4 5 6 7 8 9"},
    {"mouse_button", "MOUSE_BUTTON_", 1,
     "LEFT RIGHT MIDDLE WHEEL_UP WHEEL_DOWN WHEEL_LEFT WHEEL_RIGHT XBUTTON1 XBUTTON2"},
    {"joy_button", "JOY_BUTTON_", 0,
     "A B X Y BACK GUIDE START LEFT_STICK RIGHT_STICK LEFT_SHOULDER RIGHT_SHOULDER DPAD_UP "
     "DPAD_DOWN DPAD_LEFT DPAD_RIGHT"},
    {"joy_axis", "JOY_AXIS_", 0, "LEFT_X LEFT_Y RIGHT_X RIGHT_Y TRIGGER_LEFT TRIGGER_RIGHT"},
}};

/// Godot gives every project some seventy actions for its menus.
bool is_used_action(const Project& project, const std::string& action) {
  if (!action.starts_with("ui_") || project.has_string(action)) return true;
  const std::string quoted = '"' + action + '"';
  return std::any_of(project.resources().begin(), project.resources().end(), [&](const auto& file) {
    return file.second.text.find(quoted) != std::string_view::npos;
  });
}

}  // namespace

Controls::Controls(const Project& project, const Json& actions,
                   const std::vector<const GdScript*>& scripts) {
  for (const Json& action : actions.items()) {
    std::string name = spelled_for_scripts(action.text());
    if (is_word_of_timeline(name)) name += "_action";
    add({name, false, is_used_action(project, action.text())}, "action", action);
  }
  std::set<std::string_view> words;
  for (const GdScript* script : scripts) {
    for (const GdScript::Token& token : script->tokens) words.insert(token.text);
  }
  for (const CodeRun& run : kCodeRuns) {
    int code = run.first;
    for (const std::string_view part : split(run.names, ' ')) {
      const std::string name = fmt::format("{}{}", run.prefix, part);
      add({name, run.prefix == "JOY_AXIS_", words.contains(name)}, run.kind, code++);
    }
  }
  for (const char* name : {"mouse", "mouse_motion"}) add({name, true, false}, name, "");
}

void Controls::add(GameInput input, const char* kind, const Json& control) {
  if (events_.try_emplace(input.name, kind, control).second) inputs_.push_back(std::move(input));
}

Json Controls::describe_all() const {
  Json all = Json::list();
  for (const GameInput& input : inputs_) {
    const auto& [kind, control] = events_.at(input.name);
    all.push(Json::list({input.name, kind, control, input.is_used}));
  }
  return all;
}

Json Controls::describe(const GamePlay::Change& change) const {
  const auto& [kind, control] = events_.at(change.input);
  return Json::list({change.frame, kind, control, change.value.x, change.value.y});
}

}  // namespace feelbench::godot
