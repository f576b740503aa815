#include "feelbench/profile/sketch.hpp"

#include <algorithm>

namespace feelbench {
namespace {

constexpr std::size_t kPanelWidth = 40;
constexpr std::size_t kPanelHeight = 8;

/// Curves, each with the character that draws it. Later ones lie on top.
using Strokes = std::vector<std::pair<const profiling::Curve*, char>>;

std::vector<std::string> panel(const std::string& title, Strokes strokes, const std::string& unit) {
  std::erase_if(strokes, [](const auto& stroke) { return stroke.first == nullptr; });
  double width = 0;
  double height = 0;
  for (const auto& stroke : strokes) {
    for (const auto& [x, y] : *stroke.first) {
      width = std::max(width, x);
      height = std::max(height, y);
    }
  }
  if (width == 0 || height == 0) return {};
  std::vector<std::string> lines(kPanelHeight, "|" + std::string(kPanelWidth, ' '));
  for (const auto& [curve, mark] : strokes) {
    for (std::size_t i = 1; i < curve->size(); ++i) {
      const auto [from_x, from_y] = (*curve)[i - 1];
      const auto [to_x, to_y] = (*curve)[i];
      for (int part = 0; part <= 8; ++part) {
        const double across = lerp(from_x, to_x, part / 8.0) / width;
        const double down = 1 - std::max(lerp(from_y, to_y, part / 8.0), 0.0) / height;
        lines[static_cast<std::size_t>(std::lround(down * (kPanelHeight - 1)))]
             [static_cast<std::size_t>(std::lround(across * (kPanelWidth - 1))) + 1] = mark;
      }
    }
  }
  lines.insert(lines.begin(), fmt::format("{:.4g} {}: {}", height, unit, title));
  lines.push_back(fmt::format("+{:->{}}", fmt::format(" {:.3g} s", width), kPanelWidth));
  return lines;
}

const profiling::Curve* curve_of(const Profile& profile, const std::string& name) {
  const auto found = profile.curves.find(name);
  return found == profile.curves.end() ? nullptr : &found->second;
}

}  // namespace

std::string sketch(const Profile& profile, const Profile* after) {
  if (after != nullptr && after->unit != profile.unit) return "";
  const auto versions = [&](const std::string& name) {
    return Strokes{{curve_of(profile, name), '.'},
                   {curve_of(after != nullptr ? *after : profile, name), '*'}};
  };
  const Strokes hops{{curve_of(profile, "short_hop"), '.'}, {curve_of(profile, "jump"), '*'}};
  std::vector<std::string> left =
      after != nullptr ? panel("jump, . before, * after", versions("jump"), profile.unit)
                       : panel("* jump, . short hop", hops, profile.unit);
  std::vector<std::string> right =
      panel(after != nullptr ? "speed, . before, * after" : "run, then let go", versions("speed"),
            profile.unit + "/s");
  if (left.empty()) left.swap(right);
  right.resize(left.size());
  std::string text;
  for (std::size_t i = 0; i < left.size(); ++i) {
    const std::string line = fmt::format("{:<{}}{}", left[i], kPanelWidth + 5, right[i]);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace feelbench
