#pragma once

#include "feelbench/script/scope.hpp"

namespace feelbench {

class Builder;
struct Actor;

/// An expression that reads the present row from outside the scenario, and changes nothing in it.
struct Probe {
  /// It sees an actor's names if one is given, and else the scenario's. With `from_start` it is
  /// compiled as systems link, and is there for the whole run. Without, it is compiled as they
  /// finish, and adds only scratch slots, so that it can read a state of the model without it.
  Probe(Builder& builder, const Actor* actor, const SourceText& text, script::Type type,
        bool from_start);

  /// Writes only slots of its own.
  Vec3 read(State& state) const {
    program.run(state);
    return value.read(state);
  }

  script::Program program;
  script::Value value;
};

}  // namespace feelbench
