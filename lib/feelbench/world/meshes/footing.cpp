#include "feelbench/world/meshes/footing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "feelbench/geometry/narrow_phase.hpp"

namespace feelbench::meshes {
namespace {

constexpr std::array<Vec3, 4> kHeadings{{{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}}};
/// Ground is gentle if it rises by no more than this for each unit along.
constexpr double kGentle = 0.25;
constexpr std::size_t kMostColumns = 20'000;
constexpr int kColumnsAcross = 32;
/// In widths of the body.
constexpr int kFarEnough = 4;

class FootingFinder {
 public:
  FootingFinder(const World& world, Vec3 size)
      : world_(world), bounds_(world.bounds().value().grown(1)), size_(size) {}

  /// Places to look down from: above `wanted`, above each shape and on a grid, nearest first.
  [[nodiscard]] std::vector<Vec3> columns(Vec3 wanted) const {
    std::vector<Vec3> all{wanted};
    const ShapeSet& solids = world_.solids();
    for (ShapeId id = 0; id < solids.size() + solids.facet_count(); ++id) {
      if (solids[id].form != Form::facet || solids.facet(id).normal.y > 0.9)
        all.push_back(solids[id].bounds.centre());
    }
    const Vec3 cell = bounds_.size() / kColumnsAcross;
    for (int x = 0; x < kColumnsAcross; ++x) {
      for (int z = 0; z < kColumnsAcross; ++z)
        all.push_back(bounds_.min + Vec3{(x + 0.5) * cell.x, 0, (z + 0.5) * cell.z});
    }
    for (Vec3& column : all) column.y = wanted.y;
    std::stable_sort(all.begin(), all.end(), [&](Vec3 a, Vec3 b) {
      return length_squared(a - wanted) < length_squared(b - wanted);
    });
    all.resize(std::min(all.size(), kMostColumns));
    return all;
  }

  /// From the top down.
  [[nodiscard]] std::vector<Vec3> floors_at(Vec3 column) const {
    std::vector<Vec3> floors;
    Vec3 from{column.x, bounds_.max.y, column.z};
    while (const auto hit = world_.raycast(from, kUp * (bounds_.min.y - from.y), 0)) {
      floors.push_back(hit->point);
      from.y = hit->point.y - size_.y / 1000;
    }
    return floors;
  }

  /// Within a closed mesh, or under the ground, it sees the backs of triangles.
  [[nodiscard]] bool is_buried(Vec3 feet) const {
    const Vec3 eye = feet + kUp * (size_.y / 2);
    const auto sees_back = [&](Vec3 direction) {
      const double far = length(bounds_.size());
      const auto front = world_.raycast(eye, direction * far, 0);
      const Vec3 seen = direction * (0.999 * (front ? front->distance : far));
      return world_.raycast(eye + seen, -seen, 0).has_value();
    };
    return sees_back(kUp) || std::count_if(kHeadings.begin(), kHeadings.end(), sees_back) > 2;
  }

  /// Where the feet are if the body stands on the ground near `point`, with room around it.
  [[nodiscard]] std::optional<Vec3> stand(Vec3 point, double headroom) const {
    const double rise = kGentle * size_.x;
    for (const Vec3 heading : kHeadings) {
      const Vec3 edge = point + heading * (size_.x / 2) + kUp * rise;
      if (!world_.raycast(edge, kUp * (-2 * rise), 0)) return std::nullopt;
    }
    const BodyShape body = BodyShape::box(size_ + kUp * headroom);
    const Vec3 from = point + kUp * rise;
    const Box around = bounds_of(body, from).joined(bounds_of(body, point));
    const ShapeSet& solids = world_.solids();
    double drop = 1;
    bool clear = true;
    const auto test = [&](ShapeId id) {
      const Obstacle obstacle = make_obstacle(solids[id], id, body, {});
      const Hit hit = sweep_against(solids, obstacle, body, from, kUp * -rise, 1);
      if (hit.found()) drop = std::min(drop, hit.fraction);
      return clear = !hit.inside;
    };
    solids.tree().walk(
        0, 0, 0, [&](const Box& box) { return box.meets(around); }, test);
    if (!clear || world_.raycast(from, kUp * (size_.y + headroom), 0)) return std::nullopt;
    return from - kUp * (rise * drop);
  }

  /// In widths of the body.
  [[nodiscard]] int clear_run(Vec3 feet, Vec3 heading) const {
    int widths = 0;
    for (; widths < kFarEnough; ++widths) {
      const std::optional<Vec3> next = stand(feet + heading * size_.x, 0);
      if (!next) break;
      feet = *next;
    }
    return widths;
  }

 private:
  const World& world_;
  Box bounds_;
  Vec3 size_;
};

}  // namespace

std::optional<Footing> find_footing(const World& world, Vec3 wanted, Vec3 size, double headroom) {
  const FootingFinder finder(world, size);
  std::optional<Vec3> best;
  double least = kInfinity;
  for (const Vec3 column : finder.columns(wanted)) {
    if (distance(column, wanted) >= least) break;
    for (const Vec3 floor : finder.floors_at(column)) {
      const bool is_under = column == wanted && floor.y < wanted.y + size.y / 2;
      const double away = is_under ? 0 : distance(floor, wanted);
      if (away >= least || finder.is_buried(floor)) continue;
      if (const std::optional<Vec3> feet = finder.stand(floor, headroom)) {
        best = feet;
        least = away;
      }
    }
  }
  if (!best) return std::nullopt;
  const auto runs_less = [&](Vec3 a, Vec3 b) {
    return finder.clear_run(*best, a) < finder.clear_run(*best, b);
  };
  return Footing{*best, *std::max_element(kHeadings.begin(), kHeadings.end(), runs_less)};
}

}  // namespace feelbench::meshes
