#include <algorithm>
#include <map>

#include "feelbench/interaction/functions.hpp"
#include "feelbench/interaction/interaction.hpp"
#include "feelbench/interaction/meter.hpp"
#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/draw_list.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/settings/json_vector.hpp"

namespace feelbench {
namespace {

constexpr double kRangeInMetres = 1.5;

/// Keeps a change of place out of the next row's `motion`, and so out of the speed measures.
void discount_jump(const Actor& actor, State& state) {
  state.set(actor.scripts->last_row_pos, state.get(actor.body.pos));
}

class Interaction final : public System {
 public:
  void declare_actor(const std::string& name, Fields& actor) override {
    agents_[name].declare(actor);
  }

  void declare(Fields& scenario) override { definition_.declare(scenario); }

  void allocate(Builder& builder) override {
    const auto has_keys = [](const auto& entry) { return entry.second.given; };
    if (definition_.empty() && std::none_of(agents_.begin(), agents_.end(), has_keys)) return;
    const Model& model = builder.model();
    definition_.check_size(model.actors.size());
    for (const interact::SiteDefinition& site : definition_.sites) {
      builder.claim_name(site.name, site.is_node ? "a node" : "a station");
    }
    dims_ = model.dims;
    economy_ = std::make_unique<interact::Economy>(definition_, builder.layout(), *model.world,
                                                   kRangeInMetres * one_metre(model.length_unit));
    for (const auto& actor : model.actors) {
      const interact::AgentDefinition& keys = agents_[actor->name];
      if (actor->playback || (definition_.empty() && !keys.given)) continue;
      interact::define_functions(*economy_, economy_->add_agent(keys, link_to(*actor, builder)));
    }
    economy_->add_sites();
  }

  void link(Builder& builder) override {
    if (!economy_) return;
    economy_->compile();
    if (definition_.empty()) return;
    for (const interact::Agent& agent : economy_->agents()) {
      builder.add_meter(interact::economy_meter(agent));
    }
  }

  [[nodiscard]] SystemTraits traits() const override {
    if (!economy_) return {};
    return {.stage = Stage::simulation, .has_hidden_timers = true};
  }

  void step(State& state) const override { economy_->step(state); }

  void draw_level(DrawList& list) const override {
    if (!economy_) return;
    for (const interact::Site& site : economy_->sites()) {
      list.geoms.push_back({Geom::Role::marker, site.name(), site.pos});
    }
  }

  /// `sites`: a list of {`name`, `kind` ("node", "station" or "stash"), `position`, `range`,
  /// `noise` (a radius, or 0), `tools`}. One that can run out has `stock`, its full size, and the
  /// channel NAME.stock. What an actor dropped lies at ACTOR.drop.pos while ACTOR.drop.value > 0.
  void describe(Json& scene) const override {
    if (!economy_) return;
    for (const interact::Site& site : economy_->sites()) {
      const interact::SiteDefinition& keys = *site.definition;
      Json entry = Json::object({{"name", site.name()},
                                 {"kind", keys.is_node ? "node"
                                          : keys.stash ? "stash"
                                                       : "station"},
                                 {"range", site.range},
                                 {"noise", keys.noise},
                                 {"tools", Json::list()}});
      entry["position"] = json_vector(site.pos, dims_);
      for (const SourceText& tool : keys.tools) entry["tools"].push(tool.text);
      if (site.stock) entry["stock"] = keys.stock.size;
      scene["sites"].push(std::move(entry));
    }
  }

 private:
  interact::ActorLink link_to(Actor& actor, Builder& builder) const {
    interact::ActorLink link{.name = actor.name,
                             .place = actor.place,
                             .pos = actor.body.pos,
                             .vel = actor.body.vel,
                             .motion = actor.body.motion,
                             .frozen = actor.frozen,
                             .scope = &builder.scope(actor)};
    if (!definition_.empty()) {
      const Layout::Owner owner(builder.layout(), actor.name);
      link.pressed = actor.input->use_button({"interact", actor.place}).pressed;
    }
    link.halt = [&actor](State& state) {
      state.set(actor.body.vel, {});
      if (!actor.playback) actor.mover->halt(state);
      discount_jump(actor, state);
    };
    link.teleport = [&actor](State& state, Vec3 to) {
      state.set(actor.body.pos, to);
      state[actor.body.teleported] = 1;
      if (!actor.playback) actor.mover->settle(state);
      discount_jump(actor, state);
    };
    link.event = [&actor](const std::string& name) { return actor.machine.event(name); };
    link.send = [&actor](State& state, interact::Event event, Vec3 pos, Vec3 vel) {
      state.set(actor.other.pos, pos);
      state.set(actor.other.vel, vel);
      state.set(actor.other.normal, {});
      actor.machine.dispatch(state, event);
    };
    return link;
  }

  int dims_ = 3;
  interact::Definition definition_;
  std::map<std::string, interact::AgentDefinition> agents_;
  std::unique_ptr<interact::Economy> economy_;
};

}  // namespace

void add_interaction(Model& model) { model.add_system<Interaction>(); }

}  // namespace feelbench
