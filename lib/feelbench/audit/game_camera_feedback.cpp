#include "feelbench/audit/game_camera_feedback.hpp"

#include <algorithm>
#include <array>

#include "feelbench/cameras/camera.hpp"
#include "feelbench/kernel/input.hpp"

namespace feelbench::auditing {
namespace {

/// Near each edge, near the middle on each side, and half way out. Each is a little off the
/// level, lest the aim balance.
constexpr std::array<Vec3, 5> kPointers{
    {{0.95, 0.02, 0}, {-0.95, 0.02, 0}, {0.05, 0.02, 0}, {-0.05, 0.02, 0}, {0.475, 0.02, 0}}};
constexpr double kHeldSeconds = 4;

/// What happens while the mouse is still at one place.
struct Spell {
  Vec3 screen;        ///< Where the actor ends.
  double turned = 0;  ///< In degrees, the way from the actor to the mouse.
};

/// A lead that goes by the screen can act just like one that feeds back, so the scripts must tell.
std::optional<Place> line_that_closes_the_loop(const Game& game) {
  for (const GameStatement& statement : game.statements()) {
    if (std::ranges::count(statement.writes, "camera.goal_from_pointer") > 0)
      return statement.place;
  }
  return std::nullopt;
}

std::array<Spell, kPointers.size()> watch_spells(Trials& trials, const AuditContext& staged,
                                                 const Camera& camera) {
  std::array<Spell, kPointers.size()> spells;
  const Actor& actor = *staged.model().find_actor(trials.actor().name);
  const Frame held = trials.arena().frames(kHeldSeconds);
  double last_aim = 0;
  staged.written().play([&](const State& state) {
    const Frame since = state.moment.frame - trials.after(0) - 1;
    if (since < 0) return;
    const auto index = static_cast<std::size_t>(since / held);
    const CameraView& view = camera.view(state);
    const Vec3 pos = state.get(actor.body.pos);
    const bool flat = staged.model().dims == 2;
    const Vec3 pointer = kPointers.at(index);
    const Vec3 way =
        (flat ? view.on_view_plane(pointer) : view.on_ground(pointer, pos.y, 1e3)) - pos;
    const double aim = maths::atan2_degrees(flat ? way.y : way.z, way.x);
    if (since % held > 0) spells.at(index).turned += std::abs(wrap_degrees(aim - last_aim));
    last_aim = aim;
    spells.at(index).screen = view.to_screen(pos);
  });
  return spells;
}

}  // namespace

void try_still_mouse(Trials& trials) {
  const Game* game = trials.actor().playback ? trials.audit().game() : nullptr;
  const std::optional<Place> line =
      game != nullptr ? line_that_closes_the_loop(*game) : std::nullopt;
  if (!line) return;
  Trial trial{.frames = trials.after(0)};
  for (const Vec3 pointer : kPointers) {
    const Frame from =
        std::exchange(trial.frames, trial.frames + trials.arena().frames(kHeldSeconds));
    trial.hold({"mouse", Json::list({pointer.x, pointer.y})}, from, trial.frames);
  }
  const std::string label = "with the mouse held still";
  AuditContext staged = trials.stage(label, trial);
  const std::deque<Camera>& cameras = cameras_of(staged.model());
  const auto camera = std::ranges::find_if(cameras, &Camera::is_recorded);
  if (camera == cameras.end()) return;

  const auto spells = watch_spells(trials, staged, *camera);
  const double lead = std::abs(spells[0].screen.x - spells[1].screen.x) / 2;
  const std::string& name = trials.actor().name;
  const auto add = [&](double size, const char* unit, std::string symptom, const char* fix) {
    Finding finding{
        Flaw::camera_feedback, camera->name(), 0, size, unit, std::move(symptom), fix, *line};
    // A timeline that moves the mouse has asked about it, so this is more than advice.
    if (trials.actor().input->find("mouse")->set)
      return trials.audit().add(finding, "in a trial " + label);
    staged.add(finding);
  };
  const double turned = std::max(spells[2].turned, spells[3].turned);
  const double near_lead = length(spells[2].screen - (spells[0].screen + spells[1].screen) / 2);
  // A lead with a limit stops growing before the mouse is at the edge.
  const bool is_tethered = lead < std::min(0.95, 1.8 * std::abs(spells[4].screen.x));
  if (lead >= 0.45 && !is_tethered) {
    add(lead, "half views",
        fmt::format("camera '{}' runs off while the mouse is still, since it carries the mouse "
                    "along: {} gets {:.0f}% of the way to the view's edge",
                    camera->name(), name, lead * 100),
        "Take the lead from the mouse's place on the screen, and not in the world, or limit it to "
        "well inside the view.");
  } else if (turned >= 270 || (turned >= 5 && lead > 0.02 && near_lead > 0.6 * lead)) {
    add(turned, "deg",
        fmt::format("{}'s aim turns by {:.0f} degrees while the mouse is still: the aim moves "
                    "camera '{}', which moves the mouse through the world",
                    name, turned, camera->name()),
        "Lead by the mouse's distance from the middle of the screen, and not along the aim.");
  }
}

}  // namespace feelbench::auditing
