#include "feelbench/world/levels/slopes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "feelbench/base/text.hpp"
#include "feelbench/world/levels/coverage.hpp"
#include "feelbench/world/levels/outlines.hpp"

namespace feelbench::levels {
namespace {

/// From "0_1", "0,16" or "[0, 0.5]".
std::optional<Slope> two_numbers(std::string text) {
  const auto is_separator = [](char letter) {
    return std::string_view("_,;:|[]()").find(letter) != std::string_view::npos;
  };
  std::replace_if(text.begin(), text.end(), is_separator, ' ');
  std::vector<std::string_view> words = split(text, ' ');
  std::erase(words, "");
  if (words.size() != 2) return std::nullopt;
  const std::optional<double> left = parse_number(words[0]);
  const std::optional<double> right = parse_number(words[1]);
  return left && right ? std::optional(Slope{*left, *right}) : std::nullopt;
}

/// The two numbers that a tile gives for its sides, in whatever unit and direction.
std::optional<Slope> written_sides(const Labels& tile) {
  std::vector<double> lefts;
  std::vector<double> rights;
  for (const Property& property : tile.properties) {
    if (term_of(property.name) == Term::slope) {
      if (const std::optional<Slope> pair = two_numbers(property.value)) return pair;
    }
    const std::optional<double> number = parse_number(property.value);
    if (!number) continue;
    for (const std::string& word : split_label(property.name)) {
      if (word == "left") lefts.push_back(*number);
      if (word == "right") rights.push_back(*number);
    }
  }
  if (lefts.size() != 1 || rights.size() != 1) return std::nullopt;
  return Slope{lefts[0], rights[0]};
}

/// One way to read those numbers, with the count of cells that bear it out.
struct SlopeReading {
  [[nodiscard]] Slope heights(Slope written, double cell_height) const {
    const auto share = [&](double number) {
      const double part = in_pixels ? number / cell_height : number;
      return from_top ? 1 - part : part;
    };
    return {share(written.left), share(written.right)};
  }

  bool in_pixels = false;
  bool from_top = false;
  bool in_range = true;
  std::int64_t fits = 0;
};

/// Whether a slope climbs to the top of its cell on a side where there is ground to step on to.
bool meets_ground(Slope slope, std::uint32_t flips, const Box& cell, const Coverage& ground) {
  if ((flips & (kFlipY | kFlipDiagonal)) != 0) return false;
  if ((flips & kFlipX) != 0) std::swap(slope.left, slope.right);
  const Vec3 uphill{slope.right > slope.left ? cell.size().x : -cell.size().x, 0};
  // Some games give the last pixel's row, which is one short.
  const bool reaches_top = (1 - std::max(slope.left, slope.right)) * cell.size().y <= 1;
  const bool climbs = std::abs(slope.left - slope.right) * cell.size().y > 1;
  return reaches_top && climbs && ground.covers(cell.centre() + uphill) &&
         !ground.covers(cell.centre() - uphill);
}

struct WrittenSlope {
  const Labels* tile;
  Slope sides;
};
using WrittenSlopes = std::map<const Layer*, std::map<std::uint32_t, WrittenSlope>>;

WrittenSlopes written_slopes(const Level& level, const Roles& roles) {
  WrittenSlopes slopes;
  for (const Layer& layer : level.layers) {
    if (!layer.has_cells()) continue;
    for_each_element(layer, [&](const Element& element) {
      if (!is_shapeless_slope(element, roles.of(element))) return;
      if (const std::optional<Slope> sides = written_sides(element.labels))
        slopes[&layer].emplace(element.value, WrittenSlope{&element.labels, *sides});
    });
  }
  return slopes;
}

}  // namespace

bool is_shapeless_slope(const Element& element, const Role& role) {
  if (role.slope_label.empty() || role.collision == Collision::none) return false;
  if (role.slope || element.shape != nullptr) return false;
  const Object* object = element.object;
  return object == nullptr ||
         (object->has_extent() && object->points.empty() && object->rotation == 0);
}

void infer_slopes(const Level& level, Roles& roles, const Place& place) {
  const WrittenSlopes slopes = written_slopes(level, roles);
  if (slopes.empty()) return;
  const auto is_flat_ground = [&](const Element& element) {
    const Role& role = roles.of(element);
    return role.collision != Collision::none && role.slope_label.empty();
  };
  const Coverage ground(level, is_flat_ground, place);
  std::array<SlopeReading, 4> readings{
      {{false, false}, {false, true}, {true, false}, {true, true}}};
  for (const auto& entry : slopes) {
    const Layer& layer = *entry.first;
    layer.for_each_cell([&](Cell at, std::uint32_t value) {
      const auto found = entry.second.find(value & kValueBits);
      if (found == entry.second.end()) return;
      const Vec3 corner{at.x * layer.cell_size.x, at.y * layer.cell_size.y};
      const Box cell = Box{{}, layer.cell_size}.moved(corner + offset_of(level, layer));
      for (SlopeReading& reading : readings) {
        const Slope slope = reading.heights(found->second.sides, layer.cell_size.y);
        const auto [low, high] = std::minmax(slope.left, slope.right);
        reading.in_range = reading.in_range && low >= 0 && high <= 1;
        reading.fits += meets_ground(slope, value, cell, ground) ? 1 : 0;
      }
    });
  }
  for (SlopeReading& reading : readings) reading.fits *= reading.in_range ? 1 : 0;
  std::stable_sort(readings.begin(), readings.end(),
                   [](const auto& a, const auto& b) { return a.fits > b.fits; });
  // A slope may run down into a wall now and then, which bears out the opposite reading.
  constexpr int kClearLead = 4;
  if (readings[0].fits <= kClearLead * readings[1].fits) return;
  for (const auto& [layer, tiles] : slopes) {
    for (const auto& tile : tiles)
      roles.set_slope(*tile.second.tile,
                      readings[0].heights(tile.second.sides, layer->cell_size.y));
  }
}

}  // namespace feelbench::levels
