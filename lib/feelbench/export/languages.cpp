#include "feelbench/export/languages.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include "feelbench/base/text.hpp"
#include "feelbench/base/utf8.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench {
namespace {

/// How one language writes a file of constants. The patterns take {name} and {value}.
struct Language {
  std::string_view format;
  std::string_view comment;
  std::string_view opening;
  std::string_view indent;
  std::string_view constant;
  std::string_view closing;
  std::string_view taken_constants;
  std::string_view taken_containers;
};

/// Keywords, and the names in capitals among the types and classes of Godot 3 and 4, and among the
/// constants of `Object`.
constexpr std::string_view kGodotNames =
    " _ PI TAU INF NAN AABB RID CCDIK3D FABRIK3D IP JSON JSONRPC OS UPNP XRVRS "
    "CONNECT_APPEND_SOURCE_OBJECT CONNECT_DEFERRED CONNECT_ONE_SHOT CONNECT_ONESHOT "
    "CONNECT_PERSIST "
    "CONNECT_REFERENCE_COUNTED NOTIFICATION_EXTENSION_RELOADED NOTIFICATION_POSTINITIALIZE "
    "NOTIFICATION_PREDELETE ";

constexpr std::string_view kCSharpMembers =
    " Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString ";

/// Keywords, and what a class outside any namespace would hide from all of a game's scripts.
constexpr std::string_view kCSharpNames =
    " abstract as async await base bool break byte case catch char checked class const continue "
    "decimal default delegate do double dynamic else enum event explicit extension extern false "
    "file "
    "finally fixed float for foreach goto if implicit in int interface internal is lock long "
    "namespace new null object operator out override params partial private protected public "
    "readonly record ref required return sbyte scoped sealed short sizeof stackalloc static string "
    "struct switch this throw true try typeof uint ulong unchecked unsafe ushort using var virtual "
    "void volatile while Animation Animator Application Camera CharacterController Collider Color "
    "Debug Engine GameObject Godot Input Math Mathf MonoBehaviour Motion Node Object Physics "
    "Physics2D Quaternion Random Rigidbody Rigidbody2D Screen System Time Transform Unity "
    "UnityEditor UnityEngine Vector2 Vector3 ";

/// Keywords, and the macros and global names that a game's source is likely to have included.
constexpr std::string_view kCppNames =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t "
    "char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr "
    "constinit continue decltype default delete do double dynamic_cast else enum explicit export "
    "extern false float for friend goto if inline int long mutable namespace new noexcept not "
    "not_eq "
    "nullptr operator or or_eq private protected public register reinterpret_cast requires return "
    "short signed sizeof static static_assert static_cast struct switch template this thread_local "
    "throw true try typedef typeid typename typeof union unsigned using virtual void volatile "
    "wchar_t while xor xor_eq EOF FALSE FILE INFINITY NAN NULL TRUE abs clock cos errno exit exp "
    "floor free index linux log main pow rand random round signal sin sqrt std system tan time "
    "unix ";

constexpr std::array<Language, 3> kLanguages{{
    {"godot", "#", "", "", "const {name} = {value}\n", "", kGodotNames, ""},
    {"csharp", "//", "public static class {name}\n{{\n", "    ",
     "public const float {name} = {value}f;\n", "}}\n", kCSharpMembers, kCSharpNames},
    {"cpp", "//", "#pragma once\n\nnamespace {name} {{\n\n", "",
     "constexpr double k{name} = {value};\n", "\n}}  // namespace {name}\n", "", kCppNames},
}};

bool is_among(std::string_view names, const std::string& name) {
  return names.find(" " + name + " ") != std::string_view::npos;
}

/// Puts `replacement(code)` in place of each character for which it gives any text.
template <class Replacement>
std::string replace_characters(std::string text, const Replacement& replacement) {
  for (std::size_t at = 0; (at = find_non_utf8(text)) != std::string::npos;) text[at] = '_';
  std::string replaced;
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at]);
    const auto ones = static_cast<unsigned>(std::countl_one(lead));
    const std::string character = text.substr(at, std::max(ones, 1U));
    unsigned code = lead & (0x7FU >> ones);
    for (const char byte : character.substr(1))
      code = code << 6U | (static_cast<unsigned>(byte) & 0x3FU);
    const std::string other = replacement(code);
    replaced += other.empty() ? character : other;
    at += character.size();
  }
  return replaced;
}

/// Text that cannot end its comment, draw the next line into it, or turn the line round.
std::string comment_text(const std::string& written) {
  const std::string text(trim(replace_characters(written, [](unsigned code) {
    const bool controls = code < ' ' || (code >= 0x7F && code < 0xA0) ||
                          (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return controls ? " " : "";
  })));
  return text.ends_with('\\') || text.ends_with("?\?/") ? text + "." : text;
}

/// Symbols become their codes, as in "u00B0". So does all but ASCII for Godot, whose version 3
/// takes nothing else.
std::string letters_only(const std::string& name, bool ascii) {
  return replace_characters(name, [&](unsigned code) {
    const bool is_letter = (code >= 0xC0 && code < 0x2C2 && code != 0xD7 && code != 0xF7) ||
                           (code >= 0x391 && code < 0x3F6) || (code >= 0x400 && code < 0x482) ||
                           (code >= 0x3041 && code < 0x3097) || (code >= 0x30A1 && code < 0x30FB) ||
                           (code >= 0x4E00 && code < 0xA000) || (code >= 0xAC00 && code < 0xD7A4);
    return code < 0x80 || (is_letter && !ascii) ? "" : fmt::format("u{:04X}", code);
  });
}

/// From jump_speed or jumpSpeed: JUMP_SPEED for Godot, and JumpSpeed for the others.
std::string constant_name(const std::string& written, bool godot) {
  std::string name;
  char before = '_';
  for (const char letter : written) {
    if (godot && before >= 'a' && before <= 'z' && letter >= 'A' && letter <= 'Z') name += '_';
    const bool raised = (godot || before == '_') && letter >= 'a' && letter <= 'z';
    if (godot || letter != '_') name += raised ? static_cast<char>(letter - 'a' + 'A') : letter;
    before = letter;
  }
  name = letters_only(name, godot);
  return is_identifier(name) ? name : "Value" + name;
}

/// From JUMP_SPEED or Walk.speed: jump_speed and Walk_speed.
std::string as_words(std::string name) {
  const bool in_capitals = name.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
  for (char& letter : name) {
    if (letter == '.') letter = '_';
    if (in_capitals && letter >= 'A' && letter <= 'Z')
      letter = static_cast<char>(letter - 'A' + 'a');
  }
  return name;
}

/// Gives each value the name that it is written by. `language` is null for JSON.
void choose_names(std::vector<ExportedValue>& values, const Language* language,
                  const std::string& container) {
  const bool godot = language != nullptr && language->format == "godot";
  const std::string_view suffix = language == nullptr ? "_value" : godot ? "_VALUE" : "Value";
  const auto is_reserved = [&](const std::string& name) {
    return language != nullptr && (is_among(language->taken_constants, name) ||
                                   (language->format == "csharp" && name == container));
  };
  std::set<std::string> taken;
  std::vector<ExportedValue*> giving_way;
  for (ExportedValue& value : values) {
    const std::string name =
        language == nullptr
            ? value.name
            : constant_name(value.is_games ? as_words(value.name) : value.name, godot);
    if (value.is_setting || is_reserved(name)) {
      giving_way.push_back(&value);
    } else if (!taken.insert(name).second) {
      fail(value.place, "'{}' would be written as {}, which is taken", value.name, name);
    }
    value.name = name;
  }
  for (ExportedValue* value : giving_way) {
    while (is_reserved(value->name) || !taken.insert(value->name).second) value->name += suffix;
  }
}

std::string container_name(const Language& language, const std::string& wanted) {
  const std::string name = letters_only(wanted, false);
  // Compilers keep names such as __FILE__ and __arglist for themselves.
  return is_among(language.taken_containers, name) || name.starts_with("__") ? name + "Values"
                                                                             : name;
}

}  // namespace

std::string write_values(std::vector<ExportedValue> values, std::string_view format,
                         const std::string& heading, const std::string& container,
                         std::vector<std::string>& warnings) {
  const auto language = std::ranges::find(kLanguages, format, &Language::format);
  if (language == kLanguages.end()) {
    choose_names(values, nullptr, container);
    Json object = Json::object();
    for (const ExportedValue& value : values) object[value.name] = value.value;
    return object.dump(true) + "\n";
  }
  const std::string name = container_name(*language, container);
  if (name != container && !language->opening.empty())
    warnings.push_back(
        fmt::format("'{}' is not free in that language, so it is {}", container, name));
  choose_names(values, &*language, name);
  const auto fill = [](std::string_view pattern, const std::string& word,
                       const std::string& value) {
    return fmt::format(fmt::runtime(pattern), fmt::arg("name", word), fmt::arg("value", value));
  };
  std::string text = fmt::format("{} {}\n\n", language->comment, comment_text(heading));
  text += fill(language->opening, name, {});
  for (const ExportedValue& value : values) {
    std::string number;
    append_number(number, value.value);
    // Whole numbers would divide as integers.
    if (number.find_first_of(".e") == std::string::npos) number += ".0";
    if (!value.note.empty())
      text +=
          fmt::format("{}{} {}\n", language->indent, language->comment, comment_text(value.note));
    text.append(language->indent).append(fill(language->constant, value.name, number));
  }
  return text + fill(language->closing, name, {});
}

}  // namespace feelbench
