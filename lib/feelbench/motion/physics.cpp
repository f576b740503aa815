#include <algorithm>
#include <deque>
#include <map>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/system.hpp"
#include "feelbench/motion/physics.hpp"
#include "feelbench/motion/physics_body.hpp"
#include "feelbench/motion/physics_scene.hpp"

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
    settings_[name].declare(actor.key(
        "body", "Its shape. Without one it is a point, or a capsule if its mover collides."));
  }

  void allocate(Builder& builder) override {
    world_ = builder.model().world.get();
    define_global_raycast(builder);
    define_has_ladders(builder);
    for (const auto& actor : builder.model().actors) {
      const Layout::Owner owner(builder.layout(), actor->name);
      if (const auto* mover = actor->components.find<SolidMover>())
        mover->fit_body(settings_[actor->name]);
      const PhysicsBody& body = bodies_.emplace_back(builder, *actor, settings_[actor->name]);
      // Triggers first: they sweep the move, which a contact's handler may follow with a teleport.
      watch_triggers(builder, body);
      watch_contacts(builder, body);
      define_world_queries(builder, body);
    }
  }

  void draw_level(DrawList& list) const override { draw_world(*world_, std::nullopt, list); }

  void draw(const State& state, DrawList& list) const override {
    for (const PhysicsBody& body : bodies_) {
      if (body.collider.kind() == BodySettings::Kind::point) continue;
      draw_body(body.collider.filter(state).body, list.geoms[body.actor.index]);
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
  std::deque<PhysicsBody> bodies_;
};

}  // namespace

void add_physics(Model& model) { model.add_system<Physics>(); }

}  // namespace feelbench
