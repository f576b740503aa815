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

}  // namespace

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
