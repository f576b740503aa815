#pragma once

#include "feelbench/kernel/mover.hpp"

namespace feelbench {

/// Adds `vel * dt` to the position, whatever is in the way.
class TranslateMover final : public Mover {
 public:
  void allocate(Layout& /*layout*/, const std::string& /*actor*/, const BodySlots& body,
                const World& /*world*/) override {
    body_ = body;
  }

  void move(State& state, double dt) const override {
    state.set(body_.pos, state.get(body_.pos) + state.get(body_.vel) * dt);
  }

 private:
  BodySlots body_;
};

}  // namespace feelbench
