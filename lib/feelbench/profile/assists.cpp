#include "feelbench/profile/assists.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/base/function_ref.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/profile/falling.hpp"

namespace feelbench::profiling {
namespace {

/// The longest coyote time or jump buffer that is looked for.
constexpr double kLongestAssist = 1;
constexpr double kLongestGlide = 16;

/// The greatest number of frames, up to `most`, for which `works` holds; 0 if it fails for 1.
/// Most games allow none or about `usual`, so those are tried first.
Frame longest(Frame usual, Frame most, FunctionRef<bool(Frame)> works) {
  if (most < 1 || !works(1)) return 0;
  Frame good = 1;
  Frame bad = most + 1;
  for (Frame next = std::max<Frame>(usual, 2); next < bad; next *= 2)
    (works(next) ? good : bad) = next;
  while (bad - good > 1) {
    const Frame middle = (good + bad) / 2;
    (works(middle) ? good : bad) = middle;
  }
  return good;
}

/// What presses of jump give, from some frame on.
struct Jumps {
  int count = 0;
  double first_launch = 0;
};

/// A height from which a fall outlasts the longest assist, going by the rise of a jump.
double drop_height(const Subject& subject, const JumpTrial& jump) {
  const double rises = (kLongestAssist + 0.25) / jump.time_to_apex().value;
  return allowed_height(subject,
                        jump.jump_height().value * rises * rises * 3 + subject.arena.size());
}

}  // namespace

Reading coyote_time(const Subject& subject, const RunTrial& run, const JumpTrial& jump) {
  const Arena& arena = subject.arena;
  const Frame wait = subject.controls.wait;
  const Frame edge = std::max(run.at_speed(), wait + subject.controls.charge + arena.frames(0.25));
  const Vec3 offset = run.offset(edge);
  Trial off_ledge = run.running(kNever, edge + arena.frames(kLongestAssist + 0.5));
  off_ledge.height = drop_height(subject, jump);
  off_ledge.ledge = std::max({std::abs(offset.x), std::abs(offset.z), arena.size()});
  if (arena.model().length_unit == LengthUnit::px) off_ledge.ledge = std::ceil(off_ledge.ledge);

  const Track* fall = nullptr;
  std::optional<Frame> fallen;
  for (int tries = 0; tries < 4 && !fallen; ++tries, off_ledge.frames *= 2) {
    fall = &subject.play(off_ledge);
    fallen =
        fall->first(wait, [&](Frame row) { return fall->y(row) < fall->y(wait) - arena.size(); });
  }
  const double floor = subject.controls.staging.origin.y;
  if (!fallen || fall->y(wait) < floor + off_ledge.height - arena.size() / 4)
    return {kNull, "It cannot be made to run off a ledge, so its coyote time is unknown."};
  const bool tells_ground = fall->at(wait).grounded && !fall->at(*fallen).grounded;
  Frame last_on_ground = *fallen;
  while (tells_ground ? !fall->at(last_on_ground).grounded
                      : fall->y(last_on_ground) < fall->y(wait) - height_tolerance(*fall))
    --last_on_ground;
  const Frame fall_ends = fall->first(*fallen,
                                      [&](Frame row) {
                                        return fall->y(row) < floor + arena.size() ||
                                               fall->y(row) >= fall->y(row - arena.frames(0.1));
                                      })
                              .value_or(kNever);
  const Frame most = std::clamp<Frame>(fall_ends - last_on_ground - jump.launch_frames(), 1,
                                       arena.frames(kLongestAssist));

  const double air_jumps = jump.air_jumps().value;
  const int presses = std::isnan(air_jumps) ? 1 : static_cast<int>(air_jumps) + 1;
  const auto pressing = [&](Frame late) {
    const Frame frame = last_on_ground + late;
    Trial trial = off_ledge;
    trial.frames = frame + (presses - 1) * jump.period() + jump.launch_frames();
    jump.press(trial, frame, presses);
    return trial;
  };
  const auto found = [&](Frame late) { return Reading{arena.seconds(late), "", pressing(late)}; };
  const auto jumps_from = [&](Frame late) {
    const Frame frame = last_on_ground + late;
    const Track& track = subject.play(pressing(late));
    return Jumps{jump.launches(track, frame, presses, floor + arena.size()),
                 jump.launch(track, frame)};
  };
  // An air jump is no coyote time: a press counts if it leaves every air jump still to be made.
  // Where a long fall costs no jump either, only a stronger launch tells the two apart.
  const auto all_made = [&](Frame late) { return jumps_from(late).count == presses; };
  if (!all_made(1)) return {0};
  if (!all_made(most)) return found(longest(arena.frames(0.125), most, all_made));
  // Even the first is weaker than from the ground, if gravity acts only off the floor.
  const double full = std::min(jumps_from(1).first_launch, 1.0);
  const auto is_full = [&](Frame late) { return jumps_from(late).first_launch > 0.97 * full; };
  if (is_full(most)) {
    return {0,
            air_jumps == 0
                ? "It can jump at any time after it walks off a ledge, which counts as an air jump."
                : ""};
  }
  return found(longest(arena.frames(0.125), most, is_full));
}

Reading jump_buffer(const Subject& subject, const JumpTrial& jump) {
  const Arena& arena = subject.arena;
  const double air_jumps = jump.air_jumps().value;
  if (std::isnan(air_jumps)) return {0};
  const Control button = subject.controls[Role::jump].value_or(Control{});

  // The air jumps are used up first, so that a press can only be kept for the landing.
  Trial flight;
  jump.press(flight, jump.start(), static_cast<int>(air_jumps) + 1);
  const std::optional<Arc> arc = jump.fly(flight, jump.start());
  if (!arc || !arc->landing) return {};
  Frame landing = *arc->landing;
  const Track* unpressed = arc->track;
  const Frame grace = arena.frames(0.1);
  // Gives the trial and the row in which it lands, which is later if the button slows the fall.
  const auto pressing = [&](Frame early, bool held) {
    const Frame frame = landing - early;
    for (Frame late = 0;; late = 2 * late + grace) {
      Trial trial = flight;
      trial.frames = landing + late + grace + jump.launch_frames();
      const Track& track = subject.play(trial.hold(button, frame, held ? trial.frames : frame + 1));
      const auto is_down = [&](Frame row) {
        return track.at(row).grounded || track.y(row + 1) > track.y(row) - height_tolerance(track);
      };
      const Frame down = track.first(landing, is_down).value_or(landing);
      if (down <= landing + late || late > arena.frames(kLongestGlide))
        return std::pair(trial, down);
    }
  };
  const auto best_launch = [&](const Track& track, Frame from, Frame to) {
    double best = 0;
    for (Frame row = from; row <= to; ++row) best = std::max(best, jump.launch(track, row));
    return best;
  };
  const auto works = [&](Frame early, bool held) {
    const auto [trial, down] = pressing(early, held);
    // A body that lands hard may rise with no press, as the floor pushes it back out.
    return best_launch(subject.play(trial), landing - early, down + grace) >
           best_launch(*unpressed, landing - early, landing + grace) + 0.1;
  };
  const auto found = [&](Frame early, bool held) {
    if (early == 0) return Reading{0};
    const auto [trial, down] = pressing(early, held);
    return Reading{arena.seconds(early + down - landing), "", trial};
  };
  const auto room = [&] {
    return std::min(landing - flight.changes.rbegin()->first - 1, arena.frames(kLongestAssist));
  };
  const bool holds = subject.controls.charge == 0;
  if (!works(1, holds)) return {0};
  if (!works(room(), holds)) {
    return found(
        longest(arena.frames(0.125), room(), [&](Frame early) { return works(early, holds); }),
        holds);
  }

  // The jump's own fall is too short to find the end of the buffer in, so it is dropped instead.
  const Frame begun = arena.frames(0.3);
  flight = {.height = drop_height(subject, jump)};
  jump.press(flight, begun + subject.controls.charge, static_cast<int>(air_jumps) + 1);
  const double ground = arc->track->y(arc->takeoff);
  std::optional<Frame> landed;
  for (double seconds = 4; seconds <= 64 && !landed; seconds *= 4) {
    flight.frames = flight.changes.rbegin()->first + arena.frames(seconds);
    const Track& drop = subject.play(flight);
    unpressed = &drop;
    landed = drop.first(begun, [&](Frame row) {
      return drop.at(row).grounded || drop.y(row) <= ground + height_tolerance(drop);
    });
  }
  if (!landed) return {kNull, "It does not land from a drop, so its jump buffer is unknown."};
  landing = *landed;
  // A button that jumps whenever it is down is no buffer, so such a one is only tapped.
  const bool repeats = works(room(), holds);
  const Frame frames = longest(arena.frames(0.125), room(),
                               [&](Frame early) { return works(early, holds && !repeats); });
  if (frames == room()) return {kNull, "It keeps a press of jump for the whole of a long fall."};
  Reading reading = found(frames, holds && !repeats);
  if (repeats) reading.note = "A held button jumps again on landing.";
  return reading;
}

}  // namespace feelbench::profiling
