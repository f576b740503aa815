#include <algorithm>
#include <numbers>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/dialect.hpp"
#include "feelbench/audit/trials.hpp"
#include "feelbench/kernel/input.hpp"

namespace feelbench::auditing {
namespace {

constexpr double kLongestTurn = 2.5;

void add_long_turn(AuditContext& audit, const Actor& actor, const std::string& name, Ticks time,
                   double turned) {
  const double needed = 360 - std::abs(turned);
  const std::vector<std::string> shown = name.empty() ? motion_along("xz") : std::vector{name};
  audit.add(
      {Flaw::long_turn, actor.name, time, std::abs(turned), "deg",
       fmt::format("{} turns {:.0f} degrees the long way round, where {:.0f} would do: angles "
                   "are eased as plain numbers",
                   name.empty() ? actor.name : actor.name + "." + name, std::abs(turned), needed),
       std::string(dialect_of(audit.model(), actor).ease_angle),
       line_for(audit, actor,
                {.shows_in = shown,
                 .from = {"dt"},
                 .words = {"lerp", "move_toward", "smooth_damp", "angle", "dt"}})});
}

/// A turn of well over half a circle that sets off at once, with one input, and ends by itself.
void read_long_turn(AuditContext& audit, const Path& path) {
  const std::vector<Move>& moves = path.moves;
  if (path.actor().playback || audit.has_found(Flaw::camera_feedback)) return;
  const auto rate = [&](std::size_t i) {
    return wrap_degrees(moves[i].facing - moves[i - 1].facing) / moves[i].dt;
  };
  for (std::size_t first = 1, end = 1; first < moves.size(); first = std::max(end, first + 1)) {
    double turned = 0;
    double fastest = 0;
    std::size_t fastest_at = first;
    std::size_t last = first;  // Before it has all but settled.
    bool settled = false;
    for (end = first; end < moves.size() && moves[end].held == moves[first].held; ++end) {
      const double onward = rate(end) * sign(rate(first));
      settled = settled || onward <= 0.02 * fastest;
      if (!settled) last = end;
      // A new goal shows as a sudden rise, while the last turn is still dying away.
      if (onward <= 1e-4 * fastest || (settled && onward > 0.02 * fastest) ||
          (end > first + 1 && onward > 3 * fastest && std::abs(turned) < 5))
        break;
      turned += rate(end) * moves[end].dt;
      if (onward > fastest * 1.01) fastest_at = end;
      fastest = std::max(fastest, onward);
    }
    if (end == moves.size() && end > first && !settled)
      settled = std::abs(rate(end - 1)) < 0.2 * fastest;
    if (!settled || std::abs(turned) < 200 || std::abs(turned) > 352 || last < first + 2 ||
        path.seconds(first, last) > kLongestTurn || 2 * (fastest_at - first) > last - first)
      continue;
    const Move& middle = moves[(first + last) / 2];
    const bool prompted = moves[first].held != moves[first - 1].held;
    // A spin on a button's press is an action, and a steady turn along the way is a bend in it.
    const bool is_action = prompted && !moves[first].steered &&
                           path.actor().input->find("mouse") == nullptr &&
                           moves[last].motion == Vec3{};
    const bool is_bend =
        !prompted && middle.motion != Vec3{} &&
        std::abs(rate((first + last) / 2)) > 0.9 * fastest &&
        std::abs(wrap_degrees(facing_of(middle.motion, audit.model().dims) - middle.facing)) < 20;
    if (!is_action && !is_bend)
      return add_long_turn(audit, path.actor(), "facing", moves[first].time, turned);
  }
}

/// One angle in the trial, and how far it turns for each push of the stick.
struct Heading {
  std::string name;  ///< Empty for the direction of travel.
  Slot slot = 0;
  double degrees = 1;  ///< In one of its units.
  double last = 0;
  std::vector<double> turns{};
};

std::vector<Heading> headings_of(const Model& model, const Actor& actor) {
  std::vector<Heading> headings{{"facing", actor.body.facing}};
  for (const Channel& channel : model.layout.channels()) {
    if (!channel.use.user || channel.size != 1 || !channel.name.starts_with(actor.name + "."))
      continue;
    for (const double unit : {1.0, 180 / std::numbers::pi})
      headings.push_back({channel.name.substr(actor.name.size() + 1), channel.slot, unit});
  }
  headings.emplace_back();
  return headings;
}

/// The stick goes round in eighths. Whatever turns by an eighth for most of them is a heading.
void try_turning_round(Trials& trials) {
  constexpr int kPushes = 10;
  constexpr double kPushSeconds = 1.5;
  const profiling::Controls& controls = trials.controls();
  const bool in_3d = trials.audit().model().dims == 3;
  const std::array ways{controls[Role::right], controls[in_3d ? Role::forward : Role::up],
                        controls[Role::left], controls[in_3d ? Role::back : Role::down]};
  if (std::count(ways.begin(), ways.end(), std::nullopt) > 0) return;
  Trial trial{.frames = trials.after(kPushes * kPushSeconds)};
  for (std::size_t push = 0; push < kPushes; ++push) {
    const Frame from = trials.after(static_cast<double>(push) * kPushSeconds);
    const Frame until = trials.after(static_cast<double>(push + 1) * kPushSeconds);
    Control one = ways.at(push / 2 % 4).value_or(Control{});
    const Control other = ways.at((push + 1) / 2 % 4).value_or(Control{});
    trial.hold(other, from, until);
    if (push % 2 == 1 && one.value.is_list() && one.input == other.input) {
      for (const std::size_t axis : {0U, 1U})
        one.value.items()[axis] =
            (one.value.items()[axis].number() + other.value.items()[axis].number()) /
            std::numbers::sqrt2;
    }
    trial.hold(one, from, until);
  }

  AuditContext staged = trials.stage("with the stick going round", trial);
  const Actor& actor = *staged.model().find_actor(trials.actor().name);
  std::vector<Heading> headings = headings_of(staged.model(), actor);
  staged.written().play([&](const State& state) {
    const Frame since = state.moment.frame - trials.after(0) - 1;
    const auto push = static_cast<std::size_t>(std::max<Frame>(since, 0) /
                                               (trials.after(kPushSeconds) - trials.after(0)));
    const Vec3 motion = profiling::along(controls.ground_axes(), state.get(actor.body.motion));
    for (Heading& heading : headings) {
      if (heading.name.empty() && motion == Vec3{}) continue;
      const double now = heading.name.empty() ? facing_of(motion, staged.model().dims)
                                              : state[heading.slot] * heading.degrees;
      heading.turns.resize(push + 1);
      heading.turns[push] += wrap_degrees(now - std::exchange(heading.last, now));
    }
  });
  for (const Heading& heading : headings) {
    if (heading.turns.size() < kPushes) continue;
    const auto about = [](double degrees) {
      return [degrees](double turn) { return std::abs(std::abs(turn) - degrees) < 20; };
    };
    const auto long_way = std::find_if(heading.turns.begin() + 1, heading.turns.end(), about(315));
    if (long_way != heading.turns.end() &&
        std::count_if(heading.turns.begin() + 1, heading.turns.end(), about(45)) >= kPushes - 4)
      return add_long_turn(staged, actor, heading.name, 0, *long_way);
  }
}

}  // namespace

Check long_turn_check() { return {.read = read_long_turn, .trial = try_turning_round}; }

}  // namespace feelbench::auditing
