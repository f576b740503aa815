#pragma once

#include <algorithm>
#include <span>

#include "feelbench/motion/collider.hpp"

// The arithmetic of one motion test in Godot Physics, whatever the body is tested against.

namespace feelbench::godot {

/// Godot takes any smaller length for zero.
inline constexpr double kEpsilon = 1e-5;
inline constexpr int kRecoveryRounds = 4;
/// As a share of the margin: this much of it may stay taken.
inline constexpr double kRestingDepth = 0.05;
/// As a share of the margin: no longer push out of a solid is dropped. Godot drops those of a fast
/// body too, and so lets it sink in.
inline constexpr double kMostDropped = 1.2;

/// A solid within the safe margin.
struct MarginContact : Contact {
  double depth;  ///< Into the margin.
  int points;    ///< How many contact points Godot would make of it.
};

/// How far a contact's points push the body, which lacks so much of its resting gap.
inline double recovery_push(double lacking, int points) {
  double left = lacking;
  // Four at a time while the fourth is sure to be reached.
  for (; points >= 4 && left > 5 * kEpsilon; points -= 4) left = left * 0.6 * 0.6 * 0.6 * 0.6;
  for (; points > 0 && left > kEpsilon; --points) left *= 0.6;
  return lacking - left;
}

/// The last fraction of a motion found free, and the first found blocked.
struct Bracket {
  double safe = 1;
  double unsafe = 1;
};

/// Godot finds a hit with eight probes, each of which asks whether a fraction of the motion
/// `meets`.
template <class Meets>
Bracket probe_with(const Meets& meets) {
  Bracket found{0, 1};
  double share = 0.5;
  for (int round = 0; round < 8; ++round) {
    const double fraction = found.safe + (found.unsafe - found.safe) * share;
    (meets(fraction) ? found.unsafe : found.safe) = fraction;
    share = round == 0 ? 0.5 : found.safe == 0 ? 0.25 : found.unsafe == 1 ? 0.75 : 0.5;
  }
  return found;
}

/// `kEarly` says which half of the motion holds the hit.
template <bool kEarly>
Bracket probe_half(double fraction) {
  // While the probes all agree, they close in on that end by halves at first, then by quarters.
  const double from_end = kEarly ? fraction : 1 - fraction;
  double far = 0.5;
  double near = 0.25;
  double cells = 64;
  while (kEarly ? from_end <= near : from_end < near) {
    far = near;
    if (cells == 1) return kEarly ? Bracket{0, far} : Bracket{1 - far, 1};
    near *= 0.25;
    cells *= 0.5;
  }
  // Each probe that is left halves the interval.
  const double low = kEarly ? near : 1 - far;
  const double cell = (far - near) / cells;
  double safe = low + cell * static_cast<int>((fraction - low) / cell);
  if (safe >= fraction) safe -= cell;
  return {safe, safe + cell};
}

/// As `probe_with`, at once: the exact fraction tells what each probe would have found.
inline Bracket probe_for(double fraction) {
  return fraction <= 0.5 ? probe_half<true>(fraction) : probe_half<false>(fraction);
}

/// What the probes `found`; but at speeds where the blocked one could lie beyond a thin solid, the
/// exact hit takes over.
inline Bracket bracket_hit(Bracket found, double fraction, double span, double girth,
                           double margin) {
  if ((found.unsafe - found.safe) * span <= 0.25 * girth) return found;
  return {std::max(0.0, fraction - 0.5 * margin / span), fraction};
}

/// What a motion test leaves.
struct MotionResult {
  /// Drops travel across the motion, if both it and the deepest contact are slight.
  void straighten(Vec3 motion, double span, double margin, const Bracket& found, double deepest,
                  double most_dropped = kMostDropped) {
    const double usual = margin + 0.001 + span * (found.unsafe - found.safe);
    if (deepest > usual) return;
    const double slight = std::min(usual, most_dropped * margin + 0.001);
    const Vec3 straight = span > kEpsilon ? motion * (dot(travel, motion) / (span * span)) : Vec3{};
    if (length_squared(travel - straight) >= slight * slight) return;
    travel = straight;
    remainder = motion - straight;
  }

  /// `recovery` is how far the body was pushed before it was cast.
  void finish(Vec3 motion, Vec3 recovery, const Bracket& found) {
    const Vec3 gone = motion * found.safe;
    travel = gone + recovery;
    remainder = motion - gone;
  }

  Vec3 travel;
  Vec3 remainder;
};

}  // namespace feelbench::godot
