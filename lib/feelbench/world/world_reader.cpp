#include "feelbench/world/world_reader.hpp"

#include <utility>

#include "feelbench/world/grid_reader.hpp"
#include "feelbench/world/layers.hpp"
#include "feelbench/world/levels/level_world.hpp"
#include "feelbench/world/outline_reader.hpp"

namespace feelbench {
namespace {

void declare_route(Fields& fields, Route& route) {
  fields.key("velocity", "Moves it in a straight line for the whole run.")
      .vector(route.velocity, between(-1e9, 1e9, "length/s"));
  fields.key("waypoints", "Moves it through these offsets from where it starts.")
      .list([&](Setting& stop) { stop.vector(route.waypoints.emplace_back(), kCoordinate); });
  Setting times = fields.key(
      "times",
      "When it is at each waypoint, in place of `speed` and `wait`. After the last it starts "
      "again, unless `repeat` is once.");
  times.list([&](Setting& time) {
    const double before = route.times.empty() ? 0 : route.times.back();
    time.number(route.times.emplace_back(), between(before, 1e9, "s"));
  });
  times.check(route.times.empty() || route.times.size() == route.waypoints.size(),
              "needs one time for each waypoint");
  route.speed = length_in(fields.self().context().unit, 1, 1);
  fields.key("speed", "Its speed between waypoints.")
      .number(route.speed, between(1e-9, 1e9, "length/s"));
  fields.key("wait", "How long it rests at its start and at each waypoint.")
      .number(route.wait, between(0, 1e9, "s"));
  fields.key("repeat", "After the last waypoint: retrace the way, go on to the start, or stay.")
      .choice(route.repeat, {"ping_pong", "loop", "once"});
  fields.self().check(route.velocity == Vec3{} || route.waypoints.empty(),
                      "give either velocity or waypoints, not both");
}

void declare_tags(Fields& fields, std::vector<std::string>& tags) {
  std::vector<SourceText> written;
  fields.key("tags", "Names by which scripts and bodies can pick it out.").texts(written);
  for (SourceText& tag : written) tags.push_back(std::move(tag.text));
}

void declare_solid(Setting& setting, SolidDefinition& solid) {
  setting.object([&](Fields& fields) {
    declare_outline(fields, solid.outline, Surfaces::allowed);
    fields.key("one_way", "It stops only what comes down on it from above.").flag(solid.one_way);
    fields.key("friction", "For `rigid` bodies. If absent, 0.4 in 2D and 0.6 in 3D.")
        .number(solid.material.friction, between(0, 1e6));
    fields.key("bounciness", "For `rigid` bodies: the share of their speed that it gives back.")
        .number(solid.material.bounciness, between(0, 1e6));
    fields.key("name", "A name by which scripts can tell that they have met it.").text(solid.name);
    declare_tags(fields, solid.tags);
    declare_layers(fields.key("collision_layer", "The layers that it is on."), solid.layers);
    declare_route(fields, solid.route);
  });
  require_outline(setting);
}

void declare_trigger(Setting& setting, TriggerDefinition& trigger, bool names_itself) {
  setting.object([&](Fields& fields) {
    if (names_itself) {
      fields.required("name", "The NAME in its events. Triggers of one name act as one.")
          .text(trigger.name);
    }
    declare_outline(fields, trigger.outline, Surfaces::refused);
    declare_tags(fields, trigger.tags);
    declare_layers(fields.key("collision_mask", "It notices the bodies on these layers."),
                   trigger.mask);
    declare_route(fields, trigger.route);
  });
  require_outline(setting);
}

void declare_triggers(Setting setting, std::vector<TriggerDefinition>& triggers) {
  const auto by_name = [&](Setting& all) {
    all.map([&](const SourceText& name, Setting& entry) {
      triggers.push_back({.name = name.text});
      declare_trigger(entry, triggers.back(), false);
    });
  };
  const auto listed = [&](Setting& all) {
    all.list([&](Setting& item) { declare_trigger(item, triggers.emplace_back(), true); });
  };
  setting.either({{Json::Kind::object, by_name}, {Json::Kind::list, listed}});
}

void declare_markers(Setting setting, std::vector<Marker>& markers) {
  setting.map([&](const SourceText& name, Setting& point) {
    markers.push_back({.name = name.text});
    point.vector(markers.back().position, kCoordinate);
  });
}

}  // namespace

std::shared_ptr<const World> read_world(Setting& world, FileStore& files) {
  WorldDefinition definition{.dims = world.context().dims};
  world.object([&](Fields& fields) {
    fields.key("solids", "What bodies collide with.").list([&](Setting& item) {
      declare_solid(item, definition.solids.emplace_back());
    });
    declare_triggers(fields.key("triggers", "Named regions that send events to bodies in them."),
                     definition.triggers);
    declare_markers(fields.key("markers", "Named points, at which actors can start."),
                    definition.markers);
    declare_grid(fields.key("grid", "Cells to walk on, whose walls are also solids."), files,
                 definition);
    levels::declare_level(
        fields.key("level", "A level from Tiled or LDtk, or a glTF, GLB or OBJ file."), files,
        definition);
  });
  if (world.describing()) definition = {};
  return std::make_shared<const World>(std::move(definition));
}

}  // namespace feelbench
