#include "feelbench/export/typed_actor.hpp"

#include <array>
#include <cmath>

#include "feelbench/cameras/camera.hpp"
#include "feelbench/kernel/actor_modules.hpp"
#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/machine/parts.hpp"
#include "feelbench/script/tree.hpp"
#include "feelbench/world/grid.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench {
namespace {

template <class Items, class Describe>
Json list_of(const Items& items, const Describe& describe) {
  Json list = Json::list();
  for (const auto& item : items) list.push(describe(item));
  return list;
}

Json parts_of(Vec3 vector) { return Json::list({vector.x, vector.y, vector.z}); }
Json finite_or_null(double number) { return std::isfinite(number) ? Json(number) : Json(); }
Json index_of_state(StateId id) { return static_cast<double>(id); }

Json describe_text(const SourceText& text) {
  return Json::object({{"text", text.text},
                       {"file", text.place.file ? *text.place.file : std::string()},
                       {"line", text.place.line},
                       {"column", text.place.column}});
}

Json describe_zone(const std::optional<ScreenZone>& zone) {
  return zone ? Json::list({parts_of(zone->below), parts_of(zone->above)}) : Json();
}

Json describe_camera(const Camera& camera) {
  const CameraSettings& own = camera.settings();
  constexpr std::array kClamps{"camera", "goal", "shown"};
  Json bounds;
  if (own.bounds) {
    bounds = Json::object({{"min", parts_of(own.bounds->min)},
                           {"max", parts_of(own.bounds->max)},
                           {"clamp", kClamps.at(static_cast<std::size_t>(own.bounds->clamp))}});
  }
  return Json::object(
      {{"name", camera.name()},
       {"size", parts_of(own.size)},
       {"target_offset", parts_of(own.target_offset)},
       {"screen_position", parts_of(own.screen_position)},
       {"offset", parts_of(own.offset)},
       {"look_ahead", own.look_ahead.name},
       {"smoothing", own.traits.eases ? own.smoothing.name : "none"},
       {"tuning", parts_of(own.traits.eases ? own.smoothing.model->tuning : Vec3{})},
       {"chases_anchor", own.traits.chases_anchor},
       {"dead_zone", describe_zone(own.dead_zone)},
       {"hard_limit", describe_zone(own.hard_limit)},
       {"recentre_on_landing", own.recentre_on_landing},
       {"bounds", std::move(bounds)},
       {"pixel_snap", own.pixel_snap},
       {"fov", own.fov ? Json(*own.fov) : Json()},
       {"distance", own.distance},
       {"yaw", own.yaw},
       {"pitch", own.pitch}});
}

class TypedActor {
 public:
  TypedActor(const Model& model, const Actor& actor)
      : model_(model),
        actor_(actor),
        machine_(actor.machine.parts()),
        initial_(model.layout.initial()) {}

  [[nodiscard]] Json describe() const {
    const ActorScripts& scripts = *actor_.scripts;
    Json all = Json::object({{"actor", actor_.name},
                             {"dims", model_.dims},
                             {"unit", model_.unit()},
                             {"hz", model_.clock.fixed_hz().value_or(model_.clock.hz())},
                             {"has_fixed_rate", model_.clock.fixed_hz().has_value()},
                             {"mover", actor_.mover_name},
                             {"moves_on_fixed_step", actor_.moves_on_fixed_step},
                             {"params", parameters()},
                             {"channels", channels()}});
    all["vars"] = list_of(scripts.variables, [](const auto& each) { return each.name.text; });
    all["inputs"] = list_of(actor_.input->channels(), [](const InputChannel& each) {
      return Json::object(
          {{"name", each.name}, {"size", each.size}, {"is_button", each.is_button}});
    });
    all["rules"] = list_of(scripts.rules, [&](const ActorScripts::EventRule& rule) {
      return Json::object(
          {{"event", rule.name.text}, {"condition", program(rule.condition.program)}});
    });
    all["events"] = list_of(machine_.event_names, [](const std::string& name) { return name; });
    all["source_lines"] = list_of(machine_.chart.scripts(),
                                  [](const auto* lines) { return list_of(*lines, describe_text); });
    for (const char* key : {"states", "clips"}) all[key] = Json::list();
    for (StateId id = 0; id < machine_.nodes.size(); ++id) all["states"].push(state(id));
    for (std::size_t i = 0; i < machine_.clips.size(); ++i) all["clips"].push(clip(i));
    all["script"] = list_of(model_.system<ActorModules>().lines_of(actor_.name), describe_text);
    all["functions"] = functions_;
    return all;
  }

 private:
  [[nodiscard]] Json values(const script::Value& value) const {
    Json list = Json::list();
    for (int i = 0; i < value.size; ++i)
      list.push(finite_or_null(initial_[value.slots.at(static_cast<std::size_t>(i))]));
    return list;
  }

  [[nodiscard]] Json parameters() const {
    Json all = Json::object();
    for (const Parameter& each : model_.parameters) {
      const std::string name = each.name.substr(each.name.rfind('.') + 1);
      if (model_.find_parameter(actor_.name, name) != &each) continue;
      all[name] = Json::object({{"value", each.value},
                                {"min", finite_or_null(each.min)},
                                {"max", finite_or_null(each.max)},
                                {"unit", each.unit},
                                {"description", each.description}});
    }
    return all;
  }

  [[nodiscard]] Json channels() const {
    Json all = Json::object();
    const std::string prefix = actor_.name + ".";
    for (const Channel& each : model_.layout.channels()) {
      if (each.size == 0 || !each.name.starts_with(prefix)) continue;
      all[each.name.substr(prefix.size())] = values(script::Value::vector({each.slot}, each.size));
    }
    return all;
  }

  [[nodiscard]] Json node(const script::Node& each) const {
    constexpr std::array kKinds{"number",     "name",       "label",      "member",
                                "call",       "negate",     "not",        "logical",
                                "arithmetic", "comparison", "conditional"};
    Json described = Json::object(
        {{"kind", kKinds.at(static_cast<std::size_t>(each.kind))},
         {"text", each.text},
         {"size", each.value.size},
         {"stem", each.stem},
         {"is_local", each.local},
         {"is_whole", each.whole},
         {"slot", static_cast<double>(each.value.slots[0])},
         {"children", list_of(each.children, [&](const auto& child) { return node(child); })}});
    const bool is_known = each.kind == script::Node::Kind::number ||
                          (each.kind == script::Node::Kind::name && each.constant);
    described["constant"] = is_known ? values(each.value) : Json();
    if (each.host && each.host->called != nullptr && functions_.find(each.text) == nullptr) {
      // It is listed before its lines are, as they may call it.
      functions_[each.text] = Json::list();
      Json lines = statements((*each.host->called)->statements);
      functions_[each.text] = std::move(lines);
    }
    described["body"] = each.host ? statements(each.host->body) : Json::list();
    return described;
  }

  [[nodiscard]] Json statements(const std::vector<script::Statement>& all) const {
    constexpr std::array kKinds{"assign", "let",   "expression", "branch", "return",
                                "loop",   "break", "continue",   "pause"};
    return list_of(all, [&](const script::Statement& each) {
      return Json::object({{"kind", kKinds.at(static_cast<std::size_t>(each.kind))},
                           {"line", describe_text(each.line)},
                           {"value", node(each.value)},
                           {"target", node(each.target)},
                           {"operation", each.operation},
                           {"body", statements(each.body)},
                           {"otherwise", statements(each.otherwise)}});
    });
  }

  [[nodiscard]] Json program(const script::Program& compiled) const {
    return compiled.source ? statements(compiled.source->statements) : Json::list();
  }

  [[nodiscard]] Json transition(std::uint32_t index) const {
    const ChartTransition& written = machine_.chart.transitions[index];
    const Machine::Parts::Edge& edge = machine_.edges[index];
    const auto delay = edge.delay == Machine::Parts::kNoDelay ? 0 : machine_.delays[edge.delay];
    const auto prefix = [](const SourceText& each) { return event_prefix(each.text); };
    return Json::object({{"index", static_cast<double>(index)},
                         {"source", index_of_state(edge.source)},
                         {"domain", index_of_state(edge.domain)},
                         {"on", list_of(written.on, prefix)},
                         {"targets", list_of(written.targets, index_of_state)},
                         {"guard", program(machine_.expressions[edge.guard].program)},
                         {"after", program(machine_.expressions[delay].program)},
                         {"actions", program(machine_.programs[edge.actions])}});
  }

  [[nodiscard]] Json state(StateId id) const {
    constexpr std::array kTypes{"state", "parallel", "final", "history", "deep_history"};
    const ChartState& written = machine_.chart.states[id];
    const Machine::Parts::Node& compiled = machine_.nodes[id];
    Json lists = Json::object();
    for (std::size_t i = 0; i < kActionLists.size(); ++i)
      lists[kActionLists.at(i)] = program(machine_.programs[compiled.lists.at(i)]);
    return Json::object({{"name", written.id.text},
                         {"type", kTypes.at(static_cast<std::size_t>(written.type))},
                         {"parent", index_of_state(written.parent)},
                         {"end", index_of_state(written.end)},
                         {"children", list_of(written.children, index_of_state)},
                         {"histories", list_of(written.histories, index_of_state)},
                         {"initial", list_of(written.initial.targets, index_of_state)},
                         {"initial_actions", program(machine_.programs[compiled.initial_actions])},
                         {"lists", std::move(lists)},
                         {"transitions", list_of(written.transitions,
                                                 [&](auto each) { return transition(each); })}});
  }

  [[nodiscard]] Json clip(std::size_t index) const {
    const Clip& written = machine_.chart.clips[index];
    const auto event = [&](EventId id) { return machine_.event_names[id]; };
    const auto cue = [&](const Machine::Parts::CompiledCue& each) {
      return Json::object({{"frame", each.frame},
                           {"lines", program(machine_.programs[each.lines])},
                           {"raised", list_of(each.raised, event)}});
    };
    return Json::object({{"name", written.name.text},
                         {"frames", written.frames},
                         {"loop", written.loop},
                         {"hz", written.hz ? Json(*written.hz) : Json()},
                         {"has_boxes", !written.hitboxes.empty() || !written.hurtboxes.empty()},
                         {"cues", list_of(machine_.clips[index].cues, cue)}});
  }

  const Model& model_;
  const Actor& actor_;
  const Machine::Parts& machine_;
  const State& initial_;
  mutable Json functions_ = Json::object();  ///< Those of its `script` that are called.
};

const Actor& actor_to_export(const Model& model, const std::string& name) {
  std::vector<std::string> known;
  for (const auto& actor : model.actors) {
    if (!actor->playback) known.push_back(actor->name);
  }
  if (known.empty()) fail({}, "no actor has a machine to export: a recording or a game has none");
  if (name.empty() && known.size() > 1)
    fail({}, "say with --actor which is to be exported: {}", join(known, ", "));
  if (!name.empty() && std::ranges::count(known, name) == 0)
    fail({}, "there is no actor '{}' with a machine{}", name, suggest(name, known));
  return *model.find_actor(name.empty() ? known[0] : name);
}

}  // namespace

Json describe_typed_actor(const Spec& spec, const std::string& actor) {
  Json settings = Json::object();
  const auto model = spec.compile([&](const Setting& setting, double value, const Range&) {
    const std::string path = setting.path();
    if (path.starts_with("cameras.") || path.find(".mover.") != std::string::npos)
      settings[path] = value;
  });
  const Actor& chosen = actor_to_export(*model, actor);
  Json all = TypedActor(*model, chosen).describe();
  all["settings"] = std::move(settings);
  const Grid* grid = model->world->grid();
  all["cell_size"] = grid != nullptr ? grid->placement.cell_width : 1;
  all["camera"] = Json();
  for (const Camera& camera : cameras_of(*model)) {
    if (camera.player() == &chosen && all["camera"].is_null())
      all["camera"] = describe_camera(camera);
  }
  return all;
}

}  // namespace feelbench
