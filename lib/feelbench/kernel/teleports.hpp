#pragma once

namespace feelbench {

class Builder;
struct Actor;

/// Makes each assignment to the actor's `pos` decide whether it is a teleport, which sets
/// `teleported`, or ordinary motion, which adds to `ActorScripts::scripted_motion`.
void watch_position(Builder& builder, Actor& actor);

}  // namespace feelbench
