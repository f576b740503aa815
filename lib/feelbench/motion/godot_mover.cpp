#include "feelbench/motion/godot_mover.hpp"

#include "feelbench/motion/godot_sweep.hpp"

namespace feelbench {
namespace {

constexpr int kSlidePoints = 6;
constexpr int kSnapPoints = 4;
/// Unit vectors that are nearer than this count as straight up or down.
constexpr double kPlumb = 0.01;
/// A motion whose direction has less than this towards a wall runs along it.
constexpr double kAlongWall = 1e-6;

bool is_slight(Vec3 v) {
  return std::abs(v.x) < kGodotEpsilon && std::abs(v.y) < kGodotEpsilon &&
         std::abs(v.z) < kGodotEpsilon;
}

bool points_down(Vec3 v) {
  constexpr double kCosine = 1 - kPlumb * kPlumb / 2;
  return v.y < 0 && v.y * v.y > kCosine * kCosine * length_squared(v);
}

/// The direction along a floor that keeps the compass heading of `motion`.
Vec3 heading_along(Vec3 motion, Vec3 floor) { return normalize(cross(cross(kUp, motion), floor)); }

class GodotMove {
 public:
  GodotMove(const GodotSettings& settings, Passage& passage)
      : settings_(settings),
        passage_(passage),
        contacts_(passage.contacts),
        vel_(passage.vel),
        sweep_(settings, passage),
        flat_(passage.around.pieces().dims() == 2),
        rising_(vel_.y > 0),
        motion_(vel_ * passage.dt),
        heading_(level_part(motion_)) {}

  void run(Vec3 last_floor) {
    last_floor_ = last_floor;
    const Vec3 carried = passage_.around.pieces().any_moves() ? follow_moving_solids() : Vec3{};
    passage_.carrier = kNoPiece;
    if (settings_.motion_mode != 0) {
      slide_afloat();
    } else {
      slide_grounded();
    }
    if (on_floor()) return;
    passage_.carrier = kNoPiece;
    if (on_wall() || settings_.platform_on_leave == GodotSettings::kDoNothing) return;
    const bool upward_only = settings_.platform_on_leave == GodotSettings::kAddUpwardVelocity;
    vel_ += upward_only && carried.y < 0 ? level_part(carried) : carried;
  }

 private:
  /// The kinds of contact in one sweep.
  struct Met {
    bool floor = false;
    bool wall = false;
    bool ceiling = false;
  };

  [[nodiscard]] bool on_floor() const { return contacts_.floor.found(); }
  [[nodiscard]] bool on_wall() const { return contacts_.wall.found(); }
  [[nodiscard]] bool on_ceiling() const { return contacts_.ceiling.found(); }
  [[nodiscard]] bool keeps_to_floor() const { return passage_.was_grounded && !rising_; }
  [[nodiscard]] bool is_floor(Vec3 normal) const { return normal.y >= settings_.floor_from; }
  [[nodiscard]] bool travel_is_slight() const {
    return length(sweep_.travel) <= settings_.safe_margin + kGodotEpsilon;
  }

  /// Returns the velocity of the platform that carried the body.
  Vec3 follow_moving_solids() {
    Surroundings& around = passage_.around;
    const PieceId carrier = passage_.carrier;
    const Vec3 shift = carrier == kNoPiece ? Vec3{} : passage_.shift_of(carrier);
    if (shift != Vec3{}) {
      around.leave_out(carrier);
      advance(shift, 1, false);
      around.leave_out(kNoPiece);
    }
    // Recovery copes with a slow solid, as in Godot. A fast one would pass through the body.
    take_shoves(passage_, 0, 0.5 * around.shape().girth(),
                [&](Vec3 by) { glide(passage_, by, settings_.safe_margin); });
    return shift == Vec3{} ? shift : shift / to_seconds(around.time() - passage_.since);
  }

  bool advance(Vec3 motion, int most_points, bool straighten) {
    const bool collided = sweep_.test(motion, flat_ ? 1 : most_points, straighten);
    passage_.feet += sweep_.travel;
    if (collided) sort_contacts();
    return collided;
  }

  /// The deepest contact of each kind comes last, and so is the one kept.
  void sort_contacts() {
    const Touch earlier_wall = contacts_.wall;
    const std::span<const GodotSweep::Contact> found = sweep_.contacts();
    if (!first_met_.found()) first_met_ = sweep_.deepest();
    met_ = {};
    for (auto contact = found.rbegin(); contact != found.rend(); ++contact) {
      const Touch& touch = contact->touch;
      contacts_.note(touch);
      const bool grounded_mode = settings_.motion_mode == 0;
      if (grounded_mode && is_floor(touch.normal)) {
        met_.floor = true;
        stand_on(touch);
      } else if (grounded_mode && is_floor(-touch.normal)) {
        met_.ceiling = true;
        contacts_.ceiling = touch;
      } else {
        met_.wall = true;
        contacts_.wall = touch;
        passage_.carrier = touch.piece;
      }
    }
    if (found.size() < 2 || met_.floor || !met_.wall) return;
    if (const Touch cradle = cradle_of_walls(); cradle.found()) {
      met_ = {.floor = true, .ceiling = met_.ceiling};
      contacts_.floor = cradle;
      contacts_.wall = earlier_wall;
    }
  }

  void stand_on(const Touch& floor) {
    contacts_.floor = floor;
    passage_.carrier = floor.piece;
  }

  /// Walls that lean apart hold a body up, and together count as a floor.
  [[nodiscard]] Touch cradle_of_walls() const {
    Vec3 sum;
    for (const GodotSweep::Contact& contact : sweep_.contacts()) {
      if (!is_floor(-contact.touch.normal)) sum += contact.touch.normal;
    }
    const Vec3 normal = normalize(sum);
    return is_floor(normal) ? Touch{normal, sweep_.deepest().piece} : Touch{};
  }

  /// The floor that a snap would find.
  Touch floor_below(bool walls_count) {
    if (on_floor() || !keeps_to_floor()) return {};
    const double reach = std::max(settings_.floor_snap_length, settings_.safe_margin);
    if (!sweep_.test(kUp * -reach, flat_ ? 1 : kSnapPoints, false)) return {};
    for (const GodotSweep::Contact& contact : sweep_.contacts()) {
      const Vec3 normal = contact.touch.normal;
      if (is_floor(normal) || (walls_count && !is_floor(-normal))) return contact.touch;
    }
    return cradle_of_walls();
  }

  void snap(bool walls_count) {
    const Touch floor = floor_below(walls_count);
    if (!floor.found()) return;
    stand_on(floor);
    contacts_.note(floor);
    const double margin = settings_.safe_margin;
    if (length_squared(sweep_.travel) > margin * margin) passage_.feet.y += sweep_.travel.y;
  }

  void stop() { motion_ = vel_ = {}; }

  void slide_grounded() {
    // The first sweep does not slide, which keeps a body steady on a slope.
    sliding_ = settings_.floor_stop_on_slope == 0;
    may_keep_speed_ = sliding_;
    for (int slide = 0; slide < settings_.max_slides; ++slide) {
      const Vec3 start = passage_.feet;
      const bool had_wall = on_wall();
      if (advance(motion_, kSlidePoints, !sliding_)) {
        respond(had_wall);
      } else if (slide > 0 || settings_.floor_constant_speed == 0 || !keep_speed_downhill(start)) {
        break;
      }
      if (is_slight(motion_)) break;
      may_keep_speed_ = !may_keep_speed_ && !sliding_;
      sliding_ = true;
    }
    snap(false);
    if (flat_ && on_wall() && !on_floor() && !on_ceiling() &&
        dot(heading_, first_met_.normal) < 0) {
      const double along = flatten(vel_, first_met_.normal).x;
      vel_.x = heading_.x * along < 0 ? 0 : along;
    }
    if (on_floor() && !rising_) vel_.y = 0;
  }

  bool keep_speed_downhill(Vec3 start) {
    if (!floor_below(false).found()) return false;
    passage_.feet = start;
    may_keep_speed_ = false;
    sliding_ = true;
    const Vec3 direction =
        flat_ ? normalize(flatten(motion_, last_floor_)) : heading_along(motion_, last_floor_);
    motion_ = direction * length(heading_);
    return true;
  }

  void respond(bool had_wall) {
    if (on_ceiling()) yield_to_ceiling();
    if (on_floor() && settings_.floor_stop_on_slope != 0 && points_down(vel_)) {
      if (travel_is_slight()) passage_.feet -= sweep_.travel;
      stop();
    } else if (is_slight(sweep_.remainder)) {
      motion_ = {};
    } else if (flat_) {
      respond_in_2d();
    } else {
      respond_in_3d(had_wall);
    }
  }

  /// A ceiling that is coming down takes the body with it.
  void yield_to_ceiling() {
    const Surroundings& around = passage_.around;
    const double fall = around.pieces().velocity(contacts_.ceiling.piece, around.time()).y;
    if (fall >= 0) return;
    if (settings_.slide_on_ceiling != 0 && motion_.y >= 0 &&
        !points_down(contacts_.ceiling.normal)) {
      return;
    }
    pressed_down_ = true;
    vel_.y = std::min(vel_.y, fall);
  }

  void respond_in_2d() {
    const Vec3 normal = sweep_.deepest().normal;
    const Vec3 travel = level_part(sweep_.travel);
    if (settings_.floor_block_on_wall != 0 && on_wall() && dot(heading_, normal) <= 0) {
      if (on_floor()) {
        motion_ = sweep_.remainder;
      } else if (keeps_to_floor()) {
        if (travel_is_slight()) passage_.feet -= sweep_.travel;
        snap(true);
        stop();
      } else {
        motion_ = flatten(upright_part(sweep_.remainder), normal);
      }
    } else if (keeps_speed() && !on_wall() && !on_ceiling() && dot(motion_, normal) < 0) {
      may_keep_speed_ = false;
      motion_ = normalize(flatten(sweep_.remainder, normal)) *
                (length(heading_) - length(travel) - length(travelled_));
    } else {
      slide_on(on_ceiling());
    }
    travelled_ = travel;
  }

  void respond_in_3d(bool had_wall) {
    Vec3 travel = level_part(sweep_.travel);
    bool slides = true;
    if (met_.wall && dot(heading_, contacts_.wall.normal) <= 0) {
      const Vec3 away = normalize(level_part(contacts_.wall.normal));
      if (settings_.floor_block_on_wall != 0 &&
          dot(away, normalize(level_part(motion_))) < -kAlongWall) {
        slides = false;
        block_on_wall(away, had_wall, travel);
      }
      if (passage_.was_grounded && -dot(away, normalize(heading_)) > settings_.head_on_from &&
          settings_.wall_min_slide_angle > 0) {
        slides = false;
        motion_ = upright_part(motion_);
        vel_ = upright_part(vel_);
      }
    }
    if (slides) slide_on(met_.ceiling);
    travelled_ += travel;
    if (keeps_speed() && !is_slight(motion_)) {
      motion_ = normalize(motion_) * std::max(0.0, length(heading_) - length(travelled_));
    }
  }

  [[nodiscard]] bool keeps_speed() const {
    return settings_.floor_constant_speed != 0 && may_keep_speed_ && passage_.was_grounded &&
           on_floor();
  }

  /// Leaves only what runs along the wall, whose level normal is `away`.
  void block_on_wall(Vec3 away, bool had_wall, Vec3& travel) {
    const Vec3 wall = contacts_.wall.normal;
    const Vec3 deepest = sweep_.deepest().normal;
    if (keeps_to_floor() && travel_is_slight()) {
      passage_.feet -= sweep_.travel;
      travel = {};
    } else if (keeps_to_floor() &&
               length(sweep_.travel) < std::min(0.1, 20 * settings_.safe_margin)) {
      passage_.feet -= travel;
      motion_ = level_part(motion_);
      travel = {};
    } else {
      motion_ = sweep_.remainder;
    }
    snap(false);

    motion_ = flatten(motion_, away);
    vel_ = rising_ ? upright_part(vel_) + level_part(flatten(vel_, deepest)) : flatten(vel_, away);
    if (keeps_to_floor() && motion_.y > 0) {
      const Vec3 crease = cross(last_floor_, wall);
      if (crease != Vec3{}) motion_ = crease * dot(motion_, crease);
    }
    if (const Vec3 down = flatten(motion_, wall); !on_floor() && motion_.y < 0 && down.y < 0) {
      motion_ = down;
    } else if (had_wall && !rising_) {
      stop();
    }
  }

  void slide_on(bool met_ceiling) {
    const bool bumps_head = settings_.slide_on_ceiling == 0 && rising_;
    if ((on_floor() && !sliding_) || (on_ceiling() && bumps_head) || pressed_down_) {
      motion_ = sweep_.remainder;
      if (met_ceiling && bumps_head) motion_.y = vel_.y = 0;
      return;
    }
    const Vec3 normal = sweep_.deepest().normal;
    motion_ = flatten(sweep_.remainder, normal);
    if (!flat_ && on_floor() && !on_wall() && !is_slight(heading_)) {
      motion_ = heading_along(sweep_.remainder, contacts_.floor.normal) * length(motion_);
    }
    if (dot(motion_, vel_) <= 0) motion_ = {};
    if (met_ceiling && settings_.slide_on_ceiling != 0) {
      vel_ = rising_ ? flatten(vel_, normal) : upright_part(vel_);
    }
  }

  void slide_afloat() {
    for (int slide = 0; slide < settings_.max_slides; ++slide) {
      if (!advance(motion_, 1, false) || is_slight(sweep_.remainder)) return;
      const Vec3 normal = sweep_.deepest().normal;
      if (settings_.wall_min_slide_angle > 0 &&
          -dot(normal, normalize(vel_)) > settings_.afloat_head_on_from) {
        if (!flat_ && travel_is_slight()) passage_.feet -= sweep_.travel;
        return;
      }
      const Vec3 along = flatten(sweep_.remainder, normal);
      motion_ = slide > 0 ? along : normalize(along) * (length(motion_) - length(sweep_.travel));
      if (dot(motion_, vel_) <= 0 || is_slight(motion_)) return;
    }
  }

  const GodotSettings& settings_;
  Passage& passage_;
  Contacts& contacts_;
  Vec3& vel_;
  GodotSweep sweep_;
  bool flat_;  ///< Whether the world is 2D.
  bool rising_;
  Vec3 motion_;   ///< What is still to be swept.
  Vec3 heading_;  ///< The level part of the whole move.
  Vec3 last_floor_;
  Vec3 travelled_;  ///< The level travel that counts against a constant speed.
  Touch first_met_;
  Met met_;
  bool sliding_ = false;
  bool may_keep_speed_ = false;
  bool pressed_down_ = false;
};

}  // namespace

double GodotMover::touching_gap(const State& state) const {
  return with_settings(state, [](const GodotSettings& settings) {
    return std::max(2 * settings.safe_margin, settings.one_way_margin);
  });
}

void GodotMover::resolve(State& state, Passage& passage) const {
  with_settings(state, [&](const GodotSettings& settings) {
    GodotMove(settings, passage).run(state.get(collider().floor_normal));
  });
}

}  // namespace feelbench
