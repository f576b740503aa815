// A steady push keeps many a body on the ground, and is no fault. So a fall after standing is
// compared with one that begins just after a landing.
#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/trials.hpp"
#include "feelbench/kernel/step.hpp"

namespace feelbench::auditing {
namespace {

/// How fast the body falls as it leaves the ground without a jump.
struct StepOff {
  std::size_t move = 0;
  double speed = 0;
};

/// The fastest. A move that leaves an edge may be cut short by it, so the next counts too.
std::optional<StepOff> step_off(const Path& path) {
  std::optional<StepOff> fastest;
  for (const Flight& flight : path.flights()) {
    const Move& last = path.moves[flight.first - 1];
    double speed = -path.moves[flight.first].motion.y;
    if (flight.end > flight.first + 1)
      speed = std::max(speed, -path.moves[flight.first + 1].motion.y);
    // Ground that already led down, such as a slope or a lift, explains a quick start.
    const double before = (path.moves[path.after(flight.first, -0.3)].pos.y - last.pos.y) / 0.3;
    if (flight.rise > 0 || before > 2 * path.size() || (fastest && speed <= fastest->speed))
      continue;
    fastest = {flight.first, speed};
  }
  return fastest;
}

void compare_falls(AuditContext& audit, const Path& path, const StepOff& late, double fresh) {
  if (late.speed < 1.5 * fresh + path.size()) return;
  const Actor& actor = path.actor();
  const Move& move = path.moves[late.move];
  const std::string unit = audit.model().unit() + "/s";
  audit.add({Flaw::gravity_buildup, actor.name, move.time, late.speed, unit,
             fmt::format("{} steps off a ledge already falling at {:.3g} {}, against {:.3g} just "
                         "after a landing: its fall speed grows while it stands",
                         actor.name, late.speed, unit, fresh),
             "While it is grounded and not rising, set its fall speed to a small constant.",
             line_for(audit, actor,
                      {.shows_in = motion_along("y"),
                       .from = {"dt"},
                       .words = {"dt", "+="},
                       .state = move.state})});
}

/// Lifts the actor off the ground soon after it first stands there, on a copy of the state.
void check_own_falls(AuditContext& audit, const Actor& actor) {
  if (actor.playback) return;
  const Path path = Path::of(audit.written(), actor.name);
  const std::optional<StepOff> late = step_off(path);
  if (!late || late->speed < path.size()) return;
  const Model& model = audit.model();
  State state = audit.written().setup.start;
  Path lifted(audit.written(), actor);
  const auto play_until = [&](const auto& is_done) {
    while (!is_done() && state.moment.frame < model.clock.frames()) {
      step(model, state);
      lifted.observe(state);
    }
  };
  play_until([&] {
    const std::vector<Move>& moves = lifted.moves;
    return moves.size() > 1 && moves.back().grounded && moves[moves.size() - 2].grounded;
  });
  displace(model, actor, state, {0, path.size(), 0});
  const std::size_t count = lifted.moves.size() + 3;
  play_until([&] { return lifted.moves.size() == count; });
  const Move& falling = lifted.moves.back();
  if (lifted.moves.size() == count && !falling.grounded && falling.motion.y < 0)
    compare_falls(audit, path, *late, -falling.motion.y);
}

void try_stepping_off(Trials& trials) {
  if (!trials.controls().run || !trials.controls().falls) return;
  Played stood = trials.off_ledge(trials.arena().seconds(trials.after(4)));
  const std::optional<StepOff> late = step_off(stood.path);
  if (!late || late->speed < trials.size()) return;
  if (const std::optional<StepOff> fresh = step_off(trials.off_ledge(0).path))
    compare_falls(stood.audit, stood.path, *late, fresh->speed);
}

}  // namespace

Check gravity_buildup_check() { return {.of_actor = check_own_falls, .trial = try_stepping_off}; }

}  // namespace feelbench::auditing
