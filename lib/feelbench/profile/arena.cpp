#include "feelbench/profile/arena.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/motion/collider.hpp"
#include "feelbench/settings/document.hpp"
#include "feelbench/world/grid.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench::profiling {
namespace {

constexpr int kGridCells = 257;

Json point(Vec3 at, int dims) {
  return dims == 2 ? Json::list({at.x, at.y}) : Json::list({at.x, at.y, at.z});
}

Json box(Vec3 min, Vec3 max, int dims) {
  return Json::object(
      {{"box", Json::object({{"min", point(min, dims)}, {"max", point(max, dims)}})}});
}

/// A box whose top has its middle at `top`.
Json slab(Vec3 top, double reach, double depth, int dims) {
  return box(top - Vec3{reach, depth, reach}, top + Vec3{reach, 0, reach}, dims);
}

Json list_of(const std::vector<std::string>& texts) {
  Json list = Json::list();
  for (const std::string& text : texts) list.push(text);
  return list;
}

void erase_keys(Json& object, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) object.erase(key);
}

bool is_on_grid(const Model& model, const std::string& actor) {
  return model.world->grid() != nullptr && model.find_actor(actor)->traits.on_grid;
}

std::vector<std::string> tag_names(const World& world, Tags tags) {
  std::vector<std::string> names;
  for (std::size_t bit = 1; bit < world.tags().size(); ++bit) {
    if (((tags >> bit) & 1) != 0) names.push_back(world.tags()[bit]);
  }
  return names;
}

}  // namespace

Setup bind_without_frames(const Spec& spec) {
  const Json* frames = find_given(spec.document().at("clock"), "frames");
  Setup setup =
      frames != nullptr && *frames == Json(0) ? spec.bind() : spec.bind({{"clock.frames", 0}});
  // This holds the scenario, which may in turn keep the setup.
  setup.add_profile = {};
  return setup;
}

Arena::Arena(Spec spec, Setup setup, std::string actor, std::function<void()> on_trial)
    : spec_(std::move(spec)),
      setup_(std::move(setup)),
      actor_(std::move(actor)),
      on_trial_(std::move(on_trial)),
      body_height_(kNull) {
  const Place& place = model().find_actor(actor_)->place;
  if (find_given(spec_.document().at("actors").at(actor_), "recording") != nullptr)
    fail(place, "{} is a recording, which cannot be given other input, so it has no profile",
         actor_);
  if (const double hz = model().clock.hz(); hz < 10 || hz > 2000)
    fail(place, "a profile needs a clock from 10 to 2000 Hz, but this one has {}", hz);
  if (const Collider* collider = model().find_actor(actor_)->components.find<Collider>()) {
    const Box bounds = collider->bounds(setup_.start, {});
    if (bounds.size().y > 0) body_height_ = bounds.size().y;
    sole_ = bounds.min.y;
    floor_layers_ = collider->filter(setup_.start).mask;
  }
  const World& world = *model().world;
  if (const auto under = world.raycast(own_start() + kUp * (sole_ + size() / 2),
                                       kUp * (-50 * size()), 0, 0, 0, floor_layers_)) {
    const Shape& floor = world.solids()[under->solid];
    floor_tags_ = tag_names(world, floor.tags);
    floor_layers_ = floor.layers;
    const Material& material = world.definition().solids[floor.whole].material;
    if (!model().find_actor(actor_)->traits.integrates) return;
    if (material.friction) floor_material_["friction"] = *material.friction;
    if (material.bounciness > 0) floor_material_["bounciness"] = material.bounciness;
  }
}

std::vector<Control> Arena::controls() const {
  std::vector<Control> controls;
  for (const InputChannel& input : model().find_actor(actor_)->input->channels()) {
    if (!input.read || input.name == "mouse" || input.name == "mouse_motion") continue;
    if (input.size == 2) {
      for (const auto& [x, y] :
           std::array<std::pair<int, int>, 4>{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}})
        controls.push_back({input.name, Json::list({x, y})});
    } else if (input.is_button) {
      controls.push_back({input.name, true});
    } else {
      controls.push_back({input.name, 1});
      controls.push_back({input.name, -1});
    }
  }
  std::stable_sort(controls.begin(), controls.end(),
                   [](const Control& a, const Control& b) { return a.input < b.input; });
  return controls;
}

Vec3 Arena::own_start() const { return setup_.start.get(model().find_actor(actor_)->body.pos); }

double Arena::size() const {
  return std::isnan(body_height_) ? one_metre(model().length_unit) : body_height_;
}

double Arena::reach() const {
  return std::ceil(std::max(length_in(model().length_unit, 300, 20'000), 150 * size()));
}

Frame Arena::frames(double seconds) const {
  return std::max<Frame>(std::llround(seconds * model().clock.hz()), 1);
}

double Arena::seconds(Frame frames) const {
  return static_cast<double>(frames) / model().clock.hz();
}

Json Arena::world_for(const Trial& trial, const Staging& staging) const {
  const World& own = *model().world;
  const int dims = model().dims;
  const double depth = std::ceil(8 * size());
  Json world = Json::object({{"solids", Json::list()}});
  const auto add_ground = [&](Json solid) {
    if (!floor_tags_.empty()) solid["tags"] = list_of(floor_tags_);
    for (const Json::Member& member : floor_material_.members()) solid[member.key] = member.value;
    if (floor_layers_ != kFirstLayer) solid["collision_layer"] = static_cast<double>(floor_layers_);
    world["solids"].push(std::move(solid));
  };
  if (staging.has_floor) add_ground(slab(staging.origin, reach() * trial.scale, depth, dims));
  if (trial.ledge > 0) {
    // It is thin, so that its side is no wall to slide down or to jump from.
    add_ground(slab(staging.origin + Vec3{0, trial.height, 0}, trial.ledge,
                    model().length_unit == LengthUnit::px ? std::ceil(size() / 2) : size() / 2,
                    dims));
  }
  for (const int axis :
       trial.walls > 0 ? std::vector{0, staging.has_floor ? 2 : 1} : std::vector<int>{}) {
    for (const double side : axis < dims ? std::vector{-1.0, 1.0} : std::vector<double>{}) {
      Vec3 half{trial.walls + depth, trial.height + 10 * depth, trial.walls + depth};
      Vec3 middle = staging.origin;
      half[axis] = depth / 2;
      middle[axis] += side * (trial.walls + depth / 2);
      add_ground(box(middle - half, middle + half, dims));
    }
  }
  if (is_on_grid(model(), actor_)) {
    const std::vector<std::string> rows(kGridCells, std::string(kGridCells, '.'));
    world["grid"] =
        Json::object({{"rows", list_of(rows)}, {"cell_size", own.grid()->placement.cell_width}});
  }

  // Scripts may name the level's tags, solids, triggers and markers, so each is kept, out of reach.
  const Vec3 away = staging.origin - Vec3{2, 2, 0} * reach() * trial.scale;
  const std::vector<std::string> tags(own.tags().begin() + 1, own.tags().end());
  if (!tags.empty()) world["solids"].push(slab(away, 1, 1, dims))["tags"] = list_of(tags);
  std::set<std::string> named;
  for (const SolidDefinition& solid : own.definition().solids) {
    if (!solid.name.empty() && named.insert(solid.name).second)
      world["solids"].push(slab(away, 1, 1, dims))["name"] = solid.name;
  }
  for (const std::string& name : own.trigger_names())
    world["triggers"].push(slab(away, 1, 1, dims))["name"] = name;
  for (const std::string& name : own.marker_names()) world["markers"][name] = point(away, dims);
  return world;
}

Json Arena::changes_for(const Trial& trial, const Staging& staging) const {
  Json actor = Json::object();
  if (is_on_grid(model(), actor_)) {
    actor["cell"] = Json::list({kGridCells / 2, kGridCells / 2});
  } else {
    // It starts a little above the ground, as a body that starts on it may be pushed out or stuck.
    const double lift = model().length_unit == LengthUnit::px ? std::ceil(size() / 8) : size() / 8;
    actor["position"] =
        point(staging.origin + Vec3{0, trial.height + lift - sole_, 0}, model().dims);
  }
  actor["input"] = Trial(trial).hold(staging.wake, frames(0.1), frames(0.1) + 2).timeline();
  return Json::object({{"clock", Json::object({{"frames", trial.frames}})},
                       {"world", world_for(trial, staging)},
                       {"actors", Json::object({{actor_, actor}})}});
}

Json Arena::document_for(const Json& changes, bool with_company) const {
  Json laid = changes;
  set_places(laid, Place::in(spec_.name() + " (in the profile's arena)"));
  Json document = Json::object();
  document.place = spec_.document().place;
  for (const Json::Member& member : spec_.document().members()) {
    if (member.key != "world") document.members().push_back(member);
  }
  erase_keys(document,
             {"extends", "measures", "expect", "windows", "reach", "trace", "audit", "profile"});
  if (!with_company) erase_keys(document, {"cameras", "replicas", "links", "nodes", "stations"});
  document["world"] = laid.at("world");
  if (find_given(document, "game") != nullptr) document["game"]["arena"] = true;

  Json& clock = document["clock"];
  erase_keys(clock, {"seconds", "jitter", "hitches", "frame_times"});
  clock["hz"] = model().clock.hz();
  clock["frames"] = laid.at("clock").at("frames");

  std::erase_if(document["actors"].members(), [&](const Json::Member& other) {
    return other.value.is_null() || (other.key != actor_ && !with_company);
  });
  for (Json::Member& each : document["actors"].members()) {
    erase_keys(each.value, {"position", "cell", "velocity", "input", "recorded_input"});
    if (each.key == actor_) {
      for (const Json::Member& member : laid.at("actors").at(actor_).members())
        each.value[member.key] = member.value;
    } else if (is_on_grid(model(), each.key)) {
      each.value["cell"] = Json::list({0, model().find_actor(each.key)->index % kGridCells});
    } else {
      each.value["position"] = point({-0.9 * reach(), size(), 0}, model().dims);
    }
  }
  return document;
}

Spec Arena::scenario_for(const Json& changes) const {
  const auto with = [&](bool company) {
    return Spec::from_json(document_for(changes, company), spec_.name(), spec_.files());
  };
  try {
    Spec alone = with(false);
    (void)alone.bind();
    return alone;
  } catch (const Error&) {
    return with(true);
  }
}

Track Arena::record(const Json& changes) const {
  const Setup setup = scenario_for(changes).bind();
  const Clock& clock = setup.model->clock;
  const BodySlots& body = setup.model->find_actor(actor_)->body;
  Track track{.rows = {},
              .dt = 1 / clock.hz(),
              .fixed_dt = clock.fixed_hz() ? 1 / clock.fixed_hz().value_or(1) : 0,
              .body_height = size()};
  RowCallback keep([&](const State& state) {
    track.rows.push_back({state.get(body.pos),
                          state.get(body.vel) * (state.moment.frame_dt / track.dt),
                          state.flag(body.grounded), static_cast<int>(state.moment.fixed_due)});
  });
  run(setup, {&keep});
  return track;
}

const Track& Arena::play(const Trial& trial, const Staging& staging) {
  const Json changes = changes_for(trial, staging);
  std::packaged_task<Track()> task([&] {
    if (on_trial_) on_trial_();
    return record(changes);
  });
  std::unique_lock lock(mutex_);
  const auto [entry, is_new] = played_.try_emplace(changes.dump(), task.get_future());
  const std::shared_future<Track> result = entry->second;
  lock.unlock();
  if (is_new) task();
  return result.get();
}

}  // namespace feelbench::profiling
