#include <map>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/trials.hpp"

namespace feelbench::auditing {
namespace {

constexpr double kLeastChange = 0.05;
constexpr double kStretchSeconds = 0.3;

/// A short walk at a steady speed, with one input and on one kind of ground.
struct Stretch {
  std::size_t first = 0;
  double speed = 0;  ///< Along the ground.
  double slope = 0;  ///< The degrees by which it climbs.
  Tags tags = 0;
};

std::optional<Stretch> steady_stretch(const AuditContext& audit, const Path& path,
                                      std::size_t first, std::size_t last) {
  const std::vector<Move>& moves = path.moves;
  for (std::size_t i = first; i <= last; ++i) {
    if (!moves[i].grounded || moves[i].on_wall || moves[i].teleported ||
        moves[i].held != moves[first].held || moves[i].state != moves[first].state)
      return std::nullopt;
  }
  const auto mean = [&](std::size_t from, std::size_t to) {
    Vec3 sum;
    for (std::size_t i = from + 1; i <= to; ++i) sum += moves[i].motion;
    return sum / static_cast<double>(to - from);
  };
  const std::size_t middle = (first + last) / 2;
  const Vec3 whole = mean(first, last);
  const double rounding = path.actor().traits.whole_pixels ? 2 / path.seconds(first, middle) : 0;
  if (length(whole) < path.size() / 10 ||
      distance(mean(first, middle), mean(middle, last)) > 0.02 * length(whole) + rounding)
    return std::nullopt;
  const ShapeSet& solids = audit.model().world->solids();
  const std::optional<RayHit> ground = path.ground_under(middle);
  if (!ground || solids.moves(ground->solid)) return std::nullopt;
  const double slope = maths::atan2_degrees(whole.y, length(level(whole)));
  if (std::abs(slope) > slope_of(ground->normal) + 3) return std::nullopt;
  return Stretch{first, length(whole), slope, solids[ground->solid].tags};
}

void read_slope_speed(AuditContext& audit, const Path& path) {
  const std::vector<Move>& moves = path.moves;
  std::map<std::pair<std::uint64_t, Tags>, double> on_the_flat;
  std::vector<Stretch> on_slopes;
  for (std::size_t first = 0; first + 1 < moves.size();
       first = path.after(first, kStretchSeconds / 3)) {
    const std::size_t last = path.after(first, kStretchSeconds);
    const std::optional<Stretch> stretch =
        last < first + 2 ? std::nullopt : steady_stretch(audit, path, first, last);
    if (!stretch) continue;
    if (std::abs(stretch->slope) > 5) on_slopes.push_back(*stretch);
    if (std::abs(stretch->slope) < 0.5)
      on_the_flat[{moves[first].held, stretch->tags}] = stretch->speed;
  }
  const Stretch* worst = nullptr;
  double change = kLeastChange;
  for (const Stretch& stretch : on_slopes) {
    const auto flat = on_the_flat.find({moves[stretch.first].held, stretch.tags});
    if (flat == on_the_flat.end()) continue;
    const double share = stretch.speed / flat->second - 1;
    if (std::abs(share) <= std::abs(change) * 1.01) continue;
    worst = &stretch;
    change = share;
  }
  if (worst == nullptr) return;

  const Actor& actor = path.actor();
  Finding finding{
      Flaw::slope_speed,
      actor.name,
      moves[worst->first].time,
      std::abs(change) * 100,
      "%",
      fmt::format(
          "{} is {:.0f}% {} going {} a {:.0f} degree slope than on the flat: {:.3g} against "
          "{:.3g} {}/s along the ground",
          actor.name, std::abs(change) * 100, change > 0 ? "faster" : "slower",
          worst->slope > 0 ? "up" : "down", std::abs(worst->slope), worst->speed,
          worst->speed / (1 + change), audit.model().unit()),
      "For an even walk, turn the velocity along the slope with `floor_normal`, and keep its "
      "length.",
      line_for(
          audit, actor,
          {.shows_in = motion_along("xz"), .from = {"input"}, .state = moves[worst->first].state})};
  for (const auto& [key, even] :
       {std::pair{"floor_constant_speed", true}, {"maintain_horizontal_ground_velocity", false}}) {
    const std::optional<Slot> slot = mover_slot(audit.model(), actor, key);
    if (!slot || audit.written().setup.start.flag(*slot) == even) continue;
    finding.fix = fmt::format("For an even walk, set `{}` to {}.", key, even);
    finding.place = mover_setting(audit, actor, key);
  }
  audit.advise(std::move(finding));
}

void try_slope_speed(Trials& trials) { trials.on_each_hill(Flaw::slope_speed, read_slope_speed); }

}  // namespace

Check slope_speed_check() { return {.read = read_slope_speed, .trial = try_slope_speed}; }

}  // namespace feelbench::auditing
