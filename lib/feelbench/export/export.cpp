#include "feelbench/export/export.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <filesystem>
#include <map>
#include <optional>

#include "feelbench/base/text.hpp"
#include "feelbench/cameras/camera.hpp"
#include "feelbench/export/headings.hpp"
#include "feelbench/export/languages.hpp"
#include "feelbench/game/binding.hpp"
#include "feelbench/game/names.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/motion/engine_note.hpp"
#include "feelbench/scenario/overwrite.hpp"

namespace feelbench {
namespace {

/// A parameter or a setting, as the scenario has it.
struct SourceValue {
  ExportedValue written;
  std::string unit;
  std::optional<Slot> slot{};  ///< Where scripts read it, if they can.
  const WrittenSetting* setting = nullptr;
};

std::string choose_actor(const Model& model, const std::string& wanted) {
  if (!wanted.empty() && model.find_actor(wanted) == nullptr) {
    std::vector<std::string> known;
    known.reserve(model.actors.size());
    for (const auto& actor : model.actors) known.push_back(actor->name);
    fail({}, "there is no actor '{}'{}", wanted, suggest(wanted, known));
  }
  return wanted.empty() && model.actors.size() == 1 ? model.actors[0]->name : wanted;
}

/// A game's body and view are read from it, and are nobody's tuning.
bool is_read_from_game(const Model& model, const WrittenSetting& setting) {
  if (game_of(model) == nullptr) return false;
  if (!setting.actor.empty()) return is_games(model, *model.find_actor(setting.actor));
  return std::ranges::any_of(cameras_of(model), [&](const Camera& camera) {
    return camera.is_recorded() && setting.path.starts_with("cameras." + camera.name() + ".");
  });
}

std::vector<SourceValue> choose_values(const WrittenModel& written, const std::string& actor) {
  const Model& model = *written.model;
  std::vector<SourceValue> values;
  const Game* game = game_of(model);
  for (const Parameter& parameter : model.parameters) {
    if (const auto* own =
            game != nullptr ? listed_parameter(game->info(), parameter.name) : nullptr) {
      if (!own->is_state && (actor.empty() || is_games(model, *model.find_actor(actor))))
        values.push_back({{.name = parameter.name,
                           .value = parameter.value,
                           .place = parameter.place,
                           .is_games = true},
                          parameter.unit,
                          parameter.slot});
      continue;
    }
    const std::vector<std::string_view> parts = split(parameter.name, '.');
    std::string name(parts.back());
    const std::vector<std::string>& users = parameter.lent_to;
    if (actor.empty()) {
      if (parts.size() > 1) name = fmt::format("{}_{}", parts[0], name);
    } else if (model.find_parameter(actor, name) != &parameter ||
               (!users.empty() && std::count(users.begin(), users.end(), actor) == 0)) {
      continue;
    }
    values.push_back({{name, parameter.value, parameter.place, parameter.description},
                      parameter.unit,
                      parameter.slot});
  }
  std::ranges::stable_sort(values, {}, [](const SourceValue& value) { return value.written.name; });
  for (const WrittenSetting& setting : written.settings) {
    const bool is_others = !actor.empty() && !setting.actor.empty() && setting.actor != actor;
    const std::string name =
        actor.empty() && !setting.actor.empty() ? setting.actor + "_" + setting.name : setting.name;
    const bool repeats = setting.formula == name || "mover_" + setting.formula == setting.name;
    if (!setting.exported || is_others || repeats || is_read_from_game(model, setting)) continue;
    values.push_back({{name, setting.value, setting.place, setting.path, true},
                      setting.unit,
                      setting.variable,
                      &setting});
  }
  if (values.empty()) fail({}, "there are no parameters or settings to export");
  return values;
}

/// Brings values to the engine's scale and axes.
class Conversion {
 public:
  Conversion(const WrittenModel& written, const ExportSettings& settings, bool y_down)
      : settings_(settings), y_down_(y_down), dimensions_(written) {
    if (y_down) headings_ = find_headings(written, dimensions_);
  }

  /// Fails where a guess would be needed, and warns of what may have been left unscaled.
  void check(const std::vector<SourceValue>& values, std::vector<std::string>& warnings) const {
    std::vector<std::string> names;
    std::vector<std::string> unscaled;
    std::vector<std::string> upward;
    std::vector<std::string> unclear;
    bool disputed = false;
    for (const SourceValue& value : values) {
      if (!value.slot) continue;
      const std::string& name = names.emplace_back(value.written.name);
      if (!power_of(value)) unscaled.push_back(name);
      disputed = disputed || dimensions_.is_disputed(*value.slot);
      const Headings headings = headings_of(*value.slot);
      if (!headings.other && (headings.up || headings.unclear))
        (headings.unclear ? unclear : upward).push_back(name);
    }
    for (const std::string& name : settings_.negate) {
      if (name != "none" && std::ranges::count(names, name) == 0)
        fail({}, "there is no parameter '{}' to negate{}", name, suggest(name, names));
    }
    if (settings_.negate.empty() && !unclear.empty()) {
      fail({},
           "y points down, and the scripts do not show whether these point up: {}. Name all that "
           "change sign with --negate, or give --negate none{}{}",
           join(unclear, ", "), upward.empty() ? "" : ". These do point up: ", join(upward, ", "));
    }
    if (settings_.scale == 1 || unscaled.empty()) return;
    if (disputed) {
      fail({},
           "the scripts do not show which of these are lengths: {}. Give those a `unit` such as "
           "m/s, or the others \"1\"",
           join(unscaled, ", "));
    }
    warnings.push_back(
        fmt::format("not scaled, for want of a `unit` such as m/s: {}", join(unscaled, ", ")));
  }

  [[nodiscard]] ExportedValue convert(const SourceValue& source) const {
    ExportedValue value = source.written;
    const double written = value.value;
    const double power = power_of(source).value_or(0);
    // Whole powers, and the halves that a square root leaves.
    const auto halves = static_cast<int>(std::lround(2 * clamp(std::abs(power), 0, 99)));
    double factor = halves % 2 == 0 ? 1 : std::sqrt(settings_.scale);
    for (int i = 0; i < halves / 2; ++i) factor *= settings_.scale;
    value.value = power > 0 ? written * factor : written / factor;
    if (!(std::abs(value.value) <= FLT_MAX))
      fail(value.place, "'{}' comes to {}, which is too large to export", value.name, value.value);
    // Keeps 0.1 times 3 from being written as 0.30000000000000004.
    if (value.value != written)
      value.value = parse_number(fmt::format("{:.15g}", value.value)).value_or(value.value);
    const bool negated = y_down_ && points_up(source);
    if (negated) value.value = 0 - value.value;
    // The top of a box has its least y now.
    if (negated && source.setting != nullptr && value.name.ends_with("_y")) {
      const std::string& path = source.setting->path;
      if (path.ends_with(".min[1]") || path.ends_with(".max[1]"))
        value.name.replace(value.name.size() - 5, 3, path.ends_with(".min[1]") ? "max" : "min");
    }

    std::string facts = source.unit;
    if (value.value != written) {
      facts = fmt::format("{} in the scenario{}", trim(fmt::format("{} {}", written, source.unit)),
                          negated ? "; negated, as y points down" : "");
    }
    if (y_down_ && !negated && source.slot && headings_of(*source.slot).up)
      facts += facts.empty() ? "not negated: subtract it to go up"
                             : "; not negated: subtract it to go up";
    value.note = facts.empty() || value.note.empty() ? value.note + facts
                                                     : fmt::format("{} ({})", value.note, facts);
    return value;
  }

 private:
  [[nodiscard]] std::optional<double> power_of(const SourceValue& value) const {
    return value.slot ? dimensions_.of(*value.slot) : value.setting->length_power;
  }

  [[nodiscard]] Headings headings_of(Slot slot) const {
    const auto found = headings_.find(slot);
    return found == headings_.end() ? Headings{} : found->second;
  }

  [[nodiscard]] bool points_up(const SourceValue& value) const {
    if (!value.slot) return value.setting->is_height;
    if (!settings_.negate.empty())
      return std::ranges::count(settings_.negate, value.written.name) > 0;
    const Headings headings = headings_of(*value.slot);
    return headings.up && !headings.other;
  }

  const ExportSettings& settings_;
  bool y_down_;
  Dimensions dimensions_;
  std::map<Slot, Headings> headings_;
};

std::string engine_notes(const Model& model, const std::string& chosen) {
  std::string notes;
  for (const auto& actor : model.actors) {
    const auto* note = actor->components.find<const EngineNote>();
    if (note == nullptr || (!chosen.empty() && actor->name != chosen)) continue;
    if (notes.find(note->sentence) == std::string::npos)
      notes += fmt::format(" {}", note->sentence);
  }
  return notes;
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
  const WrittenModel written(spec);
  const Model& model = *written.model;
  const std::string& format = settings.format;
  if (format != "godot" && format != "csharp" && format != "cpp" && format != "json")
    fail({}, "choose a format: godot (.gd), csharp (.cs), cpp (.h, .hpp) or json (.json)");
  if (!(settings.scale > 0) || !std::isfinite(settings.scale))
    fail({}, "the scale must be above 0, but is {}", settings.scale);
  if (!settings.y.empty() && settings.y != "up" && settings.y != "down")
    fail({}, "y points 'up' or 'down', not '{}'", settings.y);
  if (!is_identifier(settings.name))
    fail({}, "'{}' cannot name a class: use letters, digits and underscores", settings.name);
  const bool y_down =
      settings.y.empty() ? format == "godot" && model.dims == 2 : settings.y == "down";
  if (!y_down && !settings.negate.empty()) fail({}, "values are negated only if y points down");

  Exported exported;
  const std::string actor = choose_actor(model, settings.actor);
  const std::vector<SourceValue> sources = choose_values(written, actor);
  const Conversion conversion(written, settings, y_down);
  conversion.check(sources, exported.warnings);
  std::vector<ExportedValue> values;
  values.reserve(sources.size());
  for (const SourceValue& source : sources) values.push_back(conversion.convert(source));
  const std::string file = std::filesystem::path(spec.name()).filename().string();
  std::string heading =
      fmt::format("Written by feelbench from {}. One {} there is {} here, and y points {}.", file,
                  model.unit(), settings.scale, y_down ? "down" : "up");
  if (game_of(model) != nullptr) heading += " The game's own values keep their units and signs.";
  heading += engine_notes(model, actor);
  exported.text =
      write_values(std::move(values), format, heading, settings.name, exported.warnings);
  if (!path.empty()) {
    check_may_replace(path, settings.force, spec.files().get(), Output::values);
    write_text(path, exported.text);
  }
  return exported;
}

}  // namespace feelbench
