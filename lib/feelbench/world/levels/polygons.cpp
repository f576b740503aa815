#include "feelbench/world/levels/polygons.hpp"

#include <algorithm>
#include <tuple>

#include "feelbench/base/limits.hpp"

namespace feelbench::levels {
namespace {

/// In pixels: far below what a designer can draw, and far above rounding.
constexpr double kHair = 1e-6;

/// The part of an outline's edge that lies between two neighbouring cuts.
struct Span {
  Vec3 left;
  Vec3 right;
  double slope = 0;
};

/// A convex polygon that grows to the right, between two chains of points.
struct GrowingPolygon {
  GrowingPolygon(const Span& low_span, const Span& high_span)
      : low{low_span.left, low_span.right},
        high{high_span.left, high_span.right},
        low_slope(low_span.slope),
        high_slope(high_span.slope) {}

  [[nodiscard]] bool stays_convex_with(const Span& low_span, const Span& high_span) const {
    return low.back() == low_span.left && high.back() == high_span.left &&
           low_span.slope >= low_slope && high_span.slope <= high_slope;
  }

  void grow(const Span& low_span, const Span& high_span) {
    const auto lengthen = [](Polygon& chain, double& slope, const Span& span) {
      if (span.slope == slope) chain.pop_back();
      chain.push_back(span.right);
      slope = span.slope;
    };
    lengthen(low, low_slope, low_span);
    lengthen(high, high_slope, high_span);
  }

  [[nodiscard]] Polygon outline() const {
    Polygon points = low;
    points.insert(points.end(), high.rbegin(), high.rend());
    points.erase(std::unique(points.begin(), points.end()), points.end());
    if (points.front() == points.back()) points.pop_back();
    return points;
  }

  Polygon low;
  Polygon high;
  double low_slope;
  double high_slope;
};

/// The edges that pass between two cuts, lowest first. Each pair of them encloses a trapezium.
std::vector<Span> spans_between(const Polygon& outline, double left, double right,
                                const Place& place) {
  std::vector<Span> spans;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    Vec3 a = outline[i];
    Vec3 b = outline[(i + 1) % outline.size()];
    if (a.x > b.x) std::swap(a, b);
    if (a.x > left || b.x < right) continue;
    const double slope = (b.y - a.y) / (b.x - a.x);
    const auto at = [&](double x) { return x == b.x ? b : Vec3{x, a.y + (x - a.x) * slope}; };
    spans.push_back({at(left), at(right), slope});
  }
  std::stable_sort(spans.begin(), spans.end(), [](const Span& a, const Span& b) {
    return a.left.y + a.right.y < b.left.y + b.right.y;
  });
  for (std::size_t i = 1; i < spans.size(); ++i) {
    if (spans[i].left.y < spans[i - 1].left.y - kHair ||
        spans[i].right.y < spans[i - 1].right.y - kHair) {
      fail(place, "this polygon crosses itself");
    }
  }
  return spans;
}

/// Moves points that rounding left a hair apart in x on to one cut, and returns the cuts.
std::vector<double> snap_to_cuts(Polygon& outline) {
  std::vector<double> all;
  for (const Vec3& point : outline) all.push_back(point.x);
  std::sort(all.begin(), all.end());
  std::vector<double> cuts;
  for (const double x : all) {
    if (cuts.empty() || x > cuts.back() + kHair) cuts.push_back(x);
  }
  for (Vec3& point : outline) point.x = std::upper_bound(cuts.begin(), cuts.end(), point.x)[-1];
  return cuts;
}

}  // namespace

std::vector<Polygon> convex_decomposition(const Polygon& outline, const Place& place) {
  if (outline.size() > limits::kPolygonPoints) {
    fail(place, "this polygon has more than the limit of {} points", limits::kPolygonPoints);
  }
  Polygon points = outline;
  const std::vector<double> cuts = snap_to_cuts(points);
  std::vector<GrowingPolygon> polygons;
  std::map<double, std::size_t>
      open;  // The polygons that reach the last cut, by their lowest y there.
  for (std::size_t cut = 1; cut < cuts.size(); ++cut) {
    const std::vector<Span> spans = spans_between(points, cuts[cut - 1], cuts[cut], place);
    std::map<double, std::size_t> reaching;
    for (std::size_t i = 0; i + 1 < spans.size(); i += 2) {
      const Span& low = spans[i];
      const Span& high = spans[i + 1];
      if (high.left.y - low.left.y < kHair && high.right.y - low.right.y < kHair) continue;
      const auto before = open.find(low.left.y);
      if (before != open.end() && polygons[before->second].stays_convex_with(low, high)) {
        polygons[before->second].grow(low, high);
        reaching[low.right.y] = before->second;
      } else {
        reaching[low.right.y] = polygons.size();
        polygons.emplace_back(low, high);
      }
    }
    open = std::move(reaching);
  }
  std::vector<Polygon> result;
  result.reserve(polygons.size());
  for (const GrowingPolygon& polygon : polygons) result.push_back(polygon.outline());
  return result;
}

Box bounds_of(const Polygon& polygon) {
  Box bounds{polygon.front(), polygon.front()};
  for (const Vec3& point : polygon) bounds = bounds.joined({point, point});
  return bounds;
}

Polygon corners_of(const Box& box) {
  return {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
}

std::optional<Box> as_box(const Polygon& convex) {
  const Box bounds = bounds_of(convex);
  const Polygon corners = corners_of(bounds);
  if (std::is_permutation(convex.begin(), convex.end(), corners.begin(), corners.end()))
    return bounds;
  return std::nullopt;
}

bool covers(const Polygon& convex, Vec3 point) {
  bool to_left = false;
  bool to_right = false;
  Vec3 from = convex.back();
  for (const Vec3& to : convex) {
    const double side = cross(to - from, point - from).z;
    to_left = to_left || side > 0;
    to_right = to_right || side < 0;
    from = to;
  }
  return !(to_left && to_right);
}

bool extend_box(Box& box, const Box& next, int axis) {
  const int across = 1 - axis;
  if (next.min[across] != box.min[across] || next.max[across] != box.max[across] ||
      next.min[axis] < box.min[axis] || next.min[axis] > box.max[axis]) {
    return false;
  }
  box.max[axis] = std::max(box.max[axis], next.max[axis]);
  return true;
}

void merge_boxes(std::vector<Box>& boxes, bool across_rows) {
  for (int axis = 0; axis < (across_rows ? 2 : 1); ++axis) {
    const auto order = [&](const Box& box) {
      return std::tuple(box.min[1 - axis], box.max[1 - axis], box.min[axis], box.max[axis]);
    };
    std::sort(boxes.begin(), boxes.end(),
              [&](const Box& a, const Box& b) { return order(a) < order(b); });
    std::vector<Box> merged;
    for (const Box& box : boxes) {
      if (merged.empty() || !extend_box(merged.back(), box, axis)) merged.push_back(box);
    }
    boxes = std::move(merged);
  }
}

}  // namespace feelbench::levels
