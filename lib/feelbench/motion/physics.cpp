#include <algorithm>
#include <deque>
#include <map>
#include <optional>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/system.hpp"
#include "feelbench/motion/physics.hpp"
#include "feelbench/motion/physics_body.hpp"
#include "feelbench/motion/physics_scene.hpp"
#include "feelbench/motion/solid_actors.hpp"

namespace feelbench {
namespace {

/// It is a constant, so the lines that it guards cost nothing in a world with no ladder.
void define_has_ladders(Builder& builder) {
  const World& world = *builder.model().world;
  const bool has =
      world.find_tag("ladder") != 0 || std::ranges::count(world.trigger_names(), "ladder") > 0;
  builder.globals().define("has_ladders",
                           {script::Value::number(builder.layout().constant(has ? 1 : 0))});
}

class Physics final : public System {
 public:
  void declare_actor(const std::string& name, Fields& actor) override {
    settings_[name].declare_in_actor(actor);
  }

  void allocate(Builder& builder) override {
    world_ = builder.model().world.get();
    const auto solid =
        std::ranges::count_if(settings_, [](const auto& entry) { return entry.second.solid; });
    Space& space = space_.emplace(*world_, builder.layout(), static_cast<std::size_t>(solid));
    for (const auto& [name, settings] : settings_) {
      space.any_pushable = space.any_pushable || settings.pushable;
      for (const SourceText& tag : settings.tags) space.add_tag(tag);
    }
    define_casts(builder.globals(), space, nullptr);
    define_has_ladders(builder);
    for (const auto& actor : builder.model().actors) {
      const Layout::Owner owner(builder.layout(), actor->name);
      if (const auto* mover = actor->components.find<SolidMover>())
        mover->fit_body(settings_[actor->name]);
      PhysicsBody& body = bodies_.emplace_back(builder, space, *actor, settings_[actor->name]);
      if (space.crowd) join_crowd(builder, body);
      // Triggers first: they sweep the move, which a contact's handler may follow with a teleport.
      watch_triggers(builder, body);
      watch_contacts(builder, body);
      define_body_queries(builder, body);
      define_casts(builder.scope(*actor), space, &body);
      define_moves(builder, body);
    }
  }

  void finish(Builder& builder) override {
    for (PhysicsBody& body : bodies_) finish_moves(body);
    std::ranges::stable_sort(builder.model().turns, {}, [&](const Actor* actor) {
      return turn_of(bodies_[static_cast<std::size_t>(actor->index)], builder.layout().initial());
    });
  }

  [[nodiscard]] SystemTraits traits() const override {
    if (!space_ || !space_->crowd) return {};
    return {.stage = Stage::simulation, .couples_actors = true};
  }
  void start(State& state) const override { step(state); }
  void before_actors(State& state) const override { step(state); }
  void step(State& state) const override {
    if (space_) refresh_crowd(*space_, state);
  }

  void draw_level(DrawList& list) const override { draw_world(*world_, std::nullopt, list); }

  void draw(const State& state, DrawList& list) const override {
    for (const PhysicsBody& body : bodies_) {
      if (body.collider.kind() == BodySettings::Kind::point) continue;
      draw_body(body.collider, state, body.actor.index, list);
    }
    draw_world(*world_, state.moment.now, list);
  }

  void describe(Json& scene) const override {
    describe_world(*world_, scene);
    Json bodies = Json::object();
    for (const PhysicsBody& body : bodies_) {
      Json shape = describe_body(body.collider, world_->dims());
      if (!shape.is_null()) bodies[body.actor.name] = std::move(shape);
    }
    scene["bodies"] = std::move(bodies);
  }

 private:
  std::map<std::string, BodySettings> settings_;
  const World* world_ = nullptr;
  std::optional<Space> space_;
  std::deque<PhysicsBody> bodies_;
};

}  // namespace

void add_physics(Model& model) { model.add_system<Physics>(); }

}  // namespace feelbench
