#include "feelbench/reach/subject.hpp"

#include <algorithm>
#include <climits>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/geometry/track.hpp"
#include "feelbench/kernel/live_input.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/measures/measures.hpp"
#include "feelbench/scenario/merge.hpp"
#include "feelbench/scenario/twin.hpp"
#include "feelbench/script/references.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench::reach {
namespace {

// The more that time matters, the more each second of play costs.
constexpr double kSecondsByClock = 10;
constexpr double kSecondsWithDrift = 60;
constexpr double kSecondsTimeless = 600;
/// As a share of the body's height.
constexpr double kGraze = 1.0 / 8;

bool reads_input(const Actor& actor) {
  const auto& channels = actor.input->channels();
  return std::any_of(channels.begin(), channels.end(),
                     [](const InputChannel& input) { return input.read && input.name != "mouse"; });
}

const Actor& choose_actor(const Model& model, const Goal& goal) {
  std::vector<const Actor*> players;
  std::vector<std::string> known;
  for (const auto& actor : model.actors) {
    if (actor->playback) continue;
    known.push_back(actor->name);
    if (reads_input(*actor)) players.push_back(actor.get());
  }
  if (const SourceText& name = goal.settings.actor; !name.text.empty()) {
    if (std::find(known.begin(), known.end(), name.text) == known.end())
      fail(name.place, "there is no simulated actor '{}'{}", name.text, suggest(name.text, known));
    return *model.find_actor(name.text);
  }
  if (known.empty()) fail(goal.text.place, "a search needs an actor that is not a recording");
  if (players.size() == 1) return *players[0];
  if (players.empty()) {
    for (const std::string& name : known) players.push_back(model.find_actor(name));
  }
  const auto mention = [&](const Actor* actor) {
    return script::first_reference(goal.holds.program, actor->name).value_or(INT_MAX);
  };
  const Actor* first = *std::min_element(players.begin(), players.end(),
                                         [&](auto* a, auto* b) { return mention(a) < mention(b); });
  if (players.size() > 1 && mention(first) == INT_MAX)
    fail(goal.text.place, "say which `actor` is to be played: {}", join(known, ", "));
  return *first;
}

/// Events, parameter changes and other inputs stay.
void remove_controls(Json& actor, const std::vector<Control>& controls) {
  Json kept = Json::list();
  if (const Json* timeline = find_given(actor, "input")) {
    for (Json entry : timeline->items()) {
      for (const Control& control : controls) entry.erase(control.name);
      entry.erase("go_to");
      if (entry.members().size() > 1) kept.push(std::move(entry));
    }
  }
  actor["input"] = std::move(kept);
  actor.erase("recorded_input");
}

/// An input's type may come from the timeline alone, so each is set once, when no search is left.
Json typed_entry(const std::vector<Control>& controls) {
  Json entry = Json::object({{"frame", limits::kFrames}});
  for (const Control& control : controls) entry[control.name] = control.written({});
  return entry;
}

void find_times(Subject& subject, const Model& model, const SlotUses& uses) {
  const auto time_of = [&](double frame) {
    const double within = clamp(frame, 0, static_cast<double>(limits::kFrames));
    return to_seconds(model.clock.time_of(static_cast<std::int64_t>(within)));
  };
  std::vector<double>& times = subject.turning_points;
  times = uses[kTimeSlot].thresholds;
  for (const double frame : uses[kFrameSlot].thresholds) times.push_back(time_of(frame));
  subject.follows_clock = uses[kTimeSlot].computed || uses[kFrameSlot].computed;
  for (const Actor* actor : uses.actors) {
    const Json& written = subject.document.at("actors").at(actor->name);
    subject.follows_clock |= actor->playback || find_given(written, "recorded_input") != nullptr;
    const Json* timeline = find_given(written, "input");
    if (timeline == nullptr) continue;
    for (const Json& entry : timeline->items()) {
      const Json* at = find_given(entry, "at");
      const Json& when = at != nullptr ? *at : entry.at("frame");
      subject.follows_clock |= !when.is_number();
      if (when.is_number()) times.push_back(at != nullptr ? when.number() : time_of(when.number()));
    }
  }
  std::erase_if(times, [](double time) { return time <= 0; });
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
}

/// Whether anything goes on for ever without coming back, so that no two moments are alike.
bool has_drift(const WorldDefinition& world) {
  const auto drifts = [](const auto& shape) {
    return shape.route.moves() && Track(shape.route).drift() != Vec3{};
  };
  return std::ranges::any_of(world.solids, drifts) || std::ranges::any_of(world.triggers, drifts);
}

double usual_seconds(const Subject& subject, const Model& model) {
  const double least = subject.follows_clock                  ? kSecondsByClock
                       : has_drift(model.world->definition()) ? kSecondsWithDrift
                                                              : kSecondsTimeless;
  return std::max(least, to_seconds(model.clock.time_of(model.clock.frames())));
}

}  // namespace

std::uint32_t play_step(const Model& model, State& state) {
  std::uint32_t frames = 0;
  do {
    step(model, state);
    ++frames;
  } while (model.clock.fixed_hz() && state.moment.fixed_due == 0);
  return frames;
}

Subject::Subject(const Spec& spec, const Json& request)
    : document(spec.document()), files(spec.files()) {
  // These speak of the input as written, and measures may use windows.
  if (find_given(document, "windows") != nullptr) document.erase("measures");
  for (const std::string_view key : {"expect", "windows", "trace"}) document.erase(key);
  document["reach"] = Json::list({request.is_text() ? Json::object({{"goal", request}}) : request});
  const Setup written = Spec::from_json(document, spec.name(), files).bind();
  const Goal& asked = written.model->system<Measures>().goals[0];
  const Actor& player = choose_actor(*written.model, asked);
  const SlotUses written_uses(written, player, asked);
  Json& entry = document["actors"][player.name];
  controls =
      find_controls(*written.model, written_uses, asked.settings, find_given(entry, "input"));
  actions = combine(controls);
  chords = find_chords(controls, actions);
  levers = find_levers(controls, actions);
  remove_controls(entry, controls);
  find_times(*this, *written.model, written_uses);
  seconds = asked.settings.seconds.value_or(usual_seconds(*this, *written.model));

  document["clock"].erase("seconds");
  document["clock"]["frames"] =
      std::min(written.model->clock.frame_at(to_ticks(seconds)), limits::kFrames);
  Json searched = document;
  searched["actors"][player.name]["input"].push(typed_entry(controls));
  if (asked.settings.hazards) hazards = Hazards(*written.model->world);
  avoided.assign(hazards.names().begin(), hazards.names().end());
  Json& conditions = searched["reach"].items()[0]["avoid"] = Json::list();
  for (const SourceText& condition : asked.settings.avoid) {
    avoided.push_back(condition.text);
    conditions.push(condition.text).place = condition.place;
  }
  const Json* world = find_given(document, "world");
  if (player.name == written.model->system<Twin>().actor()) {
    searched["twin"]["freezes"] = true;
    conditions.push(player.name + ".stopped");
  }
  may_graze = hazards.regions().contains("hazard") && world != nullptr &&
              find_given(*world, "level") != nullptr;
  const double dip = player.components.find<Collider>()->starting_bounds().size().y * kGraze;
  // Each hazard has two conditions: as the body is, and as if it were that much higher.
  for (const std::string& region : hazards.regions()) {
    const char quote = region.find('"') == std::string::npos ? '"' : '\'';
    const std::string call = fmt::format("{0}.overlaps({1}{2}{1}", player.name, quote, region);
    conditions.push(call + ")");
    conditions.push(fmt::format("{}, up * {})", call, dip));
  }
  setup = Spec::from_json(std::move(searched), spec.name(), files).bind();
  actor = model().find_actor(player.name);
  collider = actor->components.find<Collider>();
  goal = model().system<Measures>().goals.data();
  landmarks = Landmarks(*model().world, *actor, hazards, goal->settings.markers);
  uses = std::make_unique<SlotUses>(setup, *actor, *goal);
  for (const Control& control : controls)
    inputs.push_back(&find_input(model(), actor->name, control.name));
  if (State start = setup.start; ends_route(start) && !arrives(start)) {
    fail(Place::in(spec.name()),
         "{} starts in what a route must avoid ({}); move it, or change `avoid` or `hazards`",
         actor->name, join(avoided, ", "));
  }
}

bool Subject::ends_route(State& state) const {
  const std::vector<script::Expression>& conditions = goal->avoided;
  const std::size_t asked = conditions.size() - 2 * hazards.regions().size();
  for (std::size_t i = 0; i < conditions.size(); i += i < asked ? 1 : 2) {
    if (conditions[i].holds(state) && (i < asked || !grazes || conditions[i + 1].holds(state)))
      return true;
  }
  return hazards.any_among(state[collider->contacts], model().world->solids());
}

std::uint32_t Subject::frames_in(double time) const {
  return static_cast<std::uint32_t>(std::max(1L, std::lround(model().clock.hz() * time)));
}

void Subject::play(const Stretch& stretch, State& state) const {
  if (stretch.frames > 0) hold(stretch.action, state);
  for (std::uint32_t left = stretch.frames; left > 0; --left) step(model(), state);
}

}  // namespace feelbench::reach
