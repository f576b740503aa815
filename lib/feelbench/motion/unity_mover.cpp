#include "feelbench/motion/unity_mover.hpp"

namespace feelbench {
namespace {

constexpr int kMostSweepsInPass = 10;
/// A smaller sideways part counts as none.
constexpr double kNoSideways = 1e-6;
/// Rounding must not decide whether a face that stands exactly at a limit is over it.
constexpr double kLimitSlack = 1e-9;
/// PhysX takes faces of one solid that are met within this distance to be met together.
constexpr double kSameReach = 1e-3;
/// As a share of the radius: two solids that a capsule touches this close together share an edge.
constexpr double kSameTouch = 1e-6;

/// The last thing that a pass met.
struct Bump {
  Contact contact;
  Vec3 feet;  ///< Where they would be at the touch itself, skin apart.
  Vec3 direction;
};

class UnityMove {
 public:
  UnityMove(const UnitySettings& settings, MoveContext& context)
      : settings_(settings), context_(context), queries_(context.queries), feet_(context.feet) {}

  void run() {
    if (queries_.any_moves()) follow_solids();
    const Vec3 motion = context_.vel * context_.dt;
    const Vec3 start = feet_;
    const std::uint32_t noted = context_.contacts.count;
    move(motion, noted);
    if (swept_ ? queries_.overlapped() : queries_.nearest(start, 0).has_value()) [[unlikely]] {
      move_again(start, motion, noted);
    }
    if (queries_.body().radius == 0) note_floor_tiles(context_, 2 * settings_.skin_width);
    if (queries_.any_moves()) choose_carrier(motion);
  }

 private:
  [[gnu::noinline]] void follow_solids() {
    const double skin = settings_.skin_width;
    follow_moving_solids(context_, skin, 2 * skin,
                         [&](Vec3 by) { glide(queries_, feet_, by, skin); });
  }

  /// For a body that began inside a solid.
  [[gnu::noinline]] void move_again(Vec3 start, Vec3 motion, std::uint32_t noted) {
    feet_ = start;
    push_out(queries_, feet_, settings_.skin_width);
    move(motion, noted);
  }

  /// A body that rests without pressing down is not `grounded`, but still rides.
  void choose_carrier(Vec3 motion) {
    ShapeId& carrier = context_.carrier;
    if (context_.contacts.floor.found() || motion.y > 0) {
      carrier = context_.contacts.floor.shape;
    } else if (carrier != kNoShape) {
      const Vec3 reach = kUp * (-1.5 * settings_.skin_width);
      if (!queries_.sweep(queries_.obstacle(carrier), feet_, reach, 1).found()) carrier = kNoShape;
    }
  }

  /// The first attempt may climb what it should not. The second cannot climb at all.
  void move(Vec3 motion, std::uint32_t noted) {
    const Vec3 start = feet_;
    for (const bool climbs : {true, false}) {
      feet_ = start;
      context_.contacts.clear();
      context_.contacts.count = noted;
      climbs_ = climbs;
      if (attempt(motion)) return;
    }
  }

  /// False if the move is rejected.
  bool attempt(Vec3 motion) {
    Contacts& contacts = context_.contacts;
    const double start_height = feet_.y;
    const Vec3 sideways = level_part(motion);
    const bool walks = std::abs(motion.x) > kNoSideways || std::abs(motion.z) > kNoSideways;
    const bool rises = motion.y > 0;
    const double least = settings_.min_move_distance;
    double lift = walks && !rises ? settings_.step_offset : 0;

    if (climbs_) {
      const double up = rises ? motion.y : lift;
      contacts.ceiling = (walks ? upright_pass(up, least) : sliding_pass(kUp * up)).contact;
      if (contacts.ceiling.found()) lift = std::min(lift, feet_.y - start_height);
    }
    const Bump side = sliding_pass(sideways);
    contacts.wall = side.contact;
    if (rises) return true;

    const Vec3 raised = feet_;
    const Bump down = upright_pass(motion.y - lift, least);
    contacts.floor = down.contact;
    if (!down.contact.found()) return true;

    const double contact_height =
        down.feet.y + queries_.body().radius * (1 - down.contact.normal.y);
    if (climbs_ && contact_height > start_height + lift + kLimitSlack &&
        faces_steep(side, raised, sideways)) {
      return false;
    }
    if (down.contact.normal.y == 1) return true;
    const Face face = face_of(down);
    if (!steep(face) || face.top <= start_height + settings_.step_offset + kLimitSlack) return true;
    if (climbs_) return false;
    const double fall = std::max(0.0, feet_.y - start_height) - motion.y;
    upright_pass(-fall, fall < least ? 0 : least);
    return true;
  }

  /// Whether the side pass, or failing that a look one radius ahead, met a steep face.
  [[gnu::noinline]] bool faces_steep(const Bump& side, Vec3 from, Vec3 sideways) {
    const double radius = queries_.body().radius;
    if (radius == 0) return false;
    if (side.contact.found()) return bars_the_way(side);
    const double span = length(sideways);
    if (span == 0 || span >= radius) return false;
    const Vec3 direction = sideways / span;
    const Hit hit = cast(from, direction, radius + settings_.skin_width);
    return hit.found() &&
           bars_the_way({{hit.normal, hit.shape}, from + direction * hit.fraction, direction});
  }

  /// Where a ramp ends on the edge of a platform, both are met at once. PhysX leaves it to rounding
  /// whether the platform's hidden side counts as steep; here it never does.
  bool bars_the_way(const Bump& bump) {
    const Face face = face_of(bump);
    if (!steep(face)) return false;
    if (face.normal == bump.contact.normal) return true;
    const double slack = queries_.body().radius * kSameTouch;
    const ShapeId met = queries_.obstacle(bump.contact.shape).whole;
    bool hidden = false;
    queries_.each(area_around(bump.feet, slack), [&](const Obstacle& other) {
      if (other.hull < 0 || other.one_way || other.whole == met) return;
      const Gap gap = queries_.gap(other, bump.feet, slack);
      if (gap.size > slack || distance(gap.normal, bump.contact.normal) > kSameTouch) return;
      hidden |= !steep(face_of({{gap.normal, other.shape}, bump.feet, bump.direction}));
    });
    return !hidden;
  }

  /// The first solid within `range`, with its distance as the fraction.
  [[gnu::always_inline]] Hit cast(Vec3 from, Vec3 direction, double range) {
    Hit hit = queries_.cast(from, direction * range);
    if (!hit.found()) return hit;
    hit.fraction *= range;
    if (!is_squarest(hit, direction)) prefer_squarer_faces(hit, from, direction, range);
    return hit;
  }

  /// A quick test that no face of the solid can oppose `direction` more than those touched.
  [[nodiscard]] bool is_squarest(const Hit& hit, Vec3 direction) const {
    if (is_paired(hit.shape)) return true;
    if (queries_.shapes()[hit.shape].hull >= 0) return hit.normal == -direction;
    const double x = std::abs(direction.x);
    const double y = std::abs(direction.y);
    const double z = std::abs(direction.z);
    if (y >= std::max(x, z)) return hit.normal.y * direction.y < 0;
    return (x >= z ? hit.normal.x * direction.x : hit.normal.z * direction.z) < 0;
  }

  /// Of the faces that are met together, the one that most opposes the motion gives the distance
  /// and the normal. That can leave another solid nearer.
  [[gnu::noinline]] void prefer_squarer_faces(Hit& hit, Vec3 from, Vec3 direction, double range) {
    if (!take_squarer_face(hit, from, direction, range)) return;
    queries_.leave_out(hit.shape);
    Hit other = queries_.cast(from, direction * hit.fraction);
    queries_.leave_out(kNoShape);
    if (!other.found()) return;
    other.fraction *= hit.fraction;
    take_squarer_face(other, from, direction, range);
    if (other.fraction < hit.fraction) hit = other;
  }

  /// False if `hit` stays as it is. The skin keeps the body clear of the face that is passed over.
  bool take_squarer_face(Hit& hit, Vec3 from, Vec3 direction, double range) const {
    if (queries_.body().radius == 0 || hit.inside || is_paired(hit.shape)) return false;
    const double leeway = std::min({kSameReach, settings_.skin_width / 2, range - hit.fraction});
    if (queries_.shapes()[hit.shape].form == Form::facet) {
      return take_squarer_facet(hit, from, direction, hit.fraction + leeway);
    }
    const Hit later = squarer_face(queries_.shapes(), queries_.obstacle(hit.shape), queries_.body(),
                                   from + direction * hit.fraction, hit.normal, direction, leeway);
    if (!later.found()) return false;
    hit.fraction += later.fraction;
    hit.normal = later.normal;
    return true;
  }

  /// Likewise among the facets of one mesh that are met within `range`.
  bool take_squarer_facet(Hit& hit, Vec3 from, Vec3 direction, double range) const {
    const ShapeSet& shapes = queries_.shapes();
    const auto opposition = [&](ShapeId id) {
      return std::abs(dot(shapes.facet(id).normal, direction));
    };
    const ShapeId first = hit.shape;
    double squarest = opposition(first);
    queries_.each(area_swept(from, direction * range), [&](const Obstacle& other) {
      if (other.whole != shapes[first].whole || other.one_way || is_paired(other.shape)) return;
      const double opposed = opposition(other.shape);
      if (opposed < squarest - kLimitSlack) return;
      const Hit later = queries_.sweep(other, from, direction, range + kLimitSlack);
      if (!later.found() || later.inside) return;
      if (opposed <= squarest + kLimitSlack && later.fraction >= hit.fraction) return;
      hit = later;
      squarest = opposed;
    });
    return hit.shape != first;
  }

  [[nodiscard]] Face face_of(const Bump& bump) const {
    return queries_.face_touched(bump.contact.shape, bump.feet, bump.contact.normal,
                                 bump.direction);
  }

  [[nodiscard]] bool steep(const Face& face) const {
    return face.normal.y >= 0 && face.normal.y < settings_.steep_below - kLimitSlack;
  }

  [[nodiscard]] bool too_short(double span, double least) const {
    return span <= least || span < kLimitSlack * settings_.skin_width;
  }

  /// Makes `motion`, or stops a skin short of a solid. Returns the distance that is left.
  [[gnu::always_inline]] double sweep(Vec3 motion, Vec3 direction, double span, Bump& bump) {
    swept_ = true;
    const Hit hit = cast(feet_, direction, span + settings_.skin_width);
    if (!hit.found()) {
      feet_ += motion;
      return 0;
    }
    bump = {{hit.normal, hit.shape}, feet_ + direction * hit.fraction, direction};
    context_.contacts.note(bump.contact);
    const double gone = std::max(0.0, hit.fraction - settings_.skin_width);
    feet_ += direction * gone;
    return span - gone;
  }

  /// One sweep, straight up or down.
  [[gnu::always_inline]] Bump upright_pass(double rise, double least) {
    Bump bump;
    const double span = std::abs(rise);
    if (!too_short(span, least)) sweep(kUp * rise, rise > 0 ? kUp : -kUp, span, bump);
    return bump;
  }

  Bump sliding_pass(Vec3 motion) {
    Bump bump;
    Vec3 left = motion;
    for (int sweeps = 0; sweeps < kMostSweepsInPass; ++sweeps) {
      const double span = length(left);
      if (too_short(span, settings_.min_move_distance) || dot(left, motion) <= 0) break;
      const Vec3 direction = left * (1 / span);
      const double unused = sweep(left, direction, span, bump);
      if (unused == 0) break;
      const Vec3 normal = bump.contact.normal;
      left = flatten(direction * unused, climbs_ ? normal : normalize(level_part(normal)));
    }
    return bump;
  }

  const UnitySettings& settings_;
  MoveContext& context_;
  ShapeQueries& queries_;
  Vec3& feet_;
  bool climbs_ = true;
  bool swept_ = false;
};

}  // namespace

[[gnu::flatten, gnu::noinline]] void move_as_unity(const UnitySettings& settings,
                                                   MoveContext& context) {
  UnityMove(settings, context).run();
}

void UnityMover::declare(Fields& mover) {
  UnitySettings& usual = tunables_.declared;
  for (double* length : {&usual.step_offset, &usual.skin_width, &usual.min_move_distance})
    *length *= one_metre(mover.self().context().unit);
  tunables_.number(mover, "slope_limit", "Steeper faces cannot be walked up.",
                   &UnitySettings::slope_limit, between(0, 180, "deg"));
  tunables_.number(
      mover, "step_offset",
      "It steps onto ledges up to about this height plus the skin. 4.8 where the unit is px.",
      &UnitySettings::step_offset, between(0, 1e9, "length"));
  tunables_.number(
      mover, "skin_width",
      "It stops this far short of a solid, along its motion. 1.28 where the unit is px.",
      &UnitySettings::skin_width, between(1e-6, 1e9, "length"));
  tunables_.number(mover, "min_move_distance",
                   "A pass up, sideways or down that is no longer than this is left out. 0.016 "
                   "where the unit is px.",
                   &UnitySettings::min_move_distance, at_least(0, "length"));
  usual.derive();
}

double UnityMover::clearance(const State& state) const {
  return tunables_.with_current(state,
                                [](const UnitySettings& settings) { return settings.skin_width; });
}

void UnityMover::resolve(State& state, MoveContext& context) const {
  tunables_.with_current(state,
                         [&](const UnitySettings& settings) { move_as_unity(settings, context); });
}

}  // namespace feelbench
