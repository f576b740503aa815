// Jolt's CharacterVirtual on the speed course, stepping up stairs but not snapping to the floor.

// clang-format off
#include <Jolt/Jolt.h>
// clang-format on
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "../frame_bench.hpp"

namespace feelbench::bench {
namespace {

JPH::Vec3 to_jolt(Vec3 v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

void add_to_jolt(JPH::PhysicsSystem& physics, const Outline& outline) {
  JPH::Array<JPH::Vec3> points;
  for (const Vec3 point : outline.points) points.push_back(to_jolt(point));
  const JPH::Ref<JPH::Shape> shape =
      points.empty() ? JPH::BoxShapeSettings(to_jolt(outline.box.size() * 0.5)).Create().Get()
                     : JPH::ConvexHullShapeSettings(points).Create().Get();
  physics.GetBodyInterface().CreateAndAddBody({shape, JPH::RVec3(to_jolt(outline.box.centre())),
                                               JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0},
                                              JPH::EActivation::DontActivate);
}

/// Returns the length of the path.
double run_jolt(const PeerCourse& course, JPH::PhysicsSystem& physics, JPH::TempAllocator& memory) {
  JPH::CharacterVirtualSettings settings;
  settings.mShape = new JPH::CapsuleShape(0.5F, 0.5F);
  settings.mShapeOffset = {0, 1, 0};
  settings.mMaxSlopeAngle = JPH::DegreesToRadians(45);
  JPH::CharacterVirtual character(&settings, JPH::RVec3(to_jolt(course.start)),
                                  JPH::Quat::sIdentity(), &physics);
  JPH::CharacterVirtual::ExtendedUpdateSettings stairs;
  stairs.mStickToFloorStepDown = JPH::Vec3::sZero();
  stairs.mWalkStairsStepUp = {0, 0.3F, 0};
  Vec3 velocity;
  double path = 0;
  for (const PeerCourse::Input& input : course.inputs) {
    const JPH::RVec3 before = character.GetPosition();
    const bool grounded = character.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
    velocity = course.steer(input, velocity.y, grounded);
    character.SetLinearVelocity(to_jolt(velocity));
    character.ExtendedUpdate(static_cast<float>(course.dt), to_jolt({0, -course.gravity, 0}),
                             stairs, {}, {}, {}, {}, memory);
    path += (character.GetPosition() - before).Length();
  }
  return path;
}

void jolt(benchmark::State& timer) {
  JPH::RegisterDefaultAllocator();
  JPH::Factory factory;
  JPH::Factory::sInstance = &factory;
  JPH::RegisterTypes();

  const PeerCourse course = speed_course();
  const JPH::BroadPhaseLayerInterfaceTable layers(1, 1);
  const JPH::ObjectVsBroadPhaseLayerFilter any_layer;
  const JPH::ObjectLayerPairFilter any_pair;
  JPH::PhysicsSystem physics;
  physics.Init(static_cast<JPH::uint>(course.solids.size()), 0, 64, 64, layers, any_layer,
               any_pair);
  for (const SolidDefinition& solid : course.solids) add_to_jolt(physics, solid.outline);
  physics.OptimizeBroadPhase();
  JPH::TempAllocatorImpl memory(1 << 20);

  double path = 0;
  for ([[maybe_unused]] const auto pass : timer) path = run_jolt(course, physics, memory);
  count_steps(timer, course.inputs.size(), path);
  JPH::UnregisterTypes();
  JPH::Factory::sInstance = nullptr;
}
BENCHMARK(jolt)->Name("jolt/speed_course")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace feelbench::bench
