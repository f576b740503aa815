#include "feelbench/world/world_reader.hpp"

#include <utility>

#include "feelbench/settings/document.hpp"
#include "feelbench/world/grid_reader.hpp"
#include "feelbench/world/levels/level_world.hpp"

namespace feelbench {
namespace {

// Beyond this, a double no longer resolves the gaps that movers keep.
constexpr Range kCoordinate = between(-1e9, 1e9, "length");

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

void declare_outline(Fields& fields, Outline& outline) {
  Setting box = fields.key("box", "An axis-aligned box.");
  box.object([&](Fields& corners) { declare_box(corners, outline.box); });
  const bool is_box = box.given();
  Setting convex = fields.key("convex", "The convex hull of these points, in any order.");
  convex.list([&](Setting& point) { point.vector(outline.points.emplace_back(), kCoordinate); });
  outline.place = convex.place();
  convex.check(!(is_box && convex.given()), "give either box or convex, not both");
  convex.check(!convex.given() || std::ssize(outline.points) > fields.dims(),
               fields.dims() == 2 ? "needs at least 3 points" : "needs at least 4 points");
}

void declare_route(Fields& fields, Route& route) {
  fields.key("velocity", "Moves it in a straight line for the whole run.")
      .vector(route.velocity, between(-1e9, 1e9, "length/s"));
  fields.key("waypoints", "Moves it through these offsets from where it starts.")
      .list([&](Setting& stop) { stop.vector(route.waypoints.emplace_back(), kCoordinate); });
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

/// Comes after `object`, so that a misspelt `box` is reported as such.
void require_outline(const Setting& setting) {
  const Json* value = setting.json();
  if (value == nullptr) return;
  setting.check(find_given(*value, "box") != nullptr || find_given(*value, "convex") != nullptr,
                "needs a box or convex");
}

void declare_solid(Setting& setting, SolidDefinition& solid) {
  setting.object([&](Fields& fields) {
    declare_outline(fields, solid.outline);
    fields.key("one_way", "It stops only what comes down on it from above.").flag(solid.one_way);
    declare_tags(fields, solid.tags);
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
    declare_outline(fields, trigger.outline);
    declare_tags(fields, trigger.tags);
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
    levels::declare_level(fields.key("level", "A level from Tiled or LDtk."), files, definition);
  });
  if (world.describing()) definition = {};
  return std::make_shared<const World>(std::move(definition));
}

}  // namespace feelbench
