#include "feelbench/world/outline_reader.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <string_view>
#include <utility>

#include "feelbench/settings/document.hpp"

namespace feelbench {
namespace {

constexpr Range kExtent{"length", 0, 1e9, true};
constexpr auto kShapeKeys = std::to_array<std::string_view>(
    {"box", "convex", "circle", "sphere", "cylinder", "capsule", "mesh", "chain", "edge"});

void declare_box(Fields& fields, Box& box) {
  Setting min = fields.required("min", "The corner with the lowest coordinates.");
  min.vector(box.min, kCoordinate);
  const bool has_min = min.given();
  Setting max = fields.required("max", "The corner with the highest coordinates.");
  max.vector(box.max, kCoordinate);
  if (!has_min || !max.given()) return;
  const Vec3 size = box.size();
  max.check(size.x >= 0 && size.y >= 0 && size.z >= 0, "must not be below min on any axis");
}

void declare_points(Setting& list, std::vector<Vec3>& points) {
  list.list([&](Setting& point) { point.vector(points.emplace_back(), kCoordinate); });
}

enum class RoundKind : std::uint8_t { ball, cylinder, capsule };

/// Leaves its centre as the outline's box.
void declare_round(Setting shape, RoundKind kind, int dims, Outline& outline) {
  require_dims(shape, dims);
  shape.object([&](Fields& fields) {
    Round& round = outline.round.emplace();
    fields.required("centre", "Its middle.").vector(outline.box.min, kCoordinate);
    outline.box.max = outline.box.min;
    fields.required("radius", "Its radius.")
        .number(kind == RoundKind::cylinder ? round.disc : round.radius, kExtent);
    if (kind == RoundKind::ball) return;
    double whole = 2 * round.radius;
    Setting height = fields.required("height", "Its whole height.");
    height.number(whole, kExtent);
    height.check(whole >= 2 * round.radius, "must be at least twice the radius");
    round.axis.y = whole / 2 - round.radius;
  });
}

void declare_triangle(Setting& item, Mesh& mesh) {
  Vec3 corners;
  item.vector(corners, at_least(0), 3);
  if (item.describing()) return;
  Mesh::Triangle& triangle = mesh.triangles.emplace_back();
  for (int corner = 0; corner < 3; ++corner) {
    const double index = corners[corner];
    if (index != std::floor(index) || index >= static_cast<double>(mesh.vertices.size())) {
      item.check(false, fmt::format("there is no vertex {}: the mesh has {}, counted from 0", index,
                                    mesh.vertices.size()));
    }
    triangle.at(corner) = static_cast<std::uint32_t>(index);
  }
}

void declare_mesh(Fields& fields, Mesh& mesh) {
  Setting vertices = fields.required("vertices", "Its points.");
  declare_points(vertices, mesh.vertices);
  const bool has_vertices = vertices.given();
  Setting triangles = fields.required(
      "triangles", "Each is three vertices, counted from 0, and faces along (b - a) x (c - a).");
  if (has_vertices) triangles.list([&](Setting& item) { declare_triangle(item, mesh); });
  fields.key("two_sided", "Whether the backs of its triangles stop bodies and rays too.")
      .flag(mesh.two_sided);
}

void declare_chain(Setting shape, bool is_edge, Mesh& mesh) {
  require_dims(shape, 2);
  if (!shape.given()) return;
  declare_points(shape, mesh.vertices);
  shape.check(is_edge ? mesh.vertices.size() == 2 : mesh.vertices.size() >= 2,
              is_edge ? "needs 2 points" : "needs at least 2 points");
  mesh.two_sided = true;
  for (std::uint32_t end = 1; end < mesh.vertices.size(); ++end) {
    mesh.triangles.push_back({end - 1, end, end});
  }
}

/// Whether any is given.
bool declare_surfaces(Fields& fields, Mesh& mesh) {
  Setting triangles = fields.key("mesh", "In 3D, a surface of triangles.");
  require_dims(triangles, 3);
  triangles.object([&](Fields& parts) { declare_mesh(parts, mesh); });
  const bool has_mesh = triangles.given();
  declare_chain(
      fields.key("chain", "In 2D, a line through these points. To close it, end on the first."),
      false, mesh);
  declare_chain(fields.key("edge", "In 2D, a line between two points."), true, mesh);
  if (fields.self().describing() || (!has_mesh && mesh.triangles.empty())) return false;
  fields.self().check(
      has_extent(mesh, fields.dims()),
      has_mesh ? "its mesh has no triangle with any area" : "its points are all in one place");
  return true;
}

/// About the centre of their bounds.
void turn_points(std::vector<Vec3>& points, Vec3 degrees) {
  if (points.empty()) return;
  const Vec3 centre = bounds_of_points(points).centre();
  for (Vec3& point : points) point = centre + turned_by(point - centre, degrees);
}

std::vector<std::string_view> shapes_given(const Json& value) {
  std::vector<std::string_view> given;
  for (const std::string_view key : kShapeKeys) {
    if (find_given(value, key) != nullptr) given.push_back(key);
  }
  return given;
}

}  // namespace

bool has_extent(const Mesh& mesh, int dims) {
  for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
    if (facet_of(mesh, index, dims).normal != Vec3{}) return true;
  }
  return false;
}

void require_dims(const Setting& shape, int dims) {
  if (dims == 0 || shape.json() == nullptr) return;
  shape.check(shape.context().dims == dims,
              dims == 2 ? "is a 2D shape, and this scenario has \"dims\": 3"
                        : "is a 3D shape, and this scenario has \"dims\": 2");
}

Vec3 declare_rotation(Setting& rotation) {
  constexpr Range kTurn = between(-360, 360, "deg");
  Vec3 degrees;
  const auto about_z = [&](Setting& angle) {
    angle.check(angle.context().dims == 2, "in 3D, give the angles about x, y and z as a list");
    angle.number(degrees.z, kTurn);
  };
  const auto about_each = [&](Setting& angles) {
    angles.check(angles.context().dims == 3, "in 2D, give one angle");
    angles.vector(degrees, kTurn, 3);
  };
  rotation.either({{Json::Kind::number, about_z}, {Json::Kind::list, about_each}});
  return degrees;
}

void declare_outline(Fields& fields, Outline& outline, Surfaces surfaces) {
  if (const Json* value = fields.self().json()) {
    const std::vector<std::string_view> given = shapes_given(*value);
    if (given.size() > 1) {
      fields.self().check(false, fmt::format("give either {} or {}, not both", given[0], given[1]));
    }
  }
  Setting box = fields.key("box", "A box, which is upright unless it has a rotation.");
  box.object([&](Fields& corners) { declare_box(corners, outline.box); });
  const bool is_box = box.given();
  Setting convex = fields.key("convex", "The convex hull of these points, in any order.");
  declare_points(convex, outline.points);
  outline.place = convex.place();
  convex.check(!convex.given() || std::ssize(outline.points) > fields.dims(),
               fields.dims() == 2 ? "needs at least 3 points" : "needs at least 4 points");
  declare_round(fields.key("circle", "In 2D, a circle."), RoundKind::ball, 2, outline);
  declare_round(fields.key("sphere", "In 3D, a sphere."), RoundKind::ball, 3, outline);
  declare_round(
      fields.key("cylinder", "In 3D, a cylinder, which is upright unless it has a rotation."),
      RoundKind::cylinder, 3, outline);
  declare_round(fields.key("capsule", "A capsule, which is upright unless it has a rotation."),
                RoundKind::capsule, 0, outline);
  Mesh mesh;
  const bool is_surface = surfaces == Surfaces::allowed && declare_surfaces(fields, mesh);

  Setting rotation = fields.key(
      "rotation",
      "Turns it about the centre of its bounds: in 2D anticlockwise, and in 3D by [x, y, z] as "
      "Unity's Euler angles do.");
  if (const Vec3 degrees = declare_rotation(rotation); degrees != Vec3{}) {
    if (is_box) outline.points = corners_of_box(outline.box, fields.dims());
    turn_points(outline.points, degrees);
    turn_points(mesh.vertices, degrees);
    if (outline.round) outline.round->axis = turned_by(outline.round->axis, degrees);
  }
  if (outline.round) outline.box = outline.box.grown(outline.round->reach());
  if (outline.round && fields.dims() == 2) outline.box.min.z = outline.box.max.z = 0;
  if (is_surface) {
    outline.box = mesh.bounds();
    outline.mesh = std::make_shared<const Mesh>(std::move(mesh));
  }
}

void require_outline(const Setting& setting) {
  if (setting.json() == nullptr) return;
  setting.check(!shapes_given(*setting.json()).empty(), "needs a box or convex, or another shape");
}

}  // namespace feelbench
