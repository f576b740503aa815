#include "feelbench/world/start_position.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "feelbench/base/maths.hpp"
#include "feelbench/world/levels/labels.hpp"
#include "feelbench/world/levels/polygons.hpp"

namespace feelbench {
namespace {

/// The heights that something takes up.
struct Extent {
  double low = kInfinity;
  double high = -kInfinity;
};

/// Of a convex polygon, between two upright lines.
Extent extent_between(const levels::Polygon& points, double left, double right) {
  Extent extent;
  const auto add = [&](double y) { extent = {std::min(extent.low, y), std::max(extent.high, y)}; };
  // Points may come in any order, so every chord is tried.
  for (const Vec3& a : points) {
    if (a.x >= left && a.x <= right) add(a.y);
    for (const Vec3& b : points) {
      for (const double x : {left, right}) {
        if (a.x < x && x < b.x) add(a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x));
      }
    }
  }
  return extent;
}

class StartFinder {
 public:
  StartFinder(const WorldDefinition& world, const StartQuery& query) : query_(query) {
    for (const SolidDefinition& solid : world.solids) add(solid.outline, true, !solid.one_way);
    for (const TriggerDefinition& trigger : world.triggers) {
      if (std::find(trigger.tags.begin(), trigger.tags.end(), "hazard") != trigger.tags.end())
        add(trigger.outline, false, true);
    }
  }

  /// The clear places with their middle at `x`.
  [[nodiscard]] std::vector<StartPosition> places_at(double x, double marker_y) const {
    const std::vector<Slice> slices = slices_at(x);
    std::vector<double> heights;
    for (const Slice& slice : slices) {
      if (slice.supports && query_.headroom) heights.push_back(slice.extent.high);
    }
    if (!query_.headroom) {
      heights.push_back(marker_y);
      for (int row = 0; row * query_.cell < query_.area.size().y; ++row)
        heights.push_back(query_.area.min.y + (row + 0.5) * query_.cell - query_.body.y / 2);
    }
    std::vector<StartPosition> places;
    for (const double y : heights) {
      const double room = room_above(slices, y);
      if (y < query_.area.min.y || room <= query_.body.y) continue;
      const double headroom = query_.headroom.value_or(0);
      // A one-way ledge would catch the jump, or nudge it on its way through.
      const bool is_under_ledge =
          std::any_of(slices.begin(), slices.end(), [&](const Slice& slice) {
            return slice.supports && slice.extent.high > y && slice.extent.high <= y + headroom;
          });
      places.push_back(
          {.feet = {x, y}, .has_headroom = room > query_.body.y + headroom && !is_under_ledge});
    }
    return places;
  }

  /// Where it gets to by going one cell along, with a step up or a fall, if it can.
  [[nodiscard]] std::optional<StartPosition> step_from(Vec3 feet, int heading) const {
    const double x = feet.x + heading * query_.cell;
    if (x < query_.area.min.x || x > query_.area.max.x) return std::nullopt;
    const std::vector<Slice> slices = slices_at(x);
    const double highest = feet.y + (query_.headroom ? query_.cell : 0);
    std::optional<StartPosition> next;
    for (const StartPosition& place : places_at(x, feet.y)) {
      const double y = place.feet.y;
      const bool is_open = y + room_above(slices, y) > feet.y + query_.body.y;
      if (y <= highest && is_open && (!next || y > next->feet.y)) next = place;
    }
    return next;
  }

  /// How many cells it can go along level ground.
  [[nodiscard]] int clear_run(Vec3 feet, int heading) const {
    constexpr int kFarEnough = 6;
    int cells = 0;
    for (; cells < kFarEnough; ++cells) {
      const std::optional<StartPosition> next = step_from(feet, heading);
      if (!next || next->feet.y != feet.y) break;
      feet = next->feet;
    }
    return cells;
  }

  /// The first place with headroom that it can walk to, or else `start`.
  [[nodiscard]] StartPosition walk_to_headroom(const StartPosition& start) const {
    std::optional<StartPosition> right = start;
    std::optional<StartPosition> left = start;
    while (right || left) {
      if (right && right->has_headroom) return *right;
      if (left && left->has_headroom) return *left;
      if (right) right = step_from(right->feet, 1);
      if (left) left = step_from(left->feet, -1);
    }
    return start;
  }

 private:
  struct Obstacle {
    levels::Polygon points;
    Box bounds;
    bool supports;
    bool blocks;
  };
  struct Slice {
    Extent extent;
    bool supports;
    bool blocks;
  };

  void add(const Outline& outline, bool supports, bool blocks) {
    levels::Polygon points =
        outline.points.empty() ? levels::corners_of(outline.box) : outline.points;
    const Box bounds = levels::bounds_of(points);
    obstacles_.push_back({std::move(points), bounds, supports, blocks});
  }

  [[nodiscard]] std::vector<Slice> slices_at(double x) const {
    const double left = x - query_.body.x / 2;
    const double right = x + query_.body.x / 2;
    std::vector<Slice> slices;
    for (const Obstacle& obstacle : obstacles_) {
      if (obstacle.bounds.max.x <= left || obstacle.bounds.min.x >= right) continue;
      slices.push_back(
          {extent_between(obstacle.points, left, right), obstacle.supports, obstacle.blocks});
    }
    return slices;
  }

  static double room_above(const std::vector<Slice>& slices, double y) {
    double room = kInfinity;
    for (const Slice& slice : slices) {
      if (slice.blocks && slice.extent.high > y) room = std::min(room, slice.extent.low - y);
    }
    return room;
  }

  const StartQuery& query_;
  std::vector<Obstacle> obstacles_;
};

}  // namespace

/// "PlayerStart" beats "Player", which beats "spawn". "EnemySpawn" is no start.
const Marker* start_marker(const WorldDefinition& world) {
  static const std::set<std::string> who{"character", "hero", "player"};
  static const std::set<std::string> what{"entrance", "entry", "spawn", "spawner", "start"};
  static const std::set<std::string> filler{"entity", "level", "main", "point", "pos", "position"};
  const Marker* best = nullptr;
  int best_rank = 0;
  for (const Marker& marker : world.markers) {
    int rank = 0;
    for (const std::string& word : levels::split_label(marker.name)) {
      rank += who.contains(word) ? 2 : what.contains(word) ? 1 : filler.contains(word) ? 0 : -100;
    }
    if (rank > best_rank) best = &marker;
    best_rank = std::max(best_rank, rank);
  }
  return best;
}

std::optional<StartPosition> find_start(const WorldDefinition& world, const StartQuery& query) {
  const StartFinder finder(world, query);
  const Marker* marker = start_marker(world);
  const Vec3 wanted = marker != nullptr ? marker->position : query.area.min;
  std::vector<double> columns;
  if (marker != nullptr) columns.push_back(wanted.x);
  for (int column = 0; column * query.cell < query.area.size().x; ++column)
    columns.push_back(query.area.min.x + (column + 0.5) * query.cell);
  std::stable_sort(columns.begin(), columns.end(), [&](double a, double b) {
    return std::abs(a - wanted.x) < std::abs(b - wanted.x);
  });

  // The lowest wins, and ground under the marker counts as at it. The top of a level's outer wall
  // is clear, but no part of the level.
  const auto rank = [&](const StartPosition& place) {
    const bool is_outside = place.feet.y + query.body.y > query.area.max.y;
    const double drop = wanted.y - place.feet.y;
    const bool is_under = marker != nullptr && place.feet.x == wanted.x && drop > -query.cell / 2;
    return std::tuple(is_outside, marker == nullptr && !place.has_headroom,
                      is_under && query.headroom ? drop / 1000 : length(place.feet - wanted));
  };
  std::optional<StartPosition> best;
  for (const double x : columns) {
    if (best && rank(*best) <= std::tuple(false, false, std::abs(x - wanted.x))) break;
    const std::vector<StartPosition> places = finder.places_at(x, wanted.y);
    for (const StartPosition& place : places) {
      if (!best || rank(place) < rank(*best)) best = place;
    }
  }
  if (!best) return best;
  if (marker != nullptr) {
    best = finder.walk_to_headroom(*best);
    best->marker = marker->name;
    best->is_at_marker = best->feet == wanted;
  }
  if (finder.clear_run(best->feet, -1) > finder.clear_run(best->feet, 1)) best->heading = -1;
  return best;
}

}  // namespace feelbench
