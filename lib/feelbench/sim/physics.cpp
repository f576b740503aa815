#include "feelbench/sim/system.hpp"

namespace feelbench {
namespace {

class Physics final : public System {
 public:
  void declare_actor(const std::string& /*name*/, Fields& actor) override {
    actor.key("body", "The shape that collides.").object([&](Fields& body) {
      body.key("box", "A box of this full size.").vector(size_, positive("length"));
      body.key("capsule", "An upright capsule.").object([&](Fields& capsule) {
        capsule.key("radius", "Its radius.").number(size_.x, positive("length"));
        capsule.key("height", "Its height, caps included.").number(size_.y, positive("length"));
      });
    });
  }

 private:
  Vec3 size_;
};

}  // namespace

std::unique_ptr<System> make_physics() { return std::make_unique<Physics>(); }

}  // namespace feelbench
