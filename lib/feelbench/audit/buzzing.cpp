#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/swings.hpp"

namespace feelbench::auditing {
namespace {

constexpr int kFacing = 3;

std::optional<Oscillation> buzz_along(const AuditContext& audit, const Path& path, int axis) {
  const std::vector<Move>& moves = path.moves;
  // A patrol or a bob also goes back and forth, but slowly.
  Swings swings(axis == kFacing ? 0.5 : unseen_distance(audit.model(), path.actor()) / 2,
                std::max(0.17, 3.01 * moves.back().dt));
  for (std::size_t i = 1; i < moves.size(); ++i) {
    const Move& move = moves[i];
    const Move& last = moves[i - 1];
    // What a solid throws back has no goal to overshoot.
    const bool bounces = axis != kFacing && (move.on_wall || move.on_ceiling ||
                                             (axis == 1 && move.grounded != last.grounded));
    if (move.held != last.held || move.teleported || bounces)
      swings.end(bounces ? kInfinity : Swings::kShortSpell);
    swings.add(move.time, axis == kFacing ? wrap_degrees(move.facing - last.facing)
                                          : move.pos[axis] - last.pos[axis]);
  }
  swings.end(Swings::kShortSpell);
  return swings.found();
}

void read_buzzing(AuditContext& audit, const Path& path) {
  const Actor& actor = path.actor();
  if (audit.has_found(Flaw::unstable_smoothing, actor.name)) return;
  for (int axis = 0; axis <= kFacing; ++axis) {
    const std::optional<Oscillation> buzz = buzz_along(audit, path, axis);
    if (!buzz || (axis == kFacing && audit.has_found(Flaw::camera_feedback))) continue;
    const std::string_view name(&"xyzf"[axis], 1);
    const std::string unit = axis == kFacing ? "deg" : audit.model().unit();
    const Move& move = path.moves[path.at(buzz->began + to_ticks(buzz->seconds / 2))];
    return audit.add(
        {Flaw::buzzing, actor.name, buzz->began, buzz->width, unit,
         fmt::format(
             "{}.{} goes back and forth by {:.3g} {} for {:.3g} s and does not settle: each "
             "step overshoots its goal",
             actor.name, axis == kFacing ? "facing" : fmt::format("pos.{}", name), buzz->width,
             unit, buzz->seconds),
         fmt::format("Shorten the last step to what is left, as `{}` does.",
                     axis == kFacing ? "rotate_toward" : "move_toward"),
         line_for(
             audit, actor,
             {.shows_in = axis == kFacing ? std::vector<std::string>{"facing"} : motion_along(name),
              .words = {"normalize", "sign"},
              .state = move.state})});
  }
}

}  // namespace

Check buzzing_check() { return {.read = read_buzzing}; }

}  // namespace feelbench::auditing
