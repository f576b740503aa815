#include "feelbench/grid/navigation_script.hpp"

namespace feelbench {
namespace {

std::shared_ptr<const path::Pathfinder> shared_pathfinder(const World& world, StepRules rules) {
  const std::string key =
      fmt::format("pathfinder:{},{}", rules.diagonals, static_cast<int>(rules.corners));
  // Few routes are planned in a run, compared with what would repay a table of jumps.
  return world.cache().get<path::Pathfinder>(
      key, [&] { return path::Pathfinder(*world.grid(), rules, std::nullopt, 1); });
}

Cell nearest_cell(Vec3 value) {
  const auto whole = [](double x) {
    return static_cast<int>(std::floor(clamp(x, -1e9, 1e9) + 0.5));
  };
  return {whole(value.x), whole(value.y)};
}

std::vector<std::string> place_names(const Layout& layout, const World& world) {
  std::vector<std::string> names = world.marker_names();
  for (const TriggerDefinition& trigger : world.definition().triggers)
    names.push_back(trigger.name);
  for (const Channel& channel : layout.channels()) {
    if (channel.name.ends_with(".pos"))
      names.push_back(channel.name.substr(0, channel.name.size() - 4));
  }
  return names;
}

Vec3 middle_of(const Outline& outline) {
  if (outline.points.empty()) return outline.box.centre();
  Vec3 sum;
  for (const Vec3& point : outline.points) sum += point;
  return sum / static_cast<double>(outline.points.size());
}

std::optional<Destination> find_place(const std::string& name, const Layout& layout,
                                      const World& world) {
  if (const Channel* pos = layout.find(name + ".pos"); pos != nullptr && pos->size > 1) {
    const Channel* range = layout.find(name + ".range");
    return Destination{.follows = pos->slot,
                       .range = range != nullptr && !range->use.user ? range->slot : 0};
  }
  if (const std::optional<Vec3> marker = world.find_marker(name)) {
    return Destination{world.grid()->cell_at(*marker)};
  }
  for (const TriggerDefinition& trigger : world.definition().triggers) {
    if (trigger.name == name) return Destination{world.grid()->cell_at(middle_of(trigger.outline))};
  }
  return std::nullopt;
}

void compile_go_to(script::Call& call, const World& world, RouteFollower& follower) {
  follower.use(shared_pathfinder(world, follower.mover().rules()));
  const Layout& layout = call.layout();
  if (call.is_label(0)) {
    const SourceText name = call.label(0);
    const std::optional<Destination> place = find_place(name.text, layout, world);
    if (!place) {
      fail(name.place, "go_to: no actor, node, marker or trigger is named '{}'{}", name.text,
           suggest(name.text, place_names(layout, world)));
    }
    call.emit([&follower, to = *place](State& state) { follower.go_to(state, to); });
    return;
  }
  const script::Value cell = call.value(0);
  if (layout.is_constant(cell.slots[0]) && layout.is_constant(cell.slots[1])) {
    require_open(*world.grid(), nearest_cell(cell.read(layout.initial())), "go_to: the goal",
                 call.place());
  }
  call.emit([&follower, cell](State& state) {
    follower.go_to(state, {.cell = nearest_cell(cell.read(state)), .exact = 1});
  });
}

/// Compiles a call that turns one vector into another. A measure's null passes through.
template <class Convert>
script::Value compile_conversion(script::Call& call, Convert convert) {
  const script::Value from = call.value(0);
  script::Value to = call.result();
  call.emit([from, to, convert](State& state) {
    const Vec3 given = from.read(state);
    const bool null = std::isnan(given.x) || std::isnan(given.y) || std::isnan(given.z);
    const Vec3 converted = null ? Vec3{kNull, kNull, kNull} : convert(given);
    for (int axis = 0; axis < to.size; ++axis) state[to.slots[axis]] = converted[axis];
  });
  return to;
}

}  // namespace

void define_grid_functions(script::Scope& globals, const Grid& grid) {
  globals.define_function({"cell_at(position: vector) -> vec2"}, [&grid](script::Call& call) {
    return compile_conversion(call, [&grid](Vec3 position) {
      const Cell cell = grid.cell_at(position);
      return Vec3{static_cast<double>(cell.x), static_cast<double>(cell.y)};
    });
  });
  globals.define_function({"cell_centre(cell: vec2) -> vector"}, [&grid](script::Call& call) {
    return compile_conversion(call, [&grid](Vec3 cell) { return grid.centre(nearest_cell(cell)); });
  });
}

void define_route_functions(script::Scope& scope, const World& world, RouteFollower* follower) {
  const auto required = [follower](const script::Call& call) -> RouteFollower& {
    if (follower == nullptr)
      fail(call.place(), "{} needs an actor whose mover is 'grid'", call.function());
    return *follower;
  };
  scope.define_function({"go_to(name: place) | go_to(cell: vec2)", "pos world", "route"},
                        [&world, required](script::Call& call) {
                          compile_go_to(call, world, required(call));
                          return script::Value::none();
                        });
  scope.define_function({"stop_walking()", "", "route"}, [required](script::Call& call) {
    call.emit([walker = &required(call)](State& state) { walker->stop(state); });
    return script::Value::none();
  });
}

}  // namespace feelbench
