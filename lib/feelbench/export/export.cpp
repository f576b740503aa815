#include "feelbench/export/export.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <filesystem>
#include <map>
#include <set>

#include "feelbench/base/text.hpp"
#include "feelbench/export/parameter_uses.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/scenario/overwrite.hpp"

namespace feelbench {
namespace {

struct ExportedValue {
  std::string name;
  const Parameter* parameter = nullptr;
  double value = 0;
  std::string note{};
};

/// How one language writes a file of constants. The patterns take {name} and {value}.
struct Language {
  std::string_view format;
  std::string_view comment;
  std::string_view opening;
  std::string_view indent;
  std::string_view constant;
  std::string_view closing;
};

constexpr std::array<Language, 3> kLanguages{{
    {"godot", "#", "", "", "const {name} = {value}\n", ""},
    {"csharp", "//", "public static class {name}\n{{\n", "    ",
     "public const float {name} = {value}f;\n", "}}\n"},
    {"cpp", "//", "#pragma once\n\nnamespace {name} {{\n\n", "",
     "constexpr double k{name} = {value};\n", "\n}}  // namespace {name}\n"},
}};

std::vector<ExportedValue> choose_values(const Setup& setup, const std::string& wanted) {
  const Model& model = *setup.model;
  if (!wanted.empty() && model.find_actor(wanted) == nullptr) {
    std::vector<std::string> known;
    known.reserve(model.actors.size());
    for (const auto& actor : model.actors) known.push_back(actor->name);
    fail({}, "there is no actor '{}'{}", wanted, suggest(wanted, known));
  }
  const std::string actor =
      wanted.empty() && model.actors.size() == 1 ? model.actors[0]->name : wanted;
  std::vector<ExportedValue> values;
  for (const Parameter& parameter : model.parameters) {
    const std::vector<std::string_view> parts = split(parameter.name, '.');
    std::string name(parts.back());
    const std::vector<std::string>& users = parameter.lent_to;
    if (actor.empty()) {
      if (parts.size() > 1) name = fmt::format("{}_{}", parts[0], name);
    } else if (model.find_parameter(actor, name) != &parameter ||
               (!users.empty() && std::count(users.begin(), users.end(), actor) == 0)) {
      continue;
    }
    values.push_back({name, &parameter, setup.start[parameter.slot]});
  }
  if (values.empty()) fail({}, "there are no parameters to export");
  std::stable_sort(values.begin(), values.end(),
                   [](const auto& a, const auto& b) { return a.name < b.name; });
  return values;
}

void check_negated_names(const std::vector<ExportedValue>& values, const ExportSettings& settings) {
  std::vector<std::string> names;
  names.reserve(values.size());
  for (const ExportedValue& value : values) names.push_back(value.name);
  for (const std::string& name : settings.negate) {
    if (name != "none" && std::count(names.begin(), names.end(), name) == 0)
      fail({}, "there is no parameter '{}' to negate{}", name, suggest(name, names));
  }
}

/// Converts a value and says what it was. Returns false if nothing tells whether it scales.
bool convert(ExportedValue& value, const ParameterUse& use, const ExportSettings& settings,
             bool y_down) {
  const Parameter& parameter = *value.parameter;
  const double written = value.value;
  const int power =
      parameter.unit.empty() ? (use.has_length ? 1 : 0) : length_power(parameter.unit);
  for (int i = 0; i < std::abs(power); ++i)
    value.value = power > 0 ? value.value * settings.scale : value.value / settings.scale;
  if (!(std::abs(value.value) <= FLT_MAX))
    fail(parameter.place, "'{}' comes to {}, which is too large to export", value.name,
         value.value);
  // Keeps 0.1 times 3 from being written as 0.30000000000000004.
  if (value.value != written)
    value.value = parse_number(fmt::format("{:.15g}", value.value)).value_or(value.value);
  const std::vector<std::string>& named = settings.negate;
  const bool negated =
      y_down && (named.empty() ? use.upwards && !use.otherwise
                               : std::count(named.begin(), named.end(), value.name) > 0);
  if (negated) value.value = 0 - value.value;

  std::string facts = parameter.unit;
  if (value.value != written) {
    facts = fmt::format("{} in the scenario{}", trim(fmt::format("{} {}", written, parameter.unit)),
                        negated ? "; negated, as y points down" : "");
  }
  value.note = facts.empty() || parameter.description.empty()
                   ? parameter.description + facts
                   : fmt::format("{} ({})", parameter.description, facts);
  return !parameter.unit.empty() || use.has_length;
}

/// Text that cannot end its comment, nor draw the next line into it.
std::string comment_text(std::string text) {
  for (const std::string_view line_break : {"\u0085", "\u2028", "\u2029"}) {
    for (std::size_t at = 0; (at = text.find(line_break, at)) != std::string::npos;)
      text.replace(at, line_break.size(), " ");
  }
  std::replace_if(
      text.begin(), text.end(), [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  text = std::string(trim(text));
  return text.ends_with('\\') || text.ends_with("?\?/") ? text + "." : text;
}

/// From jump_speed or jumpSpeed: JUMP_SPEED for Godot, and JumpSpeed for the others.
std::string constant_name(const ExportedValue& value, bool godot) {
  std::string name;
  char before = '_';
  for (const char letter : value.name) {
    if (godot && static_cast<unsigned char>(letter) >= 0x80)
      fail(value.parameter->place, "Godot 3 takes only ASCII names, which '{}' is not", value.name);
    if (godot && before >= 'a' && before <= 'z' && letter >= 'A' && letter <= 'Z') name += '_';
    const bool raised = (godot || before == '_') && letter >= 'a' && letter <= 'z';
    if (godot || letter != '_') name += raised ? static_cast<char>(letter - 'a' + 'A') : letter;
    before = letter;
  }
  // Godot 4 refuses a constant that is named like a keyword, a type or a class.
  static const std::set<std::string> kGodotWords{"PI",  "TAU", "INF", "NAN",  "_",   "AABB",
                                                 "RID", "IP",  "OS",  "JSON", "UPNP"};
  if (godot && kGodotWords.contains(name)) return name + "_VALUE";
  return is_identifier(name) ? name : "Value" + name;
}

std::string write_constants(const std::vector<ExportedValue>& values, const Language& language,
                            const std::string& heading, const std::string& container) {
  const auto fill = [](std::string_view pattern, const std::string& name,
                       const std::string& value) {
    return fmt::format(fmt::runtime(pattern), fmt::arg("name", name), fmt::arg("value", value));
  };
  std::string text = fmt::format("{} {}\n\n", language.comment, comment_text(heading));
  text += fill(language.opening, container, {});
  std::set<std::string> taken;
  if (language.format == "csharp") taken.insert(container);
  for (const ExportedValue& value : values) {
    const std::string name = constant_name(value, language.format == "godot");
    if (!taken.insert(name).second)
      fail(value.parameter->place, "'{}' would be written as {}, which is taken", value.name, name);
    std::string number;
    append_number(number, value.value);
    // Whole numbers would divide as integers.
    if (number.find_first_of(".e") == std::string::npos) number += ".0";
    if (!value.note.empty())
      text += fmt::format("{}{} {}\n", language.indent, language.comment, comment_text(value.note));
    text.append(language.indent).append(fill(language.constant, name, number));
  }
  return text + fill(language.closing, container, {});
}

std::string write_json(const std::vector<ExportedValue>& values) {
  Json object = Json::object();
  for (const ExportedValue& value : values) {
    if (object.find(value.name) != nullptr)
      fail(value.parameter->place, "two parameters would be written as '{}'", value.name);
    object[value.name] = value.value;
  }
  return object.dump(true) + "\n";
}

std::string export_format_of(const std::string& path) {
  static const std::map<std::string, std::string> formats{
      {".gd", "godot"}, {".cs", "csharp"}, {".h", "cpp"}, {".hpp", "cpp"}, {".json", "json"}};
  const auto format = formats.find(extension_of(path));
  return format == formats.end() ? "" : format->second;
}

}  // namespace

Exported export_parameters(const Spec& spec, const std::string& path, ExportSettings settings) {
  if (settings.format.empty()) settings.format = export_format_of(path);
  const Setup setup = spec.bind();
  const auto language = std::find_if(kLanguages.begin(), kLanguages.end(), [&](const Language& l) {
    return l.format == settings.format;
  });
  if (language == kLanguages.end() && settings.format != "json")
    fail({}, "choose a format: godot (.gd), csharp (.cs), cpp (.h, .hpp) or json (.json)");
  if (!(settings.scale > 0) || !std::isfinite(settings.scale))
    fail({}, "the scale must be above 0, but is {}", settings.scale);
  if (!settings.y.empty() && settings.y != "up" && settings.y != "down")
    fail({}, "y points 'up' or 'down', not '{}'", settings.y);
  if (!is_identifier(settings.name))
    fail({}, "'{}' cannot name a class: use letters, digits and underscores", settings.name);
  const bool y_down = settings.y.empty() ? settings.format == "godot" && setup.model->dims == 2
                                         : settings.y == "down";
  if (!y_down && !settings.negate.empty()) fail({}, "values are negated only if y points down");

  std::vector<ExportedValue> values = choose_values(setup, settings.actor);
  check_negated_names(values, settings);
  std::map<std::string, ParameterUse> uses = find_parameter_uses(*setup.model);
  std::vector<std::string> unknown;
  for (ExportedValue& value : values) {
    if (!convert(value, uses[value.parameter->name], settings, y_down))
      unknown.push_back(value.name);
  }
  Exported exported;
  if (settings.scale != 1 && !unknown.empty()) {
    exported.warnings.push_back(
        fmt::format("not scaled, for want of a `unit` such as m/s: {}", join(unknown, ", ")));
  }
  const std::string source = std::filesystem::path(spec.name()).filename().string();
  const std::string heading =
      fmt::format("Written by feelbench from {}. One {} there is {} here, and y points {}.", source,
                  setup.model->unit(), settings.scale, y_down ? "down" : "up");
  exported.text = language == kLanguages.end()
                      ? write_json(values)
                      : write_constants(values, *language, heading, settings.name);
  if (!path.empty()) {
    check_may_replace(path, settings.force, spec.files().get(), Output::values);
    write_text(path, exported.text);
  }
  return exported;
}

}  // namespace feelbench
