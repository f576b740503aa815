#include "feelbench/motion/physics_scene.hpp"

#include "feelbench/geometry/coarse_mesh.hpp"
#include "feelbench/settings/json_vector.hpp"

namespace feelbench {
namespace {

/// A picture shows about this many triangles at most, of fixed meshes and of moving ones.
constexpr std::size_t kMostDrawnTriangles = 12'000;
constexpr std::size_t kMostDrawnMovingTriangles = 500;

Json describe_track(const Track& track, int dims) {
  Json legs = Json::list();
  for (const Track::Leg& leg : track.legs()) {
    legs.push(Json::object({{"begins", leg.begins},
                            {"from", json_vector(leg.from, dims)},
                            {"velocity", json_vector(leg.velocity, dims)}}));
  }
  return Json::object({{"period", track.period()}, {"legs", legs}});
}

template <class Definition>
Json describe_piece(const Definition& definition, const Shape& piece, int dims) {
  Json shape;
  shape["box"] = Json::object(
      {{"min", json_vector(piece.bounds.min, dims)}, {"max", json_vector(piece.bounds.max, dims)}});
  if (const auto& mesh = definition.outline.mesh) {
    shape["facets"] = static_cast<double>(mesh->triangles.size());
  } else if (const std::optional<Round>& round = definition.outline.round) {
    shape["round"] = Json::object({{"axis", json_vector(round->axis, dims)},
                                   {"disc", round->disc},
                                   {"radius", round->radius}});
  } else if (piece.hull >= 0) {
    const std::vector<Vec3>& points = definition.outline.points;
    for (const Vec3 point : dims == 2 ? polygon_around(points) : points) {
      shape["convex"].push(json_vector(point, dims));
    }
  }
  shape["tags"] = Json::list();
  for (const std::string& tag : definition.tags) shape["tags"].push(tag);
  if (definition.route.moves()) shape["track"] = describe_track(Track(definition.route), dims);
  return shape;
}

/// Points on both rims of a cylinder about the origin.
std::vector<Vec3> rim_points(Vec3 axis, Vec3 across, Vec3 along) {
  std::vector<Vec3> points;
  for (int degrees = 0; degrees < 360; degrees += 15) {
    const Vec3 turn = direction_of(degrees, 2);
    for (const Vec3 end : {axis, -axis}) points.push_back(end + across * turn.x + along * turn.y);
  }
  return points;
}

std::vector<Vec3> round_points(const Round& round) {
  if (round.disc == 0) return {-round.axis, round.axis};
  const Vec3 axis = normalize(round.axis);
  const Vec3 across =
      normalize(cross(axis, std::abs(axis.y) < 0.5 ? kUp : Vec3{1, 0, 0})) * round.disc;
  return rim_points(round.axis, across, cross(axis, across));
}

/// Draws about `share` of its triangles.
void draw_mesh(Geom::Role role, const Mesh& mesh, double share, Vec3 offset, DrawList& list) {
  const Mesh drawn = coarse_mesh(mesh, share);
  for (const auto& [a, b, c] : drawn.triangles) {
    const Vec3 first = drawn.vertices[a];
    list.geoms.push_back(
        {role, "", first + offset, {{}, drawn.vertices[b] - first, drawn.vertices[c] - first}});
  }
}

/// Its points are measured from a point of its own, so that equal tiles have equal points.
Geom outline_geom(Geom::Role role, const std::string& name, const Outline& outline, Vec3 offset) {
  if (outline.round) {
    return {role, name, outline.box.centre() + offset, round_points(*outline.round),
            outline.round->radius};
  }
  if (outline.points.empty()) {
    const auto [x, y, z] = outline.box.size() / 2;
    return {role, name, outline.box.centre() + offset,
            box_corners({x, 0, 0}, {0, y, 0}, {0, 0, z})};
  }
  Geom geom{role, name, outline.points.front() + offset, outline.points};
  for (Vec3& point : geom.points) point -= outline.points.front();
  return geom;
}

void draw_shape(const BodyShape& shape, Vec3 offset, Geom& actor) {
  const auto [x, y, z] = shape.half;
  actor.radius = shape.radius;
  actor.points = shape.radius > 0 ? std::vector<Vec3>{{0, -y, 0}, {0, y, 0}}
                                  : box_corners({x, 0, 0}, {0, y, 0}, {0, 0, z});
  if (shape.outline != nullptr) {
    actor.points = shape.outline->corners;
    if (actor.points.empty()) actor.points = rim_points(kUp, {1, 0, 0}, {0, 0, 1});
    for (Vec3& point : actor.points) point = {point.x * x, point.y * y, point.z * z};
  }
  for (Vec3& point : actor.points) point += offset + kUp * shape.centre;
}

Json describe_shape(const BodyShape& shape, int dims) {
  if (shape.outline != nullptr && shape.outline->corners.empty()) {
    return Json::object(
        {{"cylinder", Json::object({{"radius", shape.half.x}, {"height", 2 * shape.centre}})}});
  }
  if (shape.outline != nullptr) {
    Geom drawn;
    draw_shape(shape, {}, drawn);
    Json body;
    for (const Vec3 point : drawn.points) body["convex"].push(json_vector(point, dims));
    return body;
  }
  if (shape.radius == 0) {
    return Json::object({{"box", json_vector(shape.half * 2, dims)}});
  }
  return Json::object(
      {{"capsule", Json::object({{"radius", shape.radius}, {"height", 2 * shape.centre}})}});
}

}  // namespace

void draw_world(const World& world, std::optional<Ticks> time, DrawList& list) {
  const auto draw = [&](const ShapeSet& shapes, const auto& draw_one) {
    if (time && !shapes.any_moves()) return;
    for (ShapeId id = 0; id < shapes.size(); ++id) {
      if (shapes.moves(id) != time.has_value()) continue;
      draw_one(id, shapes.offset(id, time.value_or(0)));
    }
  };
  double triangles = 0;
  draw(world.solids(), [&](ShapeId id, Vec3) {
    const Outline& outline = world.definition().solids[id].outline;
    if (outline.mesh) triangles += static_cast<double>(outline.mesh->triangles.size());
  });
  const double share = static_cast<double>(time ? kMostDrawnMovingTriangles : kMostDrawnTriangles) /
                       std::max(triangles, 1.0);
  draw(world.solids(), [&](ShapeId id, Vec3 offset) {
    const bool one_way = (world.solids()[id].tags & kOneWayTag) != 0;
    const Geom::Role role = one_way ? Geom::Role::one_way : Geom::Role::solid;
    const Outline& outline = world.definition().solids[id].outline;
    if (outline.mesh) return draw_mesh(role, *outline.mesh, share, offset, list);
    list.geoms.push_back(outline_geom(role, "", outline, offset));
  });
  draw(world.triggers(), [&](ShapeId id, Vec3 offset) {
    const TriggerDefinition& trigger = world.definition().triggers[id];
    list.geoms.push_back(outline_geom(Geom::Role::trigger, trigger.name, trigger.outline, offset));
  });
}

void draw_body(const Collider& collider, const State& state, int actor, DrawList& list) {
  const std::span<const BodyPart> parts = collider.broad_phase.parts;
  Geom& first = list.geoms[static_cast<std::size_t>(actor)];
  draw_shape(collider.filter(state).body, parts.empty() ? Vec3{} : parts.front().offset, first);
  Geom further{Geom::Role::body_part, first.name, first.position};
  for (std::size_t index = 1; index < parts.size(); ++index) {
    draw_shape(parts[index].shape, parts[index].offset, further);
    list.geoms.push_back(further);
  }
}

void describe_world(const World& world, Json& scene) {
  Json solids = Json::list();
  for (ShapeId id = 0; id < world.solids().size(); ++id) {
    const Shape& piece = world.solids()[id];
    Json shape = describe_piece(world.definition().solids[id], piece, world.dims());
    shape["one_way"] = (piece.tags & kOneWayTag) != 0;
    solids.push(std::move(shape));
  }
  scene["solids"] = std::move(solids);
  Json triggers = Json::list();
  for (ShapeId id = 0; id < world.triggers().size(); ++id) {
    const TriggerDefinition& trigger = world.definition().triggers[id];
    Json shape = describe_piece(trigger, world.triggers()[id], world.dims());
    shape["name"] = trigger.name;
    triggers.push(std::move(shape));
  }
  scene["triggers"] = std::move(triggers);
}

Json describe_body(const Collider& collider, int dims) {
  if (collider.kind() == BodySettings::Kind::point) return {};
  if (collider.broad_phase.parts.empty()) return describe_shape(collider.starting_shape(), dims);
  Json body;
  for (const BodyPart& part : collider.broad_phase.parts) {
    body["shapes"].push(describe_shape(part.shape, dims))["offset"] =
        json_vector(part.offset, dims);
  }
  return body;
}

}  // namespace feelbench
