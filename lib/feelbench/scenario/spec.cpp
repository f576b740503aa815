#include "feelbench/scenario/spec.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <mutex>
#include <thread>

#include "feelbench/kernel/step.hpp"
#include "feelbench/scenario/game_settings.hpp"
#include "feelbench/scenario/machine_inlining.hpp"
#include "feelbench/scenario/merge.hpp"
#include "feelbench/scenario/model_reader.hpp"
#include "feelbench/scenario/overrides.hpp"
#include "feelbench/scenario/profile_seam.hpp"
#include "feelbench/scenario/revisions.hpp"

namespace feelbench {
namespace {

std::size_t bindings_kept() {
  static const std::size_t count = std::max(16U, 4 * std::thread::hardware_concurrency());
  return count;
}

/// Whether the override is a valid seed that the state alone can take.
bool only_reseeds(const Override& change, const Model& model) {
  if (change.name != "seed" || model.bound_to_seed || !change.value.is_number()) return false;
  const double seed = change.value.number();
  return seed >= 0 && seed < 0x1p53 && seed == std::floor(seed);
}

/// A model, and the overrides that it serves.
struct Binding {
  /// The parameters that an override sets, if only scripts read them; else none.
  using Targets = std::vector<const Parameter*>;

  [[nodiscard]] bool serves(const std::vector<Override>& wanted) const {
    if (wanted.size() != overrides.size()) return false;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const bool in_state =
          (!targets[i].empty() && wanted[i].value.is_number()) || only_reseeds(wanted[i], *model);
      if (wanted[i].name != overrides[i].name ||
          !(in_state || wanted[i].value == overrides[i].value))
        return false;
    }
    return true;
  }

  std::vector<Override> overrides;
  std::vector<Targets> targets;
  std::shared_ptr<const Model> model;
  const GameBinder* game = nullptr;
  std::thread::id maker = std::this_thread::get_id();
};

Binding::Targets find_targets(const Model& model, const Override& change, const Place& place) {
  Binding::Targets targets;
  for (const Parameter& parameter : model.parameters) {
    if (parameter.place.file != place.file) continue;
    if (parameter.in_settings || !change.value.is_number()) return {};
    targets.push_back(&parameter);
  }
  return targets;
}

Json without_world(const Json& document) {
  Json rest = Json::object();
  rest.place = document.place;
  for (const Json::Member& member : document.members()) {
    if (member.key != "world") rest.members().push_back(member);
  }
  return rest;
}

}  // namespace

struct Spec::Shared {
  std::shared_ptr<const Binding> find(const std::vector<Override>& overrides) {
    const std::lock_guard lock(mutex);
    const auto found = std::find_if(bindings.rbegin(), bindings.rend(),
                                    [&](const auto& kept) { return kept->serves(overrides); });
    return found == bindings.rend() ? nullptr : *found;
  }

  static bool changes_world(const std::vector<Override>& overrides) {
    return std::any_of(overrides.begin(), overrides.end(), [](const Override& change) {
      return touches_world(change) || chooses_variants(change);
    });
  }

  /// Another `dims` or `unit` chooses other variants, so the actors are made again from their
  /// start.
  std::vector<Place> apply(Json& edited, const std::vector<Override>& overrides,
                           const Json* world) const {
    if (std::any_of(overrides.begin(), overrides.end(), chooses_variants) &&
        written_actors->is_object()) {
      std::vector<Override> again = applied;
      std::copy_if(overrides.begin(), overrides.end(), std::back_inserter(again), chooses_variants);
      edited["actors"] = *written_actors;
      apply_overrides(edited, again, *files, world);
    }
    return apply_overrides(edited, overrides, *files, world);
  }

  /// Fills `edited`, which the source refers to, and the overrides' `places`.
  ModelSource source_with(const std::vector<Override>& overrides, Json& edited,
                          std::vector<Place>& places, const NumberObserver& observe = {}) {
    const bool own_world = changes_world(overrides);
    edited = own_world ? document : without_world(document);
    const Json* world = own_world ? nullptr : find_given(document, "world");
    places = apply(edited, overrides, world);
    take_machine_defaults(edited);
    reach_hidden_parameters(edited, world);
    ModelSource source{edited, find_given(own_world ? edited : document, "world"), *files};
    source.observe = observe;
    source.add_last_system = add_last_system;
    if (!own_world && !observe) {
      const std::lock_guard lock(mutex);
      source.built_world = built_world;
    }
    return source;
  }

  std::optional<Setup> play_again(const Binding& binding, const std::vector<Override>& overrides,
                                  const OtherInput& other) {
    Json edited;
    std::vector<Place> places;
    ModelSource source = source_with(overrides, edited, places);
    const std::shared_ptr<const Model> model =
        binding.game->bind_again(source, *binding.model, other);
    if (!model) return std::nullopt;
    Setup setup{model, model->layout.initial()};
    start(*model, setup.start);
    return setup;
  }

  std::shared_ptr<const Binding> compile(const std::vector<Override>& overrides,
                                         const NumberObserver& observe = {}) {
    Json edited;
    std::vector<Place> places;
    ModelSource source = source_with(overrides, edited, places, observe);
    const GameBinder* game = game_binder_for(edited, *files);
    auto binding = std::make_shared<Binding>(
        Binding{overrides,
                {},
                game != nullptr ? game->bind(source) : read_model_and_revisions(source),
                game});
    for (std::size_t i = 0; i < overrides.size(); ++i)
      binding->targets.push_back(find_targets(*binding->model, overrides[i], places[i]));

    std::shared_ptr<const Binding> dropped;  // Destroyed after the lock is released.
    const std::lock_guard lock(mutex);
    if (!changes_world(overrides)) built_world = source.built_world;
    if (bindings.size() == bindings_kept()) dropped = take_old_binding();
    bindings.push_back(binding);
    return binding;
  }

  /// Evicts an old binding, by choice one that this thread made: freeing memory that another thread
  /// allocated contends for that thread's allocator lock.
  std::shared_ptr<const Binding> take_old_binding() {
    const auto middle = bindings.begin() + std::ssize(bindings) / 2;
    auto old = std::find_if(bindings.begin(), middle, [](const auto& kept) {
      return kept->maker == std::this_thread::get_id();
    });
    if (old == middle) old = bindings.begin();
    std::shared_ptr<const Binding> taken = std::move(*old);
    bindings.erase(old);
    return taken;
  }

  Json document;
  std::shared_ptr<const Json> written_actors;  ///< Before machines were inlined.
  std::vector<Override> applied;               ///< What `with` has written in since.
  std::string name;
  std::shared_ptr<FileStore> files;
  std::function<void(Model&)> add_last_system;

  std::mutex mutex;
  std::deque<std::shared_ptr<const Binding>> bindings;  ///< Oldest first.
  BuiltWorld built_world;
  std::unique_ptr<Profiler> profiler;
};

Spec Spec::load(const std::string& path, std::shared_ptr<FileStore> files) {
  if (!files) files = std::make_shared<FileStore>();
  std::optional<Json> document = files->reads_disk() ? scenario_for_project(path) : std::nullopt;
  if (!document) document = Json::parse(files->text(path), path);
  return from_json(std::move(*document), path, std::move(files));
}

Spec Spec::from_json(Json document, std::string name, std::shared_ptr<FileStore> files) {
  auto shared = std::make_shared<Shared>();
  shared->files = files ? std::move(files) : std::make_shared<FileStore>();
  if (!document.place.file) document.place = Place::in(name);
  shared->name = std::move(name);
  shared->document = merge_extended(std::move(document), *shared->files);
  const Json* actors = shared->document.find("actors");
  shared->written_actors = std::make_shared<const Json>(actors != nullptr ? *actors : Json());
  inline_machines(shared->document, *shared->files);
  if (find_given(shared->document, "clock") == nullptr)
    (shared->document["clock"] = Json::object()).place = shared->document.place;
  return Spec(std::move(shared));
}

Setup Spec::bind(const std::vector<Override>& overrides) const {
  std::shared_ptr<const Binding> binding = shared_->find(overrides);
  if (!binding) binding = shared_->compile(overrides);
  Setup setup{binding->model, binding->model->layout.initial()};
  for (std::size_t i = 0; i < overrides.size(); ++i) {
    if (only_reseeds(overrides[i], *setup.model))
      setup.start.seed = static_cast<std::uint64_t>(overrides[i].value.number());
    for (const Parameter* parameter : binding->targets[i]) {
      parameter->check(overrides[i].value.number(), parameter->place);
      setup.start[parameter->slot] = overrides[i].value.number();
    }
  }
  start(*setup.model, setup.start);
  defer_profile(setup, *this, overrides);
  if (binding->game != nullptr) {
    setup.play_again = [shared = shared_, binding, overrides,
                        add_profile = setup.add_profile](const OtherInput& other) {
      std::optional<Setup> played = shared->play_again(*binding, overrides, other);
      if (played && add_profile) add_profile(played->start);
      return played;
    };
  }
  return setup;
}

std::shared_ptr<const Model> Spec::compile(const NumberObserver& observe) const {
  return shared_->compile({}, observe)->model;
}

Spec Spec::with(const std::vector<Override>& overrides) const {
  if (overrides.empty()) return *this;
  Json edited = shared_->document;
  shared_->apply(edited, overrides, nullptr);
  Spec changed = from_json(std::move(edited), shared_->name, shared_->files);
  changed.shared_->written_actors = shared_->written_actors;
  std::vector<Override>& applied = changed.shared_->applied = shared_->applied;
  applied.insert(applied.end(), overrides.begin(), overrides.end());
  if (!Shared::changes_world(overrides)) {
    const std::lock_guard lock(shared_->mutex);
    changed.shared_->built_world = shared_->built_world;
  }
  return changed;
}

Spec Spec::with_system(std::function<void(Model&)> add) const {
  auto shared = std::make_shared<Shared>();
  shared->document = shared_->document;
  shared->written_actors = shared_->written_actors;
  shared->applied = shared_->applied;
  shared->name = shared_->name;
  shared->files = shared_->files;
  shared->add_last_system = std::move(add);
  const std::lock_guard lock(shared_->mutex);
  shared->built_world = shared_->built_world;
  return Spec(std::move(shared));
}

bool Spec::is_whole() const {
  const Json* actors = find_given(document(), "actors");
  if (actors == nullptr && find_given(document(), "game") == nullptr) return false;
  for (const std::string_view length : {"seconds", "frames", "frame_times"}) {
    if (find_given(document().at("clock"), length) != nullptr) return true;
  }
  if (actors == nullptr) return false;
  return std::any_of(actors->members().begin(), actors->members().end(), [](const auto& actor) {
    return find_given(actor.value, "recording") || find_given(actor.value, "recorded_input");
  });
}

void Spec::check_keys() const {
  const auto check = [](const Json& object, const Json& schema) {
    std::vector<std::string> known;
    for (const Json::Member& property : schema.at("properties").members())
      known.push_back(property.key);
    for (const Json::Member& member : object.members()) {
      if (std::find(known.begin(), known.end(), member.key) == known.end())
        fail(member.place, "unknown key '{}'{}", member.key, suggest(member.key, known));
    }
  };
  check(document(), scenario_schema());
  check(document().at("clock"), scenario_schema().at("properties").at("clock"));
}

Profiler& Spec::profiler() const {
  const std::lock_guard lock(shared_->mutex);
  if (!shared_->profiler) shared_->profiler = new_profiler();
  return *shared_->profiler;
}

const Json& Spec::document() const { return shared_->document; }
const std::string& Spec::name() const { return shared_->name; }
const std::shared_ptr<FileStore>& Spec::files() const { return shared_->files; }

}  // namespace feelbench
