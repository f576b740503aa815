#include "feelbench/motion/pixel_mover.hpp"
#include "feelbench/kernel/builder.hpp"

namespace feelbench {
namespace {

/// A body that steps up a slope in one move does so at most this often.
constexpr int kMostStepsUp = 256;

constexpr Vec3 along_axis(int axis, double span) {
  Vec3 motion;
  motion[axis] = span;
  return motion;
}

class PixelMove {
 public:
  PixelMove(const PixelSettings& settings, double pixel, MoveContext& context)
      : settings_(settings),
        pixel_(pixel),
        context_(context),
        queries_(context.queries),
        contacts_(context.contacts) {}

  /// Returns the new remainder.
  Vec3 run(Vec3 remainder) {
    if (queries_.any_moves()) {
      follow_moving_solids(context_, 0, 2 * pixel_, [&](Vec3 by) { shift(by); });
    }
    if (queries_.nearest(context_.feet, 0)) push_out();
    const Vec3 wanted = context_.vel;
    remainder += wanted * context_.dt;
    for (const int axis : {0, 2, 1}) {
      const double pixels = std::nearbyint(remainder[axis] / pixel_);
      remainder[axis] -= pixels * pixel_;
      const Contact stop = axis == 1 ? move_upright(pixels) : move_level(axis, pixels);
      if (!stop.found()) continue;
      remainder[axis] = 0;
      if (axis == 1 && pixels > 0 && round_corner(wanted)) continue;
      context_.vel[axis] = 0;
      note(axis != 1 ? contacts_.wall : pixels > 0 ? contacts_.ceiling : contacts_.floor, stop);
    }
    feel_around(wanted);
    note_floor_tiles(context_, pixel_);
    context_.carrier = contacts_.floor.shape;
    return remainder;
  }

 private:
  void note(Contact& kind, const Contact& contact) {
    if (!contact.found()) return;
    kind = contact;
    contacts_.note(contact);
  }

  /// Goes as many of `pixels` as are free, and returns what stopped it.
  Contact advance(Vec3& feet, int axis, double pixels) {
    if (pixels == 0) return {};
    const Hit hit = queries_.cast(feet, along_axis(axis, pixels * pixel_));
    feet[axis] += (hit.found() ? std::trunc(hit.fraction * pixels) : pixels) * pixel_;
    return {hit.normal, hit.shape};
  }

  Contact neighbour(int axis, double sense) {
    Vec3 feet = context_.feet;
    return advance(feet, axis, sense);
  }

  /// Takes the two moves only if both are free.
  bool dodge(int first_axis, double pixels, int second_axis, double sense) {
    Vec3 feet = context_.feet;
    if (advance(feet, first_axis, pixels).found() || advance(feet, second_axis, sense).found()) {
      return false;
    }
    context_.feet = feet;
    return true;
  }

  Contact move_upright(double pixels) { return advance(context_.feet, 1, pixels); }

  Contact move_level(int axis, double pixels) {
    const double goal = context_.feet[axis] + pixels * pixel_;
    for (int steps = 0;; ++steps) {
      const Contact stop = advance(context_.feet, axis, pixels);
      if (!stop.found() || steps == kMostStepsUp || !step_up(axis, sign(pixels))) return stop;
      pixels = std::nearbyint((goal - context_.feet[axis]) / pixel_);
    }
  }

  bool step_up(int axis, double sense) {
    if (!context_.was_grounded) return false;
    for (int pixels = 1; pixels <= settings_.step_height; ++pixels) {
      if (dodge(1, pixels, axis, sense)) return true;
    }
    return false;
  }

  /// Slips past the corner of a ceiling, but never against the way that the body is heading.
  bool round_corner(Vec3 wanted) {
    for (int axis = 0; axis < queries_.shapes().dims(); axis += 2) {
      for (const double sense : {-1.0, 1.0}) {
        if (wanted[axis] * sense < 0) continue;
        for (int pixels = 1; pixels <= settings_.corner_correction; ++pixels) {
          if (dodge(axis, sense * pixels, 1, 1)) return true;
        }
      }
    }
    return false;
  }

  /// A slow body does not move on every frame, but its contacts must not flicker.
  void feel_around(Vec3 wanted) {
    if (wanted.y <= 0 && !contacts_.floor.found()) note(contacts_.floor, neighbour(1, -1));
    for (const int axis : {0, 2}) {
      if (!contacts_.wall.found()) note(contacts_.wall, neighbour(axis, sign(wanted[axis])));
    }
  }

  void shift(Vec3 by) {
    for (const int axis : {1, 0, 2}) advance(context_.feet, axis, pixels_in(by[axis]));
  }

  /// Rounds away from zero, so that a push is never too short.
  [[nodiscard]] double pixels_in(double span) const {
    return sign(span) * std::ceil(std::abs(span) / pixel_ - 1e-9);
  }

  void push_out() {
    const auto out = queries_.way_out(context_.feet);
    if (out)
      context_.feet += Vec3{pixels_in(out->x), pixels_in(out->y), pixels_in(out->z)} * pixel_;
  }

  const PixelSettings& settings_;
  double pixel_;
  MoveContext& context_;
  ShapeQueries& queries_;
  Contacts& contacts_;
};

}  // namespace

void PixelMover::declare(Fields& mover) {
  mover.key("pixel_size", "The length of one pixel.").number(pixel_, between(1e-6, 1e6, "length"));
  tunables_.integer(mover, "corner_correction",
                    "Rising into a ceiling, it slips this many pixels aside if that clears it.",
                    &PixelSettings::corner_correction, between(0, 256));
  tunables_.integer(mover, "step_height",
                    "On the ground it steps up this many pixels, and so climbs slopes.",
                    &PixelSettings::step_height, between(0, 256));
}

void PixelMover::allocate(Builder& builder, Actor& actor) {
  TunedMover::allocate(builder, actor);
  remainder_ =
      builder.layout().vector(actor.name + ".remainder", {}, {.traced = false, .writable = true});
}

void PixelMover::resolve(State& state, MoveContext& context) const {
  tunables_.with_current(state, [&](const PixelSettings& settings) {
    state.set(remainder_, PixelMove(settings, pixel_, context).run(state.get(remainder_)));
  });
}

}  // namespace feelbench
