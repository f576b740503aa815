#include "feelbench/audit/trials.hpp"

#include <algorithm>

#include "feelbench/cameras/camera.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/timeline.hpp"
#include "feelbench/settings/document.hpp"
#include "feelbench/settings/json_vector.hpp"

namespace feelbench::auditing {

Trials::Trials(AuditContext& audit, const Actor& actor)
    : audit_(audit),
      actor_(actor),
      arena_(audit.spec(), profiling::bind_without_frames(audit.spec()), actor.name,
             [&audit] {
               audit.count_run();
               const Variation& own = audit.written();
               if (own.onlooker != nullptr) own.onlooker->observe(own.setup.start);
             }),
      controls_(find_controls(arena_, 1)) {}

Frame Trials::after(double seconds) const {
  return controls_.wait + (seconds > 0 ? arena_.frames(seconds) : 0);
}

Trial Trials::running(double seconds) const {
  return Trial{.frames = after(seconds)}.hold(controls_.run.value_or(Control{}), after(0),
                                              after(seconds));
}

Trial Trials::jumping(double delay) const {
  const Frame end = after(delay + 2) + controls_.charge;
  return Trial{.frames = end}.hold(controls_[Role::jump].value_or(Control{}), after(delay),
                                   controls_.charge > 0 ? after(delay) + controls_.charge : end);
}

const profiling::Track& Trials::track(const Trial& trial) {
  return arena_.play(trial, controls_.staging);
}

Vec3 Trials::pace(const Trial& trial, Frame until) {
  const profiling::Track& rows = track(trial);
  const Frame span = arena_.frames(0.25);
  return profiling::along(controls_.ground_axes(), rows.at(until).pos - rows.at(until - span).pos) /
         arena_.seconds(span);
}

Json Trials::point(Vec3 offset) const {
  return json_vector(controls_.staging.origin + offset, audit_.model().dims);
}

AuditContext Trials::stage(const std::string& label, const Json& changes, bool with_cameras) const {
  const Json& own = audit_.spec().document();
  Json document = arena_.scenario_for(changes).document();
  if (const Json* settings = find_given(own, "audit")) document["audit"] = *settings;
  for (const Camera& camera : cameras_of(audit_.model())) {
    const bool is_own = camera.follows(actor_) && camera.settings().follow.size() == 1 &&
                        camera.player() == &actor_ && !camera.is_recorded();
    if (!with_cameras || !is_own) continue;
    (document["cameras"][camera.name()] = own.at("cameras").at(camera.name())).erase("bounds");
  }
  audit_.count_run();
  // A scenario with input of its own says how the actor is played, and a trial goes beyond that.
  return {audit_, Spec::from_json(std::move(document), audit_.spec().name(), audit_.spec().files()),
          "in a trial " + label, !actor_.input->timeline().entry_times().empty()};
}

AuditContext Trials::stage(const std::string& label, const Trial& trial) const {
  return stage(label, arena_.changes_for(trial, controls_.staging), false);
}

Played Trials::play(const std::string& label, const Trial& trial,
                    FunctionRef<void(Json&)> build) const {
  Json changes = arena_.changes_for(trial, controls_.staging);
  build(changes["world"]["solids"]);
  AuditContext staged = stage(label, changes, false);
  Path path = Path::of(staged.written(), actor_.name);
  return {std::move(staged), std::move(path)};
}

AuditContext Trials::tour() const {
  Trial trial;
  double time = 0;
  const auto hold = [&](const std::optional<Control>& control, double seconds, double rest) {
    if (!control) return;
    trial.hold(*control, after(time), after(time + seconds));
    time += seconds + rest;
  };
  hold(controls_.run, 1.5, 0.75);
  hold(controls_[Role::jump], controls_.charge > 0 ? arena_.seconds(controls_.charge) : 0.75, 1.25);
  hold(controls_.reverse, 0.75, 0);
  hold(controls_.run, 0.5, 0.5);
  hold(controls_[audit_.model().dims == 3 ? Role::right : Role::up], 0.75, 0.5);
  trial.frames = after(time);
  return stage("of its controls", arena_.changes_for(trial, controls_.staging), true);
}

std::optional<Played> Trials::over_hill(double degrees) {
  constexpr double kRunUp = 1.5;
  const Trial run_up = running(kRunUp);
  const Vec3 velocity = pace(run_up, run_up.frames);
  const double speed = length(velocity);
  if (speed < size() / 10) return std::nullopt;
  const Vec3 way = velocity / speed;
  const double foot = dot(track(run_up).at(run_up.frames).pos - controls_.staging.origin, way);
  // The way down is longer than two hops would be.
  const double side = 3 * speed + 2 * size();
  const double top = speed / 2 + size();
  const double height = side * maths::tan_degrees(degrees);
  const Vec3 across = Vec3{way.z, 0, -way.x} * (audit_.model().dims == 3 ? side : 0);

  Played played = play(
      fmt::format("on a {:.0f} degree hill", degrees), running(kRunUp + 16), [&](Json& solids) {
        Json hill = solids.items().front();
        hill.erase("box");
        for (const auto& [along, up] :
             {std::pair{0.0, 0.0}, {side, height}, {side + top, height}, {2 * side + top, 0.0}}) {
          for (const Vec3 edge : {across, -across})
            hill["convex"].push(point(way * (foot + along) + edge + Vec3{0, up, 0}));
        }
        solids.push(std::move(hill));
      });
  const bool climbed =
      dot(played.path.moves.back().pos - controls_.staging.origin, way) > foot + side;
  return climbed ? std::optional(std::move(played)) : std::nullopt;
}

void Trials::on_each_hill(Flaw kind, void (*read)(AuditContext&, const Path&)) {
  if (!controls_.run || !controls_.staging.has_floor || !actor_.traits.collides || actor_.playback)
    return;
  for (const double degrees : slopes()) {
    if (audit_.has_found(kind, actor_.name)) return;
    if (std::optional<Played> played = over_hill(degrees)) read(played->audit, played->path);
  }
}

Played Trials::off_ledge(double seconds) const {
  Trial trial{
      .frames = arena_.frames(seconds + 2.5), .height = std::ceil(6 * size()), .ledge = size() / 2};
  trial.hold(controls_.run.value_or(Control{}), arena_.frames(seconds), trial.frames);
  return play("at a ledge", trial);
}

std::vector<double> Trials::slopes() const {
  constexpr int kRays = 7;
  constexpr std::size_t kMostSlopes = 3;
  const World& world = *audit_.model().world;
  std::set<double, std::greater<>> found;
  for (ShapeId id = 0; id < world.solids().size(); ++id) {
    const Shape& solid = world.solids()[id];
    if (solid.form != Form::hull && solid.form != Form::mesh) continue;
    const Box& box = solid.bounds;
    for (int ray = 0; ray < (world.dims() == 3 ? kRays * kRays : kRays); ++ray) {
      const int row = ray / kRays;
      const Vec3 from{lerp(box.min.x, box.max.x, (ray % kRays + 0.5) / kRays),
                      box.max.y + size() / 8,
                      world.dims() == 3 ? lerp(box.min.z, box.max.z, (row + 0.5) / kRays) : 0};
      const auto hit = world.raycast(from, {0, box.min.y - from.y, 0}, 0);
      const double degrees = hit ? std::floor(slope_of(hit->normal) + 0.01) : 0;
      if (degrees >= 5 && degrees <= 60) found.insert(degrees);
    }
  }
  std::vector<double> slopes;
  for (const double degrees : found) {
    if (slopes.size() < kMostSlopes && (slopes.empty() || slopes.back() - degrees >= 8))
      slopes.push_back(degrees);
  }
  return slopes;
}

}  // namespace feelbench::auditing
