#include "feelbench/motion/rigid/settings.hpp"

#include <algorithm>
#include <cmath>

#include "feelbench/base/length_unit.hpp"

namespace feelbench {
namespace {

RigidSettings usual_rigid_settings(const SettingsContext& context) {
  RigidSettings usual;
  if (context.dims == 2) {
    usual.friction = usual.usual_friction = 0.4;
    usual.friction_combine = static_cast<double>(Combine::geometric_mean);
    usual.bounce_combine = static_cast<double>(Combine::maximum);
    usual.bounce_threshold = 1;
    usual.velocity_iterations = 8;
    usual.position_iterations = 3;
  }
  usual.metre = one_metre(context.unit);
  usual.gravity *= usual.metre;
  usual.bounce_threshold *= usual.metre;
  usual.contact_offset *= usual.metre;
  return usual;
}

}  // namespace

double combined(double own, double other, Combine how) {
  switch (how) {
    case Combine::average:
      return (own + other) / 2;
    case Combine::minimum:
      return std::min(own, other);
    case Combine::multiply:
      return own * other;
    case Combine::maximum:
      return std::max(own, other);
    case Combine::geometric_mean:
      break;
  }
  return std::sqrt(own * other);
}

void declare_rigid_settings(Fields& mover, Tunables<RigidSettings>& tunables) {
  using Own = RigidSettings;
  tunables.declared = usual_rigid_settings(mover.self().context());
  const auto combine = [&](std::string_view name, std::string_view meaning, double Own::*member) {
    tunables.choice(mover, name, meaning, member,
                    {"average", "minimum", "multiply", "maximum", "geometric_mean"});
  };
  tunables.number(mover, "mass", "Divides forces and impulses.", &Own::mass,
                  between(1e-9, 1e9, "kg"));
  tunables.number(
      mover, "gravity",
      "The world's pull downwards. The default is in metres, and is scaled to the unit.",
      &Own::gravity, between(-1e9, 1e9, "length/s^2"));
  tunables.number(mover, "gravity_scale", "Multiplies gravity. 0 suits a game seen from above.",
                  &Own::gravity_scale, between(-1e6, 1e6));
  tunables.number(mover, "linear_damping", "Slows it in proportion to its speed, as drag does.",
                  &Own::linear_damping, between(0, 1e9, "1/s"));
  tunables.number(mover, "friction", "The body's own. 0.4 in 2D.", &Own::friction, between(0, 1e6));
  tunables.number(mover, "bounciness", "The body's own: 1 bounces back at full speed.",
                  &Own::bounciness, between(0, 1e6));
  combine("friction_combine", "How its friction and a solid's make one. `geometric_mean` in 2D.",
          &Own::friction_combine);
  combine("bounce_combine", "How its bounciness and a solid's make one. `maximum` in 2D.",
          &Own::bounce_combine);
  tunables.number(mover, "bounce_threshold",
                  "A slower impact does not bounce. The default is in metres, and 1 in 2D.",
                  &Own::bounce_threshold, at_least(0, "length/s"));
  if (mover.dims() == 3) {
    tunables.number(mover, "contact_offset",
                    "In 3D, a solid within twice this is a contact. The default is in metres.",
                    &Own::contact_offset, between(1e-4, 1e9, "length"));
  }
  tunables.flag(mover, "continuous", "Whether it looks along its way, so as to miss no thin solid.",
                &Own::continuous);
  tunables.flag(mover, "kinematic", "Whether it moves by `vel` alone, through everything.",
                &Own::kinematic);
  tunables.number(mover, "floor_max_angle", "The steepest slope on which it is `grounded`.",
                  &Own::floor_max_angle, between(0, 90, "deg"));
  tunables.integer(mover, "velocity_iterations", "The solver's passes over velocity. 8 in 2D.",
                   &Own::velocity_iterations, between(1, 255));
  tunables.integer(mover, "position_iterations", "The solver's passes over position. 3 in 2D.",
                   &Own::position_iterations, between(1, 255));
  tunables.declared.derive();
}

}  // namespace feelbench
