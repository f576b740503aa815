#include "feelbench/motion/godot_sweep.hpp"

namespace feelbench {
namespace {

constexpr int kRecoveryRounds = 4;
constexpr double kRecoveryShare = 0.4;
constexpr int kMostRecoveryPoints = 32;
/// As a share of the margin: this much of it may stay taken.
constexpr double kRestingDepth = 0.05;
constexpr int kProbes = 8;

constexpr int zeros_in(Vec3 v) {
  return (v.x == 0 ? 1 : 0) + (v.y == 0 ? 1 : 0) + (v.z == 0 ? 1 : 0);
}

}  // namespace

bool GodotSweep::test(Vec3 motion, int most_points, bool straighten) {
  Vec3 feet = passage_.feet;
  const bool recovered = recover(feet);
  const Hit hit = cast(feet, motion);
  const double span = length(motion);
  Bracket found;
  if (hit.found()) found = bracket(hit, span);

  count_ = 0;
  if (recovered || hit.found()) {
    const double least_depth = std::min(span, settings_.safe_margin * kRestingDepth);
    collect(feet + motion * found.unsafe, least_depth, &feet);
    // Godot would go on through a solid in which it found no contact.
    if (count_ == 0 && hit.found()) add({{hit.normal, hit.piece}, settings_.safe_margin, 1});
    if (count_ > 1) keep_deepest(most_points);
  }
  const Vec3 gone = motion * found.safe;
  remainder = motion - gone;
  travel = gone + (feet - passage_.feet);
  if (straighten) straighten_travel(motion, span, found);
  return count_ > 0;
}

bool GodotSweep::recover(Vec3& feet) {
  collect(feet, 0, nullptr);
  if (count_ == 0) return false;
  double first_depth = 0;
  for (const Contact& contact : contacts()) first_depth = std::max(first_depth, contact.depth);
  for (int round = 1;; ++round) {
    const Vec3 push = push_from_contacts();
    feet += push;
    if (push == Vec3{} || round == kRecoveryRounds) break;
    collect(feet, 0, nullptr);
  }
  // Among several solids the pushes can cancel, and Godot would leave the body stuck.
  const double sunk = first_depth - settings_.safe_margin;
  if (sunk > settings_.safe_margin && around_.nearest(feet, -0.5 * sunk)) [[unlikely]] {
    if (const auto out = around_.way_out(feet)) {
      feet += *out + normalize(*out) * (0.5 * settings_.safe_margin);
    }
  }
  return true;
}

inline Vec3 GodotSweep::push_from_contacts() const {
  const double resting = settings_.safe_margin * kRestingDepth;
  Vec3 push;
  for (const Contact& contact : contacts()) {
    const double lacking = contact.depth - resting - dot(contact.touch.normal, push);
    double left = lacking;
    for (int point = 0; point < contact.points && left > kGodotEpsilon; ++point) {
      left *= 1 - kRecoveryShare;
    }
    push += contact.touch.normal * (lacking - left);
  }
  return push;
}

inline Hit GodotSweep::cast(Vec3 feet, Vec3 motion) {
  Hit first;
  around_.each(area_swept(feet, motion), [&](const Obstacle& obstacle) {
    const Hit hit = around_.sweep(obstacle, feet, motion, 1);
    if (!(hit.fraction < first.fraction)) return;
    if (obstacle.one_way) {
      if (hit.normal.y < kGodotEpsilon || motion.y > 0) return;
      if (hit.inside && !holds_up(obstacle, around_.gap(obstacle, feet, 0))) return;
    }
    first = hit;
  });
  return first;
}

/// Godot finds a hit by probing. The exact fraction tells what each probe would have found.
inline GodotSweep::Bracket GodotSweep::bracket(const Hit& hit, double span) const {
  if (hit.inside) return {0, 0};
  Bracket found{0, 1};
  double share = 0.5;
  for (int probe = 0; probe < kProbes; ++probe) {
    const double fraction = found.safe + (found.unsafe - found.safe) * share;
    if (fraction >= hit.fraction) {
      found.unsafe = fraction;
      share = probe == 0 || found.safe > 0 ? 0.5 : 0.25;
    } else {
      found.safe = fraction;
      share = probe == 0 || found.unsafe < 1 ? 0.5 : 0.75;
    }
  }
  // At speeds where the blocked probe could lie beyond a thin solid, the exact hit takes over.
  if ((found.unsafe - found.safe) * span > 0.25 * around_.shape().girth()) [[unlikely]] {
    return {std::max(0.0, hit.fraction - 0.5 * settings_.safe_margin / span), hit.fraction};
  }
  return found;
}

/// A one-way solid that the body was passing through at `came_from` is left out.
inline void GodotSweep::collect(Vec3 feet, double least_depth, const Vec3* came_from) {
  const double margin = settings_.safe_margin;
  count_ = 0;
  around_.each(area_around(feet, margin), [&](const Obstacle& obstacle) {
    const Gap gap = around_.gap(obstacle, feet, margin);
    const double depth = margin - gap.size;
    if (depth <= least_depth) return;
    if (obstacle.one_way) {
      if (!holds_up(obstacle, gap)) return;
      const Gap before = came_from != nullptr ? around_.gap(obstacle, *came_from, margin) : gap;
      if (before.size < margin && !holds_up(obstacle, before)) return;
    }
    add({{gap.normal, obstacle.piece}, depth, points_of(obstacle, gap)});
  });
  if (count_ > 1) drop_seams();
}

/// Tiles that make one surface make one contact.
inline void GodotSweep::add(const Contact& contact) {
  Contact* shallowest = room_.contacts;
  for (Contact& known : std::span(room_.contacts, count_)) {
    if (known.depth == contact.depth && known.touch.normal == contact.touch.normal) {
      known.points = std::min(known.points + contact.points, kMostRecoveryPoints);
      return;
    }
    if (known.depth < shallowest->depth) shallowest = &known;
  }
  if (count_ < kMostContacts) {
    room_.contacts[count_++] = contact;
  } else if (contact.depth > shallowest->depth) {
    *shallowest = contact;
  }
}

/// A solid that lies wholly behind the plane of a deeper contact is only the next tile. Godot
/// sometimes catches on its edge.
void GodotSweep::drop_seams() {
  const auto hides = [&](const Contact& front, const Contact& back) {
    if (front.depth <= back.depth || front.touch.normal == back.touch.normal) return false;
    const auto reach = [&](const Contact& contact) {
      return reach_along(around_.pieces(), around_.obstacle(contact.touch.piece), around_.shape(),
                         front.touch.normal);
    };
    return reach(back) <= reach(front) + settings_.safe_margin * 1e-3;
  };
  for (std::size_t back = 0; back < count_;) {
    bool hidden = false;
    for (const Contact& front : contacts()) hidden = hidden || hides(front, room_.contacts[back]);
    if (hidden) {
      room_.contacts[back] = room_.contacts[--count_];
    } else {
      ++back;
    }
  }
}

void GodotSweep::keep_deepest(int most_points) {
  std::sort(room_.contacts, room_.contacts + count_, [](const Contact& a, const Contact& b) {
    return a.depth != b.depth ? a.depth > b.depth : a.touch.piece < b.touch.piece;
  });
  std::size_t kept = 0;
  while (kept < count_ && most_points > 0) most_points -= room_.contacts[kept++].points;
  count_ = kept;
}

inline void GodotSweep::straighten_travel(Vec3 motion, double span, const Bracket& found) {
  double slight = settings_.safe_margin + 0.001;
  if (count_ > 0) {
    slight += span * (found.unsafe - found.safe);
    if (room_.contacts[0].depth > slight) return;
  }
  const Vec3 direction = span > kGodotEpsilon ? motion / span : Vec3{};
  const Vec3 straight = direction * dot(travel, direction);
  if (length_squared(travel - straight) >= slight * slight) return;
  travel = straight;
  remainder = motion - straight;
}

bool GodotSweep::holds_up(const Obstacle& one_way, const Gap& gap) const {
  double deepest = std::max(settings_.one_way_margin, settings_.safe_margin);
  if (one_way.moves) deepest += std::max(0.0, passage_.shift_of(one_way.piece).y);
  return gap.normal.y >= kGodotEpsilon && settings_.safe_margin - gap.size <= deepest;
}

/// Faces meet in 4 points and edges in 2. In 2D everything has one dimension fewer.
inline int GodotSweep::points_of(const Obstacle& obstacle, const Gap& gap) const {
  const int square = zeros_in(gap.normal) - (3 - around_.pieces().dims());
  const int body_span = around_.shape().radius == 0 ? square : gap.normal.y == 0 ? 1 : 0;
  return 1 << std::min(body_span, obstacle.hull < 0 ? square : gap.span);
}

}  // namespace feelbench
