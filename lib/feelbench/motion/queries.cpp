#include <algorithm>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/motion/physics_body.hpp"

namespace feelbench {
namespace {

using script::Call;
using script::Value;

constexpr script::Signature kRaycast{
    "raycast(from: vector, offset: vector) -> {hit, distance, normal: vector, point: vector}",
    "world"};

/// Without a `body`, the ray ignores nothing.
script::Binder raycast_function(const World& world, const PhysicsBody* body) {
  return [&world, body](Call& call) {
    const Value from = call.value(0);
    const Value offset = call.value(1);
    Value record = call.result();
    const Slot hit = record.members[0].value.slots[0];
    const Slot distance = record.members[1].value.slots[0];
    const VecSlot normal{record.members[2].value.slots[0]};
    const VecSlot point{record.members[3].value.slots[0]};
    call.emit([=, &world](State& state) {
      const QueryFilter filter =
          body != nullptr ? body->filter(state) : QueryFilter{.time = state.moment.game_now};
      const Vec3 start = from.read(state);
      const Vec3 line = offset.read(state);
      const auto found = world.raycast(start, line, filter.time, filter.ignored, filter.pixel);
      state.set_flag(hit, found.has_value());
      state[distance] = found ? found->distance : length(line);
      state.set(normal, found ? found->normal : Vec3{});
      state.set(point, found ? found->point : start + line);
    });
    return record;
  };
}

bool is_blocked(const PhysicsBody& body, State& state, Vec3 offset) {
  ShapeQueries queries(body.world.solids(), state, body.collider.broad_phase, body.filter(state));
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

/// Whether the body overlaps any of the shapes that `wanted` picks.
template <class Wanted>
bool overlaps_any(const ShapeSet& shapes, const QueryFilter& filter, Vec3 feet,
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

script::Binder overlaps_function(const PhysicsBody& body) {
  return [&body](Call& call) {
    const World& world = body.world;
    const SourceText written = call.label(0);
    std::vector<std::string> known = world.trigger_names();
    const auto name = static_cast<std::size_t>(std::find(known.begin(), known.end(), written.text) -
                                               known.begin());
    const Tags tag = world.find_tag(written.text);
    if (tag == 0 && name == known.size()) {
      known.insert(known.end(), world.tags().begin(), world.tags().end());
      fail(written.place, "there is no tag or trigger '{}'{}", written.text,
           suggest(written.text, known));
    }
    const auto overlaps_at = [&body, &world, tag, name](State& state, Vec3 feet) {
      const QueryFilter filter = body.filter(state);
      const auto trigger = [&](ShapeId id) {
        return (world.triggers()[id].tags & tag) != 0 || world.name_of(id) == name;
      };
      const auto solid = [&](ShapeId id) { return (world.solids()[id].tags & tag) != 0; };
      const QueryFilter now{.body = filter.body, .time = state.moment.game_now};
      return overlaps_any(world.triggers(), now, feet, trigger) ||
             (tag != 0 && overlaps_any(world.solids(), filter, feet, solid));
    };
    const VecSlot pos = body.actor.body.pos;
    if (call.count() == 1)
      return call.emit_number([=](State& state) { return overlaps_at(state, state.get(pos)); });
    return call.emit_number([=, offset = call.value(1)](State& state) {
      return overlaps_at(state, state.get(pos) + offset.read(state));
    });
  };
}

}  // namespace

void define_world_queries(Builder& builder, const PhysicsBody& body) {
  script::Scope& scope = builder.scope(body.actor);
  scope.define_function(kRaycast, raycast_function(body.world, &body));
  scope.define_function({"test_move(offset: vector) -> number", "pos world"},
                        test_move_function(body));
  scope.define_function({"overlaps(tag: tag, offset?: vector) -> number", "pos world"},
                        overlaps_function(body));
  builder.globals().define_function(body.actor.name + ".test_move",
                                    *scope.find_function("test_move"));
}

void define_global_raycast(Builder& builder) {
  builder.globals().define_function(kRaycast, raycast_function(*builder.model().world, nullptr));
}

}  // namespace feelbench
