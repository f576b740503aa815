#include "feelbench/draw/drawing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "feelbench/base/maths.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/geometry/hull.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/settings/json_vector.hpp"

namespace feelbench {
namespace {

/// In the order of `Geom::Role`.
constexpr std::array kRoleNames{"solid",  "one_way",   "trigger",   "marker",
                                "actor",  "body_part", "replica",   "hurtbox",
                                "hitbox", "camera",    "dead_zone", "hard_limit"};
static_assert(kRoleNames.size() == static_cast<std::size_t>(Geom::Role::hard_limit) + 1);

/// A camera's points keep their order, which says where its corners are.
bool is_wire(const Geom& geom) { return geom.role >= Geom::Role::camera; }

/// Makes room for a list's next item.
std::string& next_item(std::string& items) {
  if (!items.empty() && items.back() != '[') items += ',';
  return items;
}

/// Points whose hull is near that of the geom with its radius.
std::vector<Vec3> hull_points(const Geom& geom, int dims) {
  if (geom.radius == 0) return geom.points;
  const auto [low, high] = std::minmax_element(geom.points.begin(), geom.points.end(),
                                               [](Vec3 a, Vec3 b) { return a.y < b.y; });
  const double middle = (low->y + high->y) / 2;
  std::vector<Vec3> points;
  for (const Vec3 centre : geom.points) {
    for (int step = -4; step <= 4; ++step) {
      if (step * (centre.y - middle) < 0) continue;  // That half of its ball lies inside.
      const Vec3 tilted = direction_of(22.5 * step, 2) * geom.radius;
      for (int turn = 0; turn < (std::abs(step) == 4 ? 1 : 360); turn += dims == 3 ? 30 : 180) {
        points.push_back(centre + direction_of(turn, 3) * tilted.x + Vec3{0, tilted.y, 0});
      }
    }
  }
  return points;
}

/// The indices of the points on the outline, in its order.
std::vector<std::ptrdiff_t> outline_indices(const Projection& view, std::span<const Vec3> points) {
  std::vector<Vec3> flat;
  for (const Vec3 point : points) flat.push_back(view.project(point));
  std::vector<std::ptrdiff_t> indices;
  for (const Vec3 corner : polygon_around(flat)) {
    const auto nearest = std::min_element(flat.begin(), flat.end(), [&](Vec3 a, Vec3 b) {
      return length_squared(a - corner) < length_squared(b - corner);
    });
    indices.push_back(nearest - flat.begin());
  }
  return indices;
}

/// Likewise of the level face at the top, if there is one. It sorts those points to the front.
std::vector<std::ptrdiff_t> lid_indices(std::vector<Vec3>& points) {
  std::stable_sort(points.begin(), points.end(), [](Vec3 a, Vec3 b) { return a.y > b.y; });
  const auto lower =
      std::find_if(points.begin(), points.end(), [&](Vec3 point) { return point.y < points[0].y; });
  return outline_indices(Projection({1, 0, 0}, {0, 0, 1}), {points.begin(), lower});
}

Json terrain_json(const Terrain& terrain) {
  Json rows = Json::list();
  for (const std::string& row : terrain.rows) rows.push(row);
  return Json::object({{"corner", json_vector(terrain.corner, 3)},
                       {"across", json_vector(terrain.across, 3)},
                       {"down", json_vector(terrain.down, 3)},
                       {"rows", std::move(rows)}});
}

}  // namespace

Drawing::Drawing(const Model& model, DrawingOptions options) : model_(model), options_(options) {
  DrawList level = options.level ? draw_level(model) : DrawList();
  terrain_ = std::move(level.terrain);
  views_ = standard_views(model.dims, terrain_ ? terrain_->isometric_tile : Vec3{2, 1, 0});
  write_geoms(level_, level.geoms);
}

void Drawing::add_frame(const State& state) {
  const std::int64_t frame = state.moment.frame;
  if (frame % options_.every != 0 && frame != model_.clock.frames()) return;
  const DrawList list = draw_frame(model_, state);
  for (const Geom& actor : std::span(list.geoms).first(model_.actors.size())) {
    const Box here{actor.position, actor.position};
    visited_ = visited_.value_or(here).joined(here);
  }
  const double time = state[kTimeSlot];
  next_item(frames_) +=
      fmt::format("[{},{},[", frame, options_.rounded ? std::round(time * 1e6) / 1e6 : time);
  write_geoms(frames_, list.geoms);
  frames_ += "]]";
}

std::string Drawing::json() const {
  Json views = Json::object();
  for (const auto& [name, view] : views_) {
    views[name] = Json::list({json_vector(view.axes().right, 3), json_vector(view.axes().up, 3)});
  }
  return fmt::format(R"({{"dims":{},"unit":"{}","views":{},"usual_views":["{}"],"terrain":{},)"
                     R"("labels":[{}],"shapes":[{}],"level":[{}],"frames":[{}]}})",
                     model_.dims, model_.unit(), views.dump(), fmt::join(usual_views(), R"(",")"),
                     terrain_ ? terrain_json(*terrain_).dump() : "null", labels_, shapes_, level_,
                     frames_);
}

void Drawing::write_geoms(std::string& out, const std::vector<Geom>& geoms) {
  for (const Geom& geom : geoms) {
    next_item(out) += fmt::format("[{},{}", label_of(geom), shape_of(geom));
    for (int axis = 0; axis < 3; ++axis) append_number(next_item(out), round(geom.position[axis]));
    if (geom.role == Geom::Role::actor) {
      append_number(next_item(out), round(geom.facing));
      next_item(out) += Json(geom.state).dump();
      if (!geom.events.empty()) next_item(out) += Json(geom.events).dump();
    }
    out += ']';
  }
}

std::size_t Drawing::label_of(const Geom& geom) {
  const auto [entry, is_new] =
      label_indices_.try_emplace({geom.role, geom.name}, label_indices_.size());
  if (is_new) {
    next_item(labels_) += fmt::format(R"(["{}",{}])", kRoleNames[static_cast<int>(geom.role)],
                                      Json(geom.name).dump());
  }
  return entry->second;
}

std::size_t Drawing::shape_of(const Geom& geom) {
  std::vector<double> key{is_wire(geom) ? -1 : geom.radius};
  for (const auto [x, y, z] : geom.points) key.insert(key.end(), {round(x), round(y), round(z)});
  const auto [entry, is_new] = shape_indices_.try_emplace(std::move(key), shape_indices_.size());
  if (is_new) write_shape(geom);
  return entry->second;
}

void Drawing::write_shape(const Geom& geom) {
  std::vector<Vec3> points = hull_points(geom, model_.dims);
  next_item(shapes_) += '{';
  if (model_.dims == 3 && !is_wire(geom)) {
    shapes_ += fmt::format(R"("lid":[{}],"outlines":)", fmt::join(lid_indices(points), ","));
    for (char before = '{'; const auto& [name, view] : views_) {
      shapes_ += fmt::format(R"({}"{}":[{}])", std::exchange(before, ','), name,
                             fmt::join(outline_indices(view, points), ","));
    }
    shapes_ += "},";
  } else if (!is_wire(geom)) {
    points = polygon_around(points);
  }
  shapes_ += R"("points":[)";
  for (const auto [x, y, z] : points) {
    next_item(shapes_) += fmt::format("[{},{},{}]", round(x), round(y), round(z));
  }
  shapes_ += "]}";
}

double Drawing::round(double number) const {
  // Adding zero turns -0 into 0.
  return (options_.rounded && std::abs(number) < 1e9 ? std::round(number * 1e4) / 1e4 : number) +
         0.0;
}

std::vector<std::string> Drawing::usual_views() const {
  if (std::any_of(model_.actors.begin(), model_.actors.end(),
                  [](const auto& actor) { return actor->traits.on_grid; })) {
    return {"top", "isometric"};
  }
  if (model_.dims == 2) return {"side"};
  const auto [x, y, z] = visited_.value_or(Box{}).size();
  std::vector<std::string> names{x >= z ? "side" : "front", "top", x >= z ? "front" : "side",
                                 "isometric"};
  if (y <= std::min(x, z)) std::swap(names[0], names[1]);
  return names;
}

}  // namespace feelbench
