#include "feelbench/motion/physics_scene.hpp"

#include "feelbench/settings/json_vector.hpp"

namespace feelbench {
namespace {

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
  if (piece.hull >= 0) {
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

/// Its points are measured from a point of its own, so that equal tiles have equal points.
Geom outline_geom(Geom::Role role, const std::string& name, const Outline& outline, Vec3 offset) {
  if (outline.points.empty()) {
    const auto [x, y, z] = outline.box.size() / 2;
    return {role, name, outline.box.centre() + offset,
            box_corners({x, 0, 0}, {0, y, 0}, {0, 0, z})};
  }
  Geom geom{role, name, outline.points.front() + offset, outline.points};
  for (Vec3& point : geom.points) point -= outline.points.front();
  return geom;
}

}  // namespace

void draw_world(const World& world, std::optional<Ticks> time, DrawList& list) {
  const auto draw = [&](const ShapeSet& shapes, const auto& geom_of) {
    if (time && !shapes.any_moves()) return;
    for (ShapeId id = 0; id < shapes.size(); ++id) {
      if (shapes.moves(id) != time.has_value()) continue;
      list.geoms.push_back(geom_of(id, shapes.offset(id, time.value_or(0))));
    }
  };
  draw(world.solids(), [&](ShapeId id, Vec3 offset) {
    const bool one_way = (world.solids()[id].tags & kOneWayTag) != 0;
    return outline_geom(one_way ? Geom::Role::one_way : Geom::Role::solid, "",
                        world.definition().solids[id].outline, offset);
  });
  draw(world.triggers(), [&](ShapeId id, Vec3 offset) {
    const TriggerDefinition& trigger = world.definition().triggers[id];
    return outline_geom(Geom::Role::trigger, trigger.name, trigger.outline, offset);
  });
}

void draw_body(const BodyShape& shape, Geom& actor) {
  const auto [x, y, z] = shape.half;
  actor.radius = shape.radius;
  actor.points = shape.radius > 0 ? std::vector<Vec3>{{0, -y, 0}, {0, y, 0}}
                                  : box_corners({x, 0, 0}, {0, y, 0}, {0, 0, z});
  for (Vec3& point : actor.points) point.y += shape.centre;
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
  const BodyShape& shape = collider.starting_shape();
  if (collider.kind() == BodySettings::Kind::point) return {};
  if (collider.kind() == BodySettings::Kind::box) {
    return Json::object({{"box", json_vector(shape.half * 2, dims)}});
  }
  return Json::object(
      {{"capsule", Json::object({{"radius", shape.radius}, {"height", 2 * shape.centre}})}});
}

}  // namespace feelbench
