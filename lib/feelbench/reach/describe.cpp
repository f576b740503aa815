#include <algorithm>

#include "feelbench/base/plural.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/reach/confirmation.hpp"
#include "feelbench/reach/reach.hpp"

namespace feelbench {
namespace {

using Lines = std::vector<std::string>;

/// To a hundredth, which hides a mover's margins.
std::string rounded(const Json& number) {
  return fmt::format("{:g}", std::nearbyint(number.number() * 100) / 100 + 0.0);
}

std::string rounded_parts(const Json& vector, std::string_view separator) {
  Lines parts;
  for (const Json& part : vector.items()) parts.push_back(rounded(part));
  return join(parts, separator);
}

/// "x 1 to 5, y 2".
std::string extent_of(const Json& box) {
  Lines parts;
  for (std::size_t axis = 0; axis < box.at("min").items().size(); ++axis) {
    const std::string low = rounded(box.at("min").items()[axis]);
    const std::string high = rounded(box.at("max").items()[axis]);
    parts.push_back(fmt::format("{} {}{}", "xyz"[axis], low, low == high ? "" : " to " + high));
  }
  return join(parts, ", ");
}

std::string fineness_of(const Json& report) {
  const Json& resolution = report.at("resolution");
  const std::string& unit = report.at("unit").text();
  const std::int64_t hold = resolution.at("hold").integer();
  std::string text = fmt::format("input changing every {}, positions to {} {}",
                                 hold == 1 ? "frame" : fmt::format("{} frames", hold),
                                 rounded_parts(resolution.at("position"), " x "), unit);
  if (resolution.at("selective").flag()) return text + ", and more finely where in doubt";
  if (resolution.at("velocity").items()[0].is_null()) return text;
  return fmt::format("{}, velocities to {} {}/s", text,
                     rounded_parts(resolution.at("velocity"), " x "), unit);
}

void add_coverage(Lines& lines, const Json& report) {
  const Json& limits = report.at("limits");
  const std::string& ending = report.at("ending").text();
  if (ending == "exhausted") {
    lines.push_back(fmt::format("The search was exhausted, with {}.", fineness_of(report)));
  } else {
    lines.push_back(
        ending == "stopped" ? "The search was stopped, so this is not final."
        : ending == "budget"
            ? fmt::format("The search ran out of its budget of {} frames, so this is not final.",
                          limits.at("budget").integer())
            : fmt::format(
                  "The search ran out of its memory budget of {} MiB, so this is not final.",
                  limits.at("memory").integer()));
    if (!report.at("resolution").is_null())
      lines.push_back(fmt::format("A coarser pass was complete, with {}.", fineness_of(report)));
  }
  Lines names;
  for (const Json::Member& input : report.at("inputs").members()) names.push_back(input.key);
  lines.push_back(fmt::format("It tried {} from {} states, for up to {} s of play within {}.",
                              names.empty() ? "waiting" : join(names, ", "),
                              report.at("states").integer(), rounded(limits.at("seconds")),
                              extent_of(limits)));
}

void add_avoided(Lines& lines, const Json& report) {
  Lines names;
  for (const Json& name : report.at("avoided").items()) names.push_back(name.text());
  if (!names.empty()) lines.push_back(fmt::format("Routes avoided: {}.", join(names, "; ")));
}

void add_goal(Lines& lines, const Json& report) {
  const std::string& actor = report.at("actor").text();
  if (!report.at("input").is_null()) {
    lines.push_back(fmt::format("Reached{} in {} frames ({} s), with this input for {}:",
                                report.at("reached").flag() ? "" : " only on the twin,",
                                report.at("frames").integer(), rounded(report.at("seconds")),
                                actor));
    for (const Json& entry : report.at("input").items()) lines.push_back("  " + entry.dump());
    return;
  }
  const Json& nearest = report.at("nearest");
  const std::int64_t unmet = nearest.at("unmet").integer();
  Lines lacks;
  if (unmet == 0 || nearest.at("distance").number() > 0)
    lacks.push_back(fmt::format("{:.4g} short", nearest.at("distance").number()));
  if (unmet > 0) lacks.push_back(fmt::format("with {} of its conditions unmet", unmet));
  lines.push_back(fmt::format("Not reached. At its nearest, {} was {}, at ({}) on frame {}.", actor,
                              join(lacks, ", "), rounded_parts(nearest.at("position"), ", "),
                              nearest.at("frame").integer()));
  add_coverage(lines, report);
}

std::string point_of(const Json& vector) {
  return fmt::format("({})", rounded_parts(vector, ", "));
}

std::string names_in(const Json& list) {
  Lines names;
  for (const Json& name : list.items()) names.push_back(name.text());
  return join(names, ", ");
}

void add_ledges(Lines& lines, const Json& ledges, const Json& map, std::string_view fate) {
  const std::size_t count = ledges.items().size();
  lines.push_back(fmt::format("{} {} {}{}",
                              counted(count, map.at("floats").flag() ? "area" : "ledge"),
                              count == 1 ? "is" : "are", fate, count == 0 ? "." : ":"));
  for (const Json& ledge : ledges.items()) {
    std::string& line = lines.emplace_back(fmt::format("  {} ({}by frame {})", extent_of(ledge),
                                                       ledge.at("moving").flag() ? "moving, " : "",
                                                       ledge.at("frame").integer()));
    if (const Json* number = ledge.find("break"))
      line += fmt::format(", beyond break {}", number->integer() + 1);
    if (const Json* grazes = ledge.find("grazes"); grazes != nullptr && grazes->flag())
      line += "; the old route grazed a hazard";
    if (const Json* other = ledge.find("cut_off"))
      line += ", with no way now to " + extent_of(*other);
  }
}

void add_names(Lines& lines, const Json& names, std::string_view fate) {
  const std::size_t count = names.items().size();
  if (count == 0) return;
  lines.push_back(fmt::format("{} {} {}: {}.", counted(count, "marker"), count == 1 ? "is" : "are",
                              fate, names_in(names)));
}

Json markers_where(const Json& map, const std::function<bool(const Json&)>& holds) {
  Json names = Json::list();
  for (const Json& marker : map.at("markers").items()) {
    if (holds(marker)) names.push(marker.at("name"));
  }
  return names;
}

const Json* marker_named(const Json& map, const Json& name) {
  const auto& markers = map.at("markers").items();
  const auto found =
      std::ranges::find_if(markers, [&](const Json& marker) { return marker.at("name") == name; });
  return found == markers.end() ? nullptr : &*found;
}

/// Markers behind the same press share a line.
void add_timings(Lines& lines, const Json& map, const Json* before) {
  Json groups = Json::object();
  for (const Json& marker : map.at("markers").items()) {
    if (marker.at("tightest").is_null()) continue;
    std::string text = describe_tightest(marker.at("tightest"));
    const Json* once = before != nullptr ? marker_named(*before, marker.at("name")) : nullptr;
    if (once != nullptr && once->at("reached").flag()) {
      const Json& earlier = once->at("tightest");
      text += earlier.is_null() ? "; before, no press was tight"
                                : fmt::format("; before, the tightest allowed {}",
                                              earlier.at("frames").integer());
    }
    groups[text].push(marker.at("name"));
  }
  for (const Json::Member& group : groups.members())
    lines.push_back(fmt::format("On the way to {}: {}.", names_in(group.value), group.key));
}

void add_map(Lines& lines, const Json& report) {
  add_ledges(lines, report.at("ground"), report,
             fmt::format("within {}'s reach", report.at("actor").text()));
  for (const bool reached : {true, false}) {
    add_names(
        lines,
        markers_where(report,
                      [&](const Json& marker) { return marker.at("reached").flag() == reached; }),
        reached ? "reached" : "not reached");
  }
  add_timings(lines, report, nullptr);
  add_coverage(lines, report);
}

void add_breaks(Lines& lines, const Json& report) {
  int number = 0;
  for (const Json& entry : report.at("breaks").items()) {
    std::string& line = lines.emplace_back(fmt::format(
        "Break {}: the old route left the ground at {}", ++number, point_of(entry.at("takeoff"))));
    if (const Json& now = entry.at("now"); !now.is_null()) {
      line += fmt::format(", and now ends {} {} short, at {}", rounded(now.at("distance")),
                          report.at("after").at("unit").text(), point_of(now.at("position")));
    }
    line += fmt::format(". Its input, from {}:", point_of(entry.at("start")));
    for (const Json& change : entry.at("input").items()) lines.push_back("  " + change.dump());
  }
}

void add_marker_changes(Lines& lines, const Json& report) {
  const auto& lost = report.at("lost_markers").items();
  add_names(lines,
            markers_where(report.at("after"),
                          [&](const Json& marker) {
                            const Json* once = marker_named(report.at("before"), marker.at("name"));
                            return !marker.at("reached").flag() && once != nullptr &&
                                   !once->at("reached").flag() &&
                                   std::ranges::count(lost, marker.at("name")) == 0;
                          }),
            "reached neither before nor after");
  add_timings(lines, report.at("after"), &report.at("before"));
}

void add_comparison(Lines& lines, const Json& report) {
  const Json& before = report.at("before");
  add_ledges(lines, report.at("lost"), before, "lost");
  add_names(lines, report.at("lost_markers"), "lost");
  if (!report.at("trapped").items().empty())
    add_ledges(lines, report.at("trapped"), before, "trapped");
  if (!report.at("undecided").items().empty())
    add_ledges(lines, report.at("undecided"), before,
               "not found again, but the search was cut short");
  add_names(lines, report.at("undecided_markers"), "not found again");
  add_breaks(lines, report);
  add_ledges(lines, report.at("gained"), before, "gained");
  add_names(lines, report.at("gained_markers"), "gained");
  add_marker_changes(lines, report);
  for (const std::string_view side : {"Before", "After"}) {
    const std::size_t first = lines.size();
    add_coverage(lines, report.at(lower_case(side)));
    lines[first].replace(0, 1, fmt::format("{} the change, t", side));
  }
}

void add_levels(Lines& lines, const Json& report) {
  Lines broken;
  Lines unfinished;
  for (const Json* entry : levels_of(report)) {
    const Json& level = entry->at("level");
    const std::string& title = level.at("title").text();
    if (has_losses(*entry)) broken.push_back(title);
    if (!entry->at("exhausted").flag()) unfinished.push_back(title);
    if (const Json* error = entry->find("error")) {
      lines.insert(lines.end(), {title + " could not be searched: " + error->text(), ""});
      continue;
    }
    lines.push_back(fmt::format("{}, starting at {}, {}:", title,
                                point_of(last_map(*entry).at("start")), level.at("start").text()));
    for (const std::string& line : describe_reach(*entry)) lines.push_back("  " + line);
    lines.emplace_back();
  }
  std::string& summary =
      lines.emplace_back(counted(report.at("levels").items().size(), "level") + " in all.");
  if (!broken.empty()) summary += fmt::format(" The change breaks {}.", join(broken, ", "));
  if (!unfinished.empty())
    summary += fmt::format(" There is no final answer for {}.", join(unfinished, ", "));
}

}  // namespace

std::string describe_tightest(const Json& tightest) {
  return fmt::format("{} at {} allows {}", names_in(tightest.at("inputs")),
                     point_of(tightest.at("position")),
                     counted(tightest.at("frames").integer(), "frame"));
}

std::vector<std::string> describe_reach(const Json& report) {
  Lines lines;
  if (report.find("levels") != nullptr) {
    add_levels(lines, report);
    return lines;
  }
  (report.find("reached") != nullptr  ? add_goal
   : report.find("ground") != nullptr ? add_map
                                      : add_comparison)(lines, report);
  add_avoided(lines, report);
  reach::describe_confirmation(lines, report);
  return lines;
}

}  // namespace feelbench
