#include "feelbench/kernel/actor_scripts.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"
#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/script_random.hpp"
#include "feelbench/kernel/teleports.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench {
namespace {

void declare_variable(ActorScripts::Variable& variable, Setting& value) {
  value.check(is_identifier(variable.name.text),
              "a name is made of letters, digits and underscores");
  const auto flag = [&](Setting& setting) {
    bool on = false;
    setting.flag(on);
    variable.initial.x = on ? 1 : 0;
  };
  const auto vector = [&](Setting& list) {
    variable.size = list.json() == nullptr ? 0 : list.json()->items().size() > 2 ? 3 : 2;
    list.vector(variable.initial, {}, variable.size);
  };
  value.either({{Json::Kind::number, [&](Setting& setting) { setting.number(variable.initial.x); }},
                {Json::Kind::flag, flag},
                {Json::Kind::list, vector}});
}

Vec3 find_start(const ActorScripts& scripts, const World& world) {
  const SourceText& marker = scripts.start_marker;
  if (marker.text.empty()) return scripts.start_position;
  const std::optional<Vec3> found = world.find_marker(marker.text);
  if (!found) {
    fail(marker.place, "the world has no object named '{}'{}", marker.text,
         suggest(marker.text, world.marker_names()));
  }
  return *found;
}

script::Binder edge_function(ActorInput& input, Slot InputChannel::*edge) {
  return [&input, edge](script::Call& call) {
    SourceText name = call.label(0);
    if (name.text.starts_with("input.")) name.text.erase(0, std::string_view("input.").size());
    return script::Value::number(input.use_button(name).*edge);
  };
}

}  // namespace

void ActorScripts::Variable::declare(Setting& value) { declare_variable(*this, value); }

void ActorScripts::declare(Fields& fields) {
  fields.key("position", "Where its feet start, or the name of an object in the level.")
      .either({{Json::Kind::list,
                [&](Setting& list) { list.vector(start_position, measured_in("length")); }},
               {Json::Kind::text, [&](Setting& name) { name.text(start_marker); }}});
  fields.key("velocity", "Its `vel` at the start.").vector(start_velocity, measured_in("length/s"));
  fields.key("facing", "Its facing at the start, from +x towards +y in 2D and +z in 3D.")
      .number(start_facing, measured_in("deg"));
  fields.key("vars", "Values that its scripts keep, and their starting values.")
      .map([&](const SourceText& name, Setting& value) {
        declare_variable(variables.emplace_back(Variable{name}), value);
      });
  fields.key("events", "Events by name, each sent when its condition becomes true.")
      .map([&](const SourceText& name, Setting& value) {
        value.expression(rules.emplace_back(EventRule{name}).text);
      });
}

void ActorScripts::allocate(Builder& builder, Actor& actor) {
  Layout& layout = builder.layout();
  const auto named = [&](std::string_view name) { return fmt::format("{}.{}", actor.name, name); };
  constexpr ChannelUse kShown{.hashed = true};
  constexpr ChannelUse kAssignable{.writable = true, .hashed = true};
  constexpr ChannelUse kScriptsOnly{.traced = false};

  BodySlots& body = actor.body;
  body.teleported = layout.number(named("teleported"), 0, kScriptsOnly);
  body.pos = layout.vector(named("pos"), find_start(*this, *builder.model().world), kAssignable);
  body.vel = layout.vector(named("vel"), start_velocity, kAssignable);
  body.motion = layout.vector(named("motion"), {}, kShown);
  body.grounded = layout.number(named("grounded"), 0, kAssignable);
  body.on_wall = layout.number(named("on_wall"), 0, kShown);
  body.on_ceiling = layout.number(named("on_ceiling"), 0, kShown);
  body.facing = layout.number(named("facing"), start_facing, kAssignable);
  actor.frozen = layout.number(named("frozen"), 0, {.traced = false, .writable = true});
  actor.other = {layout.vector(named("other.pos"), {}, kScriptsOnly),
                 layout.vector(named("other.vel"), {}, kScriptsOnly),
                 layout.vector(named("other.normal"), {}, kScriptsOnly)};
  if (builder.model().clock.fixed_hz()) running = layout.scratch();
  last_row_pos = layout.vec();
  if (builder.model().clock.interpolates()) {
    true_pos = layout.vec();
    earlier_pos = layout.vec();
    drawn = layout.slot();
  }

  for (const Variable& variable : variables) {
    const Parameter* twin = builder.model().find_parameter(actor.name, variable.name.text);
    if (twin != nullptr &&
        (twin->lent_to.empty() ||
         std::count(twin->lent_to.begin(), twin->lent_to.end(), actor.name) > 0)) {
      fail(variable.name.place, "'{}' is both a variable and a parameter ({})", variable.name.text,
           twin->place.text());
    }
    constexpr ChannelUse kVariable{.writable = true, .hashed = true, .user = true};
    if (variable.size == 1) {
      layout.number(named(variable.name.text), variable.initial.x, kVariable);
    } else {
      layout.vector(named(variable.name.text), variable.initial, kVariable, variable.size);
    }
  }

  script::Scope& scope = builder.scope(actor);
  watch_position(builder, actor);
  ActorInput& input = *actor.input;
  scope.set_resolver([&input](const SourceText& name) { return input.resolve(name); });
  scope.define_function({"pressed(button: input) -> number"},
                        edge_function(input, &InputChannel::pressed));
  scope.define_function({"released(button: input) -> number"},
                        edge_function(input, &InputChannel::released));
  timers.define_since(scope, actor.name);
  define_random(scope, builder.random_stream(actor.name));
}

void ActorScripts::compile(Builder& builder, Actor& actor) {
  for (EventRule& rule : rules) {
    rule.condition = script::compile_expression(rule.text, builder.scope(actor));
    rule.held = builder.layout().slot();
    rule.event = actor.machine.event(rule.name.text);
  }
}

}  // namespace feelbench
