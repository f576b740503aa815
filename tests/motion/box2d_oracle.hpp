#pragma once

#include <box2d/box2d.h>

#include <utility>
#include <vector>

#include "feelbench/base/vec.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench::test {

/// Plays a scenario of `RandomRigidCase` in Box2D itself.
class Box2dOracle final : public b2ContactListener {
 public:
  /// The start is moved by `nudge` along both axes, and a radius grows by as much.
  Box2dOracle(const Json& scenario, float nudge)
      : scenario_(scenario), hero_(scenario.at("actors").at("hero")) {
    world_.SetAllowSleeping(false);
    world_.SetContinuousPhysics(hero_.at("mover").at("continuous").flag());
    world_.SetContactListener(this);
    for (const Json& solid : scenario.at("world").at("solids").items()) add_solid(solid);
    add_body(point(hero_.at("position")) + b2Vec2(nudge, nudge), nudge);
  }

  /// The feet in every row.
  std::vector<Vec3> path() {
    const float dt = 1 / number(scenario_.at("clock"), "hz");
    const std::vector<Json>& changes = hero_.at("input").items();
    auto change = changes.begin();
    float move = 0;
    std::vector<Vec3> feet;
    for (int frame = 0; frame <= scenario_.at("clock").at("frames").integer(); ++frame) {
      feet.push_back({body_->GetPosition().x, body_->GetPosition().y - centre_, 0});
      bool jumps = false;
      for (; change != changes.end() && change->at("frame").integer() == frame; ++change) {
        if (const Json* stick = change->find("move")) move = point(*stick).x;
        if (const Json* button = change->find("jump")) jumps = button->flag();
      }
      steer(move, jumps, dt);
      world_.Step(dt, 8, 3);
    }
    return feet;
  }

  /// Box2D has no capsule, so it is two circles and a waist, which only counts where they miss.
  void PreSolve(b2Contact* contact, const b2Manifold* /*old*/) override {
    if (contact->GetFixtureB() != waist_) return;
    for (const b2ContactEdge* edge = body_->GetContactList(); edge != nullptr; edge = edge->next) {
      if (edge->contact != contact && edge->contact->IsTouching() &&
          edge->contact->GetFixtureA() == contact->GetFixtureA()) {
        contact->SetEnabled(false);
      }
    }
  }

 private:
  static float number(const Json& object, std::string_view key, float otherwise = 0) {
    const Json* value = object.find(key);
    return value != nullptr ? static_cast<float>(value->number()) : otherwise;
  }
  static b2Vec2 point(const Json& list) {
    return {static_cast<float>(list.items()[0].number()),
            static_cast<float>(list.items()[1].number())};
  }
  static std::vector<b2Vec2> points(const Json& list) {
    std::vector<b2Vec2> all;
    for (const Json& item : list.items()) all.push_back(point(item));
    return all;
  }
  static b2Fixture* attach(b2Body* body, const b2Shape& shape, const Json& material) {
    b2FixtureDef fixture;
    fixture.shape = &shape;
    fixture.friction = number(material, "friction", 0.4F);
    fixture.restitution = number(material, "bounciness");
    return body->CreateFixture(&fixture);
  }
  static b2CircleShape circle(b2Vec2 centre, float radius) {
    b2CircleShape shape;
    shape.m_p = centre;
    shape.m_radius = radius;
    return shape;
  }
  static b2PolygonShape box(b2Vec2 centre, b2Vec2 size) {
    b2PolygonShape shape;
    shape.SetAsBox(size.x / 2, size.y / 2, centre, 0);
    return shape;
  }

  void add_solid(const Json& solid) {
    b2BodyDef definition;
    if (const Json* velocity = solid.find("velocity")) {
      definition.type = b2_kinematicBody;
      definition.linearVelocity = point(*velocity);
    }
    b2Body* body = world_.CreateBody(&definition);
    if (const Json* corners = solid.find("box")) {
      const b2Vec2 min = point(corners->at("min"));
      const b2Vec2 max = point(corners->at("max"));
      attach(body, box(0.5F * (min + max), max - min), solid);
    } else if (const Json* round = solid.find("circle")) {
      attach(body, circle(point(round->at("centre")), number(*round, "radius")), solid);
    } else if (const Json* line = solid.find("chain")) {
      // Written from right to left, so that its one side is the upper.
      const std::vector<b2Vec2> all = points(*line);
      b2ChainShape chain;
      chain.CreateChain(all.data(), static_cast<int32>(all.size()), all.front() + b2Vec2(1, 0),
                        all.back() - b2Vec2(1, 0));
      attach(body, chain, solid);
    } else {
      const std::vector<b2Vec2> all = points(solid.at("convex"));
      b2PolygonShape hull;
      hull.Set(all.data(), static_cast<int32>(all.size()));
      attach(body, hull, solid);
    }
  }

  void add_body(b2Vec2 feet, float growth) {
    const Json& mover = hero_.at("mover");
    const Json* size = hero_.at("body").find("box");
    const Json* capsule = hero_.at("body").find("capsule");
    centre_ = (size != nullptr ? point(*size).y : number(*capsule, "height")) / 2;
    b2BodyDef definition;
    definition.type = b2_dynamicBody;
    definition.fixedRotation = true;
    definition.position = feet + b2Vec2(0, centre_);
    definition.gravityScale = number(mover, "gravity_scale");
    definition.linearDamping = number(mover, "linear_damping");
    body_ = world_.CreateBody(&definition);
    if (size != nullptr) {
      attach(body_, box({0, 0}, point(*size)), mover);
    } else {
      const float half = centre_ - number(*capsule, "radius");
      const float radius = number(*capsule, "radius") + growth;
      attach(body_, circle({0, -half}, radius), mover);
      if (half > 0) {
        attach(body_, circle({0, half}, radius), mover);
        waist_ = attach(body_, box({0, 0}, {2 * (radius - b2_polygonRadius), 2 * half}), mover);
      }
    }
    const b2MassData mass{number(mover, "mass"), {0, 0}, 0};
    body_->SetMassData(&mass);
  }

  /// The parameters tell which of the three scripts the scenario has.
  void steer(float move, bool jumps, float dt) {
    const Json& params = scenario_.at("params");
    const float wish = move * number(params, "speed");
    const b2Vec2 vel = body_->GetLinearVelocity();
    if (params.find("jump_velocity") != nullptr) {
      body_->SetLinearVelocity({wish, jumps ? number(params, "jump_velocity") : vel.y});
      return;
    }
    if (params.find("gain") != nullptr) {
      body_->ApplyForceToCenter({(wish - vel.x) * number(params, "gain"), 0}, true);
    } else if (wish != 0) {
      body_->SetTransform(body_->GetPosition() + b2Vec2(wish * dt, 0), 0);
    }
    if (jumps) body_->ApplyLinearImpulseToCenter({0, number(params, "jump_impulse")}, true);
  }

  const Json& scenario_;
  const Json& hero_;
  b2World world_{{0, -9.81F}};
  b2Body* body_ = nullptr;
  b2Fixture* waist_ = nullptr;
  float centre_ = 0;
};

}  // namespace feelbench::test
