#pragma once

#include "feelbench/audit/lines.hpp"
#include "feelbench/cameras/camera.hpp"

namespace feelbench::auditing {

/// A camera, and the helper actor that carries it after its real target, if it has one.
struct Follower {
  const Camera* camera = nullptr;
  const Actor* rig = nullptr;
};

/// What an actor follows, if it could be a rig: it collides with nothing, is not steered, and names
/// just one other actor. Null otherwise.
const Actor* target_of_rig(const Model& model, const Actor& rig);

/// The cameras that follow this actor alone, by themselves or on a rig.
std::vector<Follower> followers_of(const Model& model, const Actor& actor);

}  // namespace feelbench::auditing
