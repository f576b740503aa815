#pragma once

#include "feelbench/kernel/actor.hpp"

namespace feelbench {

/// Adds `vel * dt` to the position, whatever is in the way.
class TranslateMover final : public Mover {
 public:
  static constexpr std::string_view kName = "translate";
  static constexpr std::string_view kMeaning = "Moves by vel * dt, through everything.";

  void allocate(Builder& /*builder*/, Actor& actor) override { body_ = actor.body; }

  void move(State& state, double dt) const override {
    state.set(body_.pos, state.get(body_.pos) + state.get(body_.vel) * dt);
  }

 private:
  BodySlots body_;
};

}  // namespace feelbench
