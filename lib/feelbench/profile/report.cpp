#include "feelbench/profile/report.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"
#include "feelbench/game/names.hpp"
#include "feelbench/profile/references.hpp"
#include "feelbench/profile/sketch.hpp"

namespace feelbench {
namespace {

using Table = std::vector<std::vector<std::string>>;

std::string cell(double value, int digits) {
  if (std::isnan(value)) return "-";
  return std::abs(value) >= 999.5 ? fmt::format("{:.0f}", value)
                                  : fmt::format("{:.{}g}", value, digits);
}

std::string unit_of(const Profile& profile, Figure figure) {
  std::string unit(name_of(figure).unit);
  return unit.starts_with("length") ? profile.unit + unit.substr(6) : unit;
}

/// Numbers are set to the right, and text to the left.
std::string lined_up(const Table& table, std::initializer_list<std::size_t> text_columns) {
  std::vector<std::size_t> widths(table[0].size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      const bool left = std::count(text_columns.begin(), text_columns.end(), i) > 0;
      line += (left ? row[i] + padding : padding + row[i]) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string heading(const Profile& profile) {
  const profiling::Controls& controls = profile.controls;
  const std::string_view view = profile.dims == 3            ? "3D"
                                : controls.staging.has_floor ? "2D from the side"
                                : controls.run               ? "2D from above"
                                                             : "2D";
  std::string text =
      fmt::format("{}: {}, {}, {:g} Hz", profile.name, profile.actor, view, profile.hz);
  if (!std::isnan(profile.body_height))
    text += fmt::format(", with a body {} {} tall", cell(profile.body_height, 4), profile.unit);
  if (!profile.scene.empty())
    text += fmt::format("\nplayer: {} {}",
                        profile.node == "." ? "the root of" : profile.node + " in", profile.scene);
  if (!profile.inert.empty()) text += "\nleft inert: " + list_some(profile.inert);
  std::vector<std::string> roles;
  for (std::size_t i = 0; i < controls.by_role.size(); ++i) {
    if (const auto& control = controls.by_role.at(i))
      roles.push_back(fmt::format("{} is {}", profiling::kRoleNames.at(i), control->text()));
  }
  if (!roles.empty()) text += fmt::format("\ncontrols: {}", join(roles, "; "));
  if (!profile.other_inputs.empty()) text += "\nleft alone: " + join(profile.other_inputs, ", ");
  return text + "\n";
}

std::string beside_references(const Profile& profile, const std::vector<Profile>& references) {
  Table table{{"", "", "", "|", "", profile.actor}};
  for (const Profile& reference : references) table[0].push_back(reference.name);
  for (std::size_t i = 0; i < kFigures.size(); ++i) {
    const auto figure = static_cast<Figure>(i);
    std::vector<std::string> row{
        std::string(kFigures.at(i).name),   cell(profile[figure], 4),
        unit_of(profile, figure),           "|",
        std::string(relative_unit(figure)), cell(relative_figure(profile, figure), 3)};
    for (const Profile& reference : references)
      row.push_back(cell(relative_figure(reference, figure), 3));
    table.push_back(std::move(row));
  }
  return lined_up(table, {0, 2, 3, 4});
}

std::string change(double before, double after) {
  if (std::isnan(before) != std::isnan(after)) return std::isnan(after) ? "lost" : "gained";
  if (std::isnan(before) || cell(before, 4) == cell(after, 4)) return "";
  if (before == 0) return fmt::format("{:+.3g}", after);
  return (after > before ? "+" : "") + cell(100 * (after / before - 1), 3) + "%";
}

std::string beside_version(const Profile& before, const Profile& after) {
  Table table{{"", "before", "after", "", "change"}};
  for (std::size_t i = 0; i < kFigures.size(); ++i) {
    const auto figure = static_cast<Figure>(i);
    const std::string unit = unit_of(before, figure);
    const bool alike = unit == unit_of(after, figure);
    table.push_back({std::string(kFigures.at(i).name), cell(before[figure], 4),
                     cell(after[figure], 4), alike ? unit : unit + ", " + unit_of(after, figure),
                     alike ? change(before[figure], after[figure]) : ""});
  }
  return lined_up(table, {0, 3});
}

std::vector<std::string> verdicts_of(const ProfileReport& report) {
  if (report.after) return verdicts(*report.after, report.profile, "before");
  return verdicts(report.profile, report.references.front(), report.references.front().name);
}

Json with_relative_figures(const Profile& profile) {
  Json json = profile.to_json();
  for (std::size_t i = 0; i < kFigures.size(); ++i)
    json["relative"][kFigures.at(i).name] = relative_figure(profile, static_cast<Figure>(i));
  return json;
}

}  // namespace

ProfileReport ProfileReport::of(const Spec& spec, const Spec* after,
                                const ProfileOptions& options) {
  ProfileReport report{take_profile(spec, options)};
  if (after != nullptr) {
    report.after = take_profile(*after, options);
  } else {
    report.references = reference_profiles(report.profile, options.threads);
  }
  return report;
}

Json ProfileReport::to_json() const {
  Json json = with_relative_figures(profile);
  if (after) json["after"] = with_relative_figures(*after);
  for (const Profile& reference : references) {
    const Json whole = with_relative_figures(reference);
    for (const std::string_view key : {"body_height", "relative", "curves"})
      json["references"][reference.name][key] = whole.at(key);
  }
  json["verdicts"] = Json::list();
  for (const std::string& line : verdicts_of(*this)) json["verdicts"].push(line);
  return json;
}

std::string ProfileReport::to_text() const {
  std::string text = heading(profile);
  if (after && heading(*after) != text) text = "before, " + text + "after, " + heading(*after);
  text += "\n" + (after ? beside_version(profile, *after) : beside_references(profile, references));
  if (const std::string drawn = sketch(profile, after ? &*after : nullptr); !drawn.empty())
    text += "\n" + drawn;
  std::vector<std::string> lines = verdicts_of(*this);
  for (const std::string& note : profile.notes) {
    const bool stays = !after || std::count(after->notes.begin(), after->notes.end(), note) > 0;
    lines.push_back(stays ? note : "Before: " + note);
  }
  for (const std::string& note : after ? after->notes : std::vector<std::string>{}) {
    if (std::count(lines.begin(), lines.end(), note) == 0) lines.push_back("After: " + note);
  }
  return lines.empty() ? text : text + "\n" + join(lines, "\n") + "\n";
}

}  // namespace feelbench
