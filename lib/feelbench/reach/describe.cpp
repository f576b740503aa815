#include <algorithm>

#include "feelbench/base/plural.hpp"
#include "feelbench/base/text.hpp"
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
        ending == "budget"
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
  if (report.at("reached").flag()) {
    lines.push_back(fmt::format(
        "Reached in {} frames ({} s), with this input for {}:", report.at("frames").integer(),
        rounded(report.at("seconds")), actor));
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

void add_ledges(Lines& lines, const Json& ledges, const Json& map, std::string_view fate) {
  const std::size_t count = ledges.items().size();
  lines.push_back(fmt::format("{} {} {}{}",
                              counted(count, map.at("floats").flag() ? "area" : "ledge"),
                              count == 1 ? "is" : "are", fate, count == 0 ? "." : ":"));
  for (const Json& ledge : ledges.items()) {
    lines.push_back(fmt::format("  {} ({}by frame {})", extent_of(ledge),
                                ledge.at("moving").flag() ? "moving, " : "",
                                ledge.at("frame").integer()));
  }
}

}  // namespace

std::vector<std::string> describe_reach(const Json& report) {
  Lines lines;
  if (report.find("reached") != nullptr) {
    add_goal(lines, report);
  } else if (const Json* ground = report.find("ground")) {
    add_ledges(lines, *ground, report, fmt::format("within {}'s reach", report.at("actor").text()));
    add_coverage(lines, report);
  } else {
    for (const std::string_view fate : {"lost", "gained"})
      add_ledges(lines, report.at(fate), report.at("before"), fate);
    for (const std::string_view side : {"Before", "After"}) {
      const std::size_t first = lines.size();
      add_coverage(lines, report.at(lower_case(side)));
      lines[first].replace(0, 1, fmt::format("{} the change, t", side));
    }
    const Json& resolution = report.at("after").at("resolution");
    if (!report.at("lost").items().empty() && !resolution.is_null() &&
        resolution.at("hold").integer() > 1)
      lines.emplace_back(
          "Quicker presses may still reach lost ground; a smaller `hold` tries them.");
  }
  add_avoided(lines, report);
  return lines;
}

}  // namespace feelbench
