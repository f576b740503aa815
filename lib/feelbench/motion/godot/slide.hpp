#pragma once

#include "feelbench/motion/godot/probes.hpp"
#include "feelbench/motion/godot/settings.hpp"
#include "feelbench/motion/godot/up.hpp"
#include "feelbench/motion/solid_mover.hpp"

namespace feelbench::godot {

inline constexpr int kSlidePoints = 6;
inline constexpr int kSnapPoints = 4;
/// Unit vectors that are nearer than this count as straight up or down.
inline constexpr double kPlumb = 0.01;
/// A motion whose direction has less than this towards a wall runs along it.
inline constexpr double kAlongWall = 1e-6;

inline bool is_slight(Vec3 v) {
  return std::abs(v.x) < kEpsilon && std::abs(v.y) < kEpsilon && std::abs(v.z) < kEpsilon;
}

/// What a slide starts from.
struct SlideStart {
  Vec3 feet;
  Vec3 vel;
  double dt;
  bool was_grounded;
  bool flat;  ///< Whether the world is 2D.
  Vec3 last_floor;
};

/// The slides of one `move_and_slide`, over a `MotionTest` or a `PlainMotionTest`.
template <class AnySweep, class Up>
class Slide {
 public:
  Slide(const GodotSettings& settings, AnySweep& sweep, Contacts& contacts, const SlideStart& start)
      : settings_(settings),
        up_(settings),
        sweep_(sweep),
        contacts_(contacts),
        feet_(start.feet),
        vel_(start.vel),
        flat_(start.flat),
        was_grounded_(start.was_grounded),
        rising_(up_.height(vel_) > 0),
        drops_(kOnlyFloor && points_down(vel_)),
        motion_(vel_ * start.dt),
        heading_(up_.level(motion_)),
        last_floor_(start.last_floor) {}

  void run() {
    if (settings_.floating && !kOnlyFloor) {
      slide_afloat();
    } else {
      slide_grounded();
    }
  }

  /// One sweep, without sliding.
  bool advance(Vec3 motion, int most_points, bool straightens) {
    const bool collided = sweep_.test(feet_, motion, flat_ ? 1 : most_points, straightens);
    feet_ += sweep_.travel;
    if (!collided) return false;
    if constexpr (kOnlyFloor) {
      stand_on(sweep_.deepest());
    } else {
      sort_contacts();
    }
    return true;
  }

  [[nodiscard]] Vec3 feet() const { return feet_; }
  [[nodiscard]] Vec3 vel() const { return vel_; }
  /// As in Godot, the last floor, or wall that is no actor, if the body ends on a floor.
  [[nodiscard]] ShapeId carrier() const { return on_floor() ? carrier_ : kNoShape; }

 private:
  static constexpr bool kOnlyFloor = AnySweep::kOnlyFloor;

  /// The kinds of contact in one sweep.
  struct Met {
    bool floor = false;
    bool wall = false;
    bool ceiling = false;
  };

  [[nodiscard]] bool on_floor() const { return contacts_.floor.found(); }
  [[nodiscard]] bool on_wall() const { return !kOnlyFloor && contacts_.wall.found(); }
  [[nodiscard]] bool on_ceiling() const { return !kOnlyFloor && contacts_.ceiling.found(); }
  [[nodiscard]] bool keeps_to_floor() const { return was_grounded_ && !rising_; }
  [[nodiscard]] bool is_floor(Vec3 normal) const {
    return up_.height(normal) >= settings_.floor_from;
  }
  [[nodiscard]] bool travel_is_slight() const {
    return length(sweep_.travel) <= settings_.safe_margin + kEpsilon;
  }

  [[nodiscard]] bool points_down(Vec3 v) const {
    constexpr double kCosine = 1 - kPlumb * kPlumb / 2;
    const double height = up_.height(v);
    return height < 0 && height * height > kCosine * kCosine * length_squared(v);
  }

  /// The direction along a floor that keeps the compass heading of `motion`.
  [[nodiscard]] Vec3 heading_along(Vec3 motion, Vec3 floor) const {
    return normalize(cross(cross(up_.direction(), motion), floor));
  }

  /// The deepest contact of each kind comes last, and so is the one kept.
  void sort_contacts() {
    const Contact earlier_wall = contacts_.wall;
    const std::span<const MarginContact> found = sweep_.contacts();
    met_ = {};
    for (auto contact = found.rbegin(); contact != found.rend(); ++contact) {
      const Contact& met = *contact;
      contacts_.note(met);
      const bool grounded_mode = !settings_.floating;
      if (grounded_mode && is_floor(met.normal)) {
        met_.floor = true;
        stand_on(met);
      } else if (grounded_mode && is_floor(-met.normal)) {
        met_.ceiling = true;
        contacts_.ceiling = met;
      } else {
        met_.wall = true;
        contacts_.wall = met;
        if (!is_actor(met.shape)) carrier_ = met.shape;
      }
    }
    if (found.size() < 2 || met_.floor || !met_.wall) return;
    if (const Contact cradle = cradle_of_walls(); cradle.found()) {
      met_ = {.floor = true, .ceiling = met_.ceiling};
      contacts_.floor = cradle;
      contacts_.wall = earlier_wall;
    }
  }

  void stand_on(const Contact& floor) {
    contacts_.floor = floor;
    carrier_ = floor.shape;
  }

  /// Walls that lean apart hold a body up, and together count as a floor.
  [[nodiscard]] Contact cradle_of_walls() const {
    Vec3 sum;
    for (const MarginContact& contact : sweep_.contacts()) {
      if (!is_floor(-contact.normal)) sum += contact.normal;
    }
    const Vec3 normal = normalize(sum);
    return is_floor(normal) ? Contact{normal, sweep_.deepest().shape} : Contact{};
  }

  /// The floor that a snap would find.
  Contact floor_below(bool walls_count) {
    if (on_floor() || !keeps_to_floor()) return {};
    const double reach = std::max(settings_.floor_snap_length, settings_.safe_margin);
    if (!sweep_.test(feet_, up_.direction() * -reach, flat_ ? 1 : kSnapPoints, false)) return {};
    if constexpr (kOnlyFloor) {
      return sweep_.deepest();
    } else {
      for (const MarginContact& contact : sweep_.contacts()) {
        const Vec3 normal = contact.normal;
        if (is_floor(normal) || (walls_count && !is_floor(-normal))) return contact;
      }
      return cradle_of_walls();
    }
  }

  void snap(bool walls_count) {
    const Contact floor = floor_below(walls_count);
    if (!floor.found()) return;
    stand_on(floor);
    if (!kOnlyFloor) contacts_.note(floor);
    const double margin = settings_.safe_margin;
    const Vec3 travel = sweep_.travel;
    if (length_squared(travel) <= margin * margin) return;
    const double most = kMostDropped * margin;
    const bool was_sunk =
        !kOnlyFloor && length_squared(up_.level(travel)) > most * most && !settings_.exact;
    feet_ = was_sunk ? feet_ + travel : up_.raised(feet_, up_.height(travel));
  }

  void stop() { motion_ = vel_ = {}; }

  void slide_grounded() {
    // The first sweep does not slide, which keeps a body steady on a slope.
    sliding_ = !settings_.stops_on_slope;
    may_keep_speed_ = sliding_;
    for (int slide = 0; slide < settings_.max_slides; ++slide) {
      const Vec3 start = feet_;
      const bool had_wall = on_wall();
      if (advance(motion_, kSlidePoints, !sliding_)) {
        respond(had_wall);
      } else if (slide > 0 || !settings_.constant_speed || !keep_speed_downhill(start)) {
        break;
      }
      if (is_slight(motion_)) break;
      may_keep_speed_ = !may_keep_speed_ && !sliding_;
      sliding_ = true;
    }
    snap(false);
    if (flat_ && on_wall() && !on_floor() && !on_ceiling()) slow_on_wall(contacts_.all[0].normal);
    if (on_floor() && !rising_) vel_ = up_.level(vel_);
  }

  void slow_on_wall(Vec3 first_met) {
    if (dot(heading_, first_met) >= 0) return;
    const Vec3 along = flatten(vel_, first_met);
    vel_ = dot(heading_, along) < 0 ? up_.upright(vel_) : up_.with_height(along, up_.height(vel_));
  }

  bool keep_speed_downhill(Vec3 start) {
    if (!floor_below(false).found()) return false;
    feet_ = start;
    may_keep_speed_ = false;
    sliding_ = true;
    const Vec3 direction =
        flat_ ? normalize(flatten(motion_, last_floor_)) : heading_along(motion_, last_floor_);
    motion_ = direction * length(heading_);
    return true;
  }

  void respond(bool had_wall) {
    if constexpr (!kOnlyFloor) {
      if (on_ceiling()) yield_to_ceiling();
    }
    if (on_floor() && settings_.stops_on_slope && (kOnlyFloor ? drops_ : points_down(vel_))) {
      if (travel_is_slight()) feet_ -= sweep_.travel;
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
    const double fall = up_.height(sweep_.velocity_of(contacts_.ceiling.shape));
    if (fall >= 0) return;
    if (settings_.slide_on_ceiling != 0 && up_.height(motion_) >= 0 &&
        !points_down(contacts_.ceiling.normal)) {
      return;
    }
    pressed_down_ = true;
    vel_ = up_.with_height(vel_, std::min(up_.height(vel_), fall));
  }

  void respond_in_2d() {
    const Vec3 normal = sweep_.deepest().normal;
    const Vec3 travel = up_.level(sweep_.travel);
    if (settings_.blocks_on_wall && on_wall() && dot(heading_, normal) <= 0) {
      if (on_floor()) {
        motion_ = sweep_.remainder;
      } else if (keeps_to_floor()) {
        if (travel_is_slight()) feet_ -= sweep_.travel;
        snap(true);
        stop();
      } else {
        motion_ = flatten(up_.upright(sweep_.remainder), normal);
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
    Vec3 travel = up_.level(sweep_.travel);
    bool slides = true;
    if (on_wall() && met_.wall && dot(heading_, contacts_.wall.normal) <= 0) {
      const Vec3 away = normalize(up_.level(contacts_.wall.normal));
      if (settings_.blocks_on_wall && dot(away, normalize(up_.level(motion_))) < -kAlongWall) {
        slides = false;
        block_on_wall(away, had_wall, travel);
      }
      if (was_grounded_ && -dot(away, normalize(heading_)) > settings_.head_on_from &&
          settings_.wall_min_slide_angle > 0) {
        slides = false;
        motion_ = up_.upright(motion_);
        vel_ = up_.upright(vel_);
      }
    }
    if (slides) slide_on(met_.ceiling);
    travelled_ += travel;
    if (keeps_speed() && !is_slight(motion_)) {
      motion_ = normalize(motion_) * std::max(0.0, length(heading_) - length(travelled_));
    }
  }

  [[nodiscard]] bool keeps_speed() const {
    return settings_.constant_speed && may_keep_speed_ && was_grounded_ && on_floor();
  }

  /// Leaves only what runs along the wall, whose level normal is `away`.
  void block_on_wall(Vec3 away, bool had_wall, Vec3& travel) {
    const Vec3 wall = contacts_.wall.normal;
    const Vec3 deepest = sweep_.deepest().normal;
    if (keeps_to_floor() && travel_is_slight()) {
      feet_ -= sweep_.travel;
      travel = {};
    } else if (keeps_to_floor() &&
               length(sweep_.travel) < std::min(0.1, 20 * settings_.safe_margin)) {
      feet_ -= travel;
      motion_ = up_.level(motion_);
      travel = {};
    } else {
      motion_ = sweep_.remainder;
    }
    snap(false);

    motion_ = flatten(motion_, away);
    vel_ = rising_ ? up_.upright(vel_) + up_.level(flatten(vel_, deepest)) : flatten(vel_, away);
    if (keeps_to_floor() && up_.height(motion_) > 0) {
      const Vec3 crease = cross(last_floor_, wall);
      if (crease != Vec3{}) motion_ = crease * dot(motion_, crease);
    }
    if (const Vec3 down = flatten(motion_, wall);
        !on_floor() && up_.height(motion_) < 0 && up_.height(down) < 0) {
      motion_ = down;
    } else if (had_wall && !rising_) {
      stop();
    }
  }

  void slide_on(bool met_ceiling) {
    const bool bumps_head = settings_.slide_on_ceiling == 0 && rising_;
    if ((on_floor() && !sliding_) || (on_ceiling() && bumps_head) || pressed_down_) {
      motion_ = sweep_.remainder;
      if (met_ceiling && bumps_head) {
        motion_ = up_.level(motion_);
        vel_ = up_.level(vel_);
      }
      return;
    }
    const Vec3 normal = sweep_.deepest().normal;
    motion_ = kOnlyFloor ? level_part(sweep_.remainder) : flatten(sweep_.remainder, normal);
    if (!flat_ && on_floor() && !on_wall() && !kOnlyFloor && !is_slight(heading_)) {
      motion_ = heading_along(sweep_.remainder, contacts_.floor.normal) * length(motion_);
    }
    if (dot(motion_, vel_) <= 0) motion_ = {};
    if (met_ceiling && settings_.slide_on_ceiling != 0) {
      vel_ = rising_ ? flatten(vel_, normal) : up_.upright(vel_);
    }
  }

  void slide_afloat() {
    for (int slide = 0; slide < settings_.max_slides; ++slide) {
      if (!advance(motion_, 1, false) || is_slight(sweep_.remainder)) return;
      const Vec3 normal = sweep_.deepest().normal;
      if (settings_.wall_min_slide_angle > 0 &&
          -dot(normal, normalize(vel_)) > settings_.afloat_head_on_from) {
        if (!flat_ && travel_is_slight()) feet_ -= sweep_.travel;
        return;
      }
      const Vec3 along = flatten(sweep_.remainder, normal);
      motion_ = slide > 0 ? along : normalize(along) * (length(motion_) - length(sweep_.travel));
      if (dot(motion_, vel_) <= 0 || is_slight(motion_)) return;
    }
  }

  const GodotSettings& settings_;
  [[no_unique_address]] Up up_;
  AnySweep& sweep_;
  Contacts& contacts_;
  Vec3 feet_;
  Vec3 vel_;
  bool flat_;
  bool was_grounded_;
  bool rising_;
  bool drops_;   ///< Whether it goes straight down, which a mere floor changes only by stopping it.
  Vec3 motion_;  ///< What is still to be swept.
  Vec3 heading_;  ///< The level part of the whole move.
  Vec3 last_floor_;
  Vec3 travelled_;  ///< The level travel that counts against a constant speed.
  ShapeId carrier_ = kNoShape;
  Met met_;
  bool sliding_ = false;
  bool may_keep_speed_ = false;
  bool pressed_down_ = false;
};

}  // namespace feelbench::godot
