// Bullet's kinematic controller on the speed course. It is stepped alone, in a collision world, so
// that no time goes on dynamics.

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>
#include <btBulletCollisionCommon.h>

#include <deque>
#include <memory>

#include "../frame_bench.hpp"

namespace feelbench::bench {
namespace {

btVector3 to_bullet(Vec3 v) {
  return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

class BulletScene {
 public:
  explicit BulletScene(const PeerCourse& course) : course_(course) {
    broadphase_.getOverlappingPairCache()->setInternalGhostPairCallback(&ghost_pairs_);
    for (const SolidDefinition& solid : course.solids) add(solid.outline);
    ghost_.setCollisionShape(&capsule_);
    ghost_.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
    world_.addCollisionObject(&ghost_, btBroadphaseProxy::CharacterFilter,
                              btBroadphaseProxy::StaticFilter);
  }

  /// Returns the length of the path.
  double run() {
    btKinematicCharacterController controller(&ghost_, &capsule_, 0.3F, {0, 1, 0});
    controller.setGravity(to_bullet({0, -course_.gravity, 0}));
    controller.warp(to_bullet(course_.start + Vec3{0, 1, 0}));
    double path = 0;
    for (const PeerCourse::Input& input : course_.inputs) {
      const btVector3 before = ghost_.getWorldTransform().getOrigin();
      const Vec3 velocity = course_.steer(input, 0, false);
      controller.setWalkDirection(to_bullet(Vec3{velocity.x, 0, velocity.z} * course_.dt));
      if (input.jump_pressed && controller.onGround()) {
        controller.jump(to_bullet({0, course_.jump_velocity, 0}));
      }
      world_.computeOverlappingPairs();
      controller.updateAction(&world_, static_cast<btScalar>(course_.dt));
      path += before.distance(ghost_.getWorldTransform().getOrigin());
    }
    return path;
  }

 private:
  void add(const Outline& outline) {
    btCollisionObject& object = objects_.emplace_back();
    if (outline.points.empty()) {
      shapes_.push_back(std::make_unique<btBoxShape>(to_bullet(outline.box.size() * 0.5)));
      object.getWorldTransform().setOrigin(to_bullet(outline.box.centre()));
    } else {
      auto hull = std::make_unique<btConvexHullShape>();
      for (const Vec3 point : outline.points) hull->addPoint(to_bullet(point));
      shapes_.push_back(std::move(hull));
    }
    object.setCollisionShape(shapes_.back().get());
    world_.addCollisionObject(&object, btBroadphaseProxy::StaticFilter,
                              btBroadphaseProxy::CharacterFilter);
  }

  const PeerCourse& course_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::deque<btCollisionObject> objects_;
  btCapsuleShape capsule_{0.5F, 1};
  btPairCachingGhostObject ghost_;
  btGhostPairCallback ghost_pairs_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btCollisionWorld world_{&dispatcher_, &broadphase_, &configuration_};
};

void bullet(benchmark::State& timer) {
  const PeerCourse course = speed_course();
  BulletScene scene(course);
  double path = 0;
  for ([[maybe_unused]] const auto pass : timer) path = scene.run();
  count_steps(timer, course.inputs.size(), path);
}
BENCHMARK(bullet)->Name("bullet/speed_course")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace feelbench::bench
