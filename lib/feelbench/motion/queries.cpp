// What a script can ask about its own body.

#include <algorithm>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/motion/physics_body.hpp"

namespace feelbench {
namespace {

using script::Call;

bool is_blocked(const PhysicsBody& body, State& state, Vec3 offset) {
  ShapeQueries queries = body.queries(state);
  const Vec3 feet = state.get(body.actor.body.pos);
  if (offset == Vec3{}) return queries.nearest(feet, 0).has_value();
  const double clearance = body.mover != nullptr ? body.mover->clearance(state) : 0;
  return queries.cast(feet, offset + normalize(offset) * clearance).fraction < 1;
}

script::Binder test_move_function(const PhysicsBody& body) {
  return [&body](Call& call) {
    return call.emit_number([&body, offset = call.value(0)](State& state) {
      return is_blocked(body, state, offset.read(state));
    });
  };
}

/// Whether the filter's shape overlaps any of the shapes that `wanted` picks.
template <class Wanted>
bool shape_overlaps(const ShapeSet& shapes, const QueryFilter& filter, Vec3 feet,
                    const Wanted& wanted) {
  const Box bounds = bounds_of(filter.body, feet).grown(filter.pixel);
  const double time = to_seconds(filter.time);
  const auto clear_of = [&](ShapeId id) {
    if (!wanted(id)) return true;
    const Vec3 offset = shapes.offset(id, filter.time, filter.pixel);
    return !overlap(shapes, make_obstacle(shapes[id], id, filter.body, offset), filter.body, feet);
  };
  const auto near = [&](const Box& box) { return box.meets(bounds); };
  return shapes.tree().walk(0, time, time, near, clear_of) != shapes.tree().end();
}

/// Likewise, for a body that may have several `parts`.
template <class Wanted>
bool overlaps_any(const ShapeSet& shapes, QueryFilter filter, std::span<const BodyPart> parts,
                  Vec3 feet, const Wanted& wanted) {
  if (parts.empty()) return shape_overlaps(shapes, filter, feet, wanted);
  return std::ranges::any_of(parts, [&](const BodyPart& part) {
    if (&part != parts.data()) filter.body = inset_for_pixels(part.shape, filter.pixel);
    return shape_overlaps(shapes, filter, feet + part.offset, wanted);
  });
}

bool overlaps_actor(const PhysicsBody& body, State& state, Vec3 feet, Tags tag) {
  body.past.look(state);
  QueryFilter filter = body.filter(state);
  filter.ignored = 0;
  filter.mask = kAllLayers;
  ShapeQueries queries(body.world.solids(), state, body.collider.broad_phase, filter);
  const auto clear_of = [&](ShapeId id, std::size_t /*parts*/) {
    return (body.space.tags_of(id) & tag) == 0 ||
           !queries.overlap(queries.nearest_pair(id, feet), feet);
  };
  return queries.each_actor(body.collider.bounds(state, feet), 0, clear_of).has_value();
}

script::Binder overlaps_function(const PhysicsBody& body) {
  return [&body](Call& call) {
    const World& world = body.world;
    const SourceText written = call.label(0);
    std::vector<std::string> known = world.trigger_names();
    const auto name = static_cast<std::size_t>(std::find(known.begin(), known.end(), written.text) -
                                               known.begin());
    const Tags tag = body.space.find_tag(written.text);
    if (tag == 0 && name == known.size()) {
      known.insert(known.end(), body.space.tags().begin(), body.space.tags().end());
      fail(written.place, "there is no tag or trigger '{}'{}", written.text,
           suggest(written.text, known));
    }
    const auto overlaps_at = [&body, &world, tag, name](State& state, Vec3 feet) {
      const QueryFilter filter = body.filter(state);
      const std::span<const BodyPart> parts = body.collider.broad_phase.parts;
      const auto trigger = [&](ShapeId id) {
        const Shape& shape = world.triggers()[id];
        return ((shape.tags & tag) != 0 || world.name_of(id) == name) &&
               (shape.layers & body.collider.layers(state)) != 0;
      };
      const auto solid = [&](ShapeId id) { return (world.solids()[id].tags & tag) != 0; };
      const QueryFilter now{.body = filter.body, .time = state.moment.game_now};
      if (overlaps_any(world.triggers(), now, parts, feet, trigger)) return true;
      return tag != 0 && (overlaps_any(world.solids(), filter, parts, feet, solid) ||
                          (body.space.crowd && overlaps_actor(body, state, feet, tag)));
    };
    const VecSlot pos = body.actor.body.pos;
    if (call.count() == 1)
      return call.emit_number([=](State& state) { return overlaps_at(state, state.get(pos)); });
    return call.emit_number([=, offset = call.value(1)](State& state) {
      return overlaps_at(state, state.get(pos) + offset.read(state));
    });
  };
}

/// A box, or with a radius a capsule, against the triggers and solids of one name.
script::Binder meets_function(const World& world) {
  return [&world](Call& call) {
    const SourceText name = call.label(0);
    std::vector<std::string> known = world.trigger_names();
    const auto trigger =
        static_cast<std::size_t>(std::ranges::find(known, name.text) - known.begin());
    const bool is_trigger = trigger < known.size();
    std::vector<bool> is_named;
    for (const SolidDefinition& solid : world.definition().solids) {
      is_named.push_back(solid.name == name.text);
      if (!solid.name.empty() && (known.empty() || known.back() != solid.name))
        known.push_back(solid.name);
    }
    if (std::ranges::count(known, name.text) == 0)
      fail(name.place, "no trigger or solid is named '{}'{}", name.text, suggest(name.text, known));
    return call.emit_number([&world, trigger, is_trigger, is_named, centre = call.value(1),
                             size = call.value(2), round = call.number_or(3, 0)](State& state) {
      const Vec3 extent = size.read(state);
      const QueryFilter filter{.body = state.flag(round)
                                           ? BodyShape::capsule(extent.x / 2, extent.y)
                                           : BodyShape::box(extent),
                               .time = state.moment.move_end};
      const Vec3 feet = centre.read(state) - kUp * filter.body.centre;
      if (is_trigger) {
        return shape_overlaps(world.triggers(), filter, feet,
                              [&](ShapeId id) { return world.name_of(id) == trigger; });
      }
      return shape_overlaps(world.solids(), filter, feet,
                            [&](ShapeId id) { return is_named[whole_of(world.solids(), id)]; });
    });
  };
}

script::Binder place_function(VecSlot pos) {
  return [pos](Call& call) {
    call.emit([pos, to = call.value(0), place = call.place()](State& state) {
      const Vec3 point = to.read(state);
      if (!std::isfinite(point.x + point.y + point.z)) fail(place, "this place is not finite");
      state.set(pos, point);
    });
    return script::Value::none();
  };
}

}  // namespace

void define_body_queries(Builder& builder, const PhysicsBody& body) {
  script::Scope& scope = builder.scope(body.actor);
  scope.define_function({"test_move(offset: vector) -> number", "pos world"},
                        test_move_function(body));
  scope.define_function({"overlaps(tag: tag, offset?: vector) -> number", "pos world"},
                        overlaps_function(body));
  scope.define_function(
      {"shape_meets(name: collider, centre: vector, size: vector, round?) -> number", "world"},
      meets_function(body.world));
  scope.define_function({"place(at: vector)", "", "pos"}, place_function(body.actor.body.pos));
  builder.globals().define_function(body.actor.name + ".test_move",
                                    *scope.find_function("test_move"));
}

}  // namespace feelbench
