#include "feelbench/game/binding.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include "feelbench/base/limits.hpp"
#include "feelbench/game/completion.hpp"
#include "feelbench/game/godot/godot_game.hpp"
#include "feelbench/game/input_changes.hpp"
#include "feelbench/game/names.hpp"
#include "feelbench/game/played_game.hpp"
#include "feelbench/game/unity/unity_game.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/scenario/model_reader.hpp"
#include "feelbench/scenario/profile_seam.hpp"
#include "feelbench/scenario/revisions.hpp"
#include "feelbench/settings/document.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench {
namespace {

/// A game and its latest runs, since many a change to a scenario leaves the run as it was.
class OpenGame {
 public:
  explicit OpenGame(std::shared_ptr<const Game> opened) : game(std::move(opened)) {}

  std::shared_ptr<const GameRows> play(const GamePlay& wanted) {
    constexpr std::size_t kRunsKept = 8;
    std::unique_lock lock(mutex_);
    for (const auto& [asked, rows] : runs_) {
      if (asked == wanted) return rows;
    }
    lock.unlock();
    auto rows = std::make_shared<const GameRows>(game->play(wanted));
    lock.lock();
    if (runs_.size() == kRunsKept) runs_.pop_front();
    runs_.emplace_back(wanted, rows);
    return rows;
  }

  /// Found with the game's own values, so that no parameter changes what `move` presses.
  Json controls(const Json& document, FileStore& files) {
    const std::lock_guard lock(controls_mutex_);
    if (!controls_.is_null()) return controls_;
    const std::string actor = game_actor_of(document);
    Json bare =
        Json::object({{"game", document.at("game")}, {"clock", Json::object({{"frames", 0}})}});
    const Json* actors = find_given(document, "actors");
    const Json* own = actors == nullptr ? nullptr : find_given(*actors, actor);
    const Json* node = own == nullptr ? nullptr : find_given(*own, "node");
    bare["actors"][actor] = node == nullptr ? Json::object() : Json::object({{"node", *node}});
    // The store owns this object, and so outlives the borrowed pointer.
    const Spec spec =
        Spec::from_json(std::move(bare), game->info().folder, {std::shared_ptr<void>(), &files});
    return controls_ = spec.profiler().controls(spec, actor);
  }

  const std::shared_ptr<const Game> game;

 private:
  std::mutex controls_mutex_;
  Json controls_;
  std::mutex mutex_;
  std::deque<std::pair<GamePlay, std::shared_ptr<const GameRows>>> runs_;
};

OpenGame& open_once(const GameSettings& settings, FileStore& files) {
  const std::string key =
      fmt::format("game:{}\n{}\n{}\n{}\n{}", settings.folder().text, settings.scene.text,
                  settings.node.text, settings.alone, settings.timeout);
  const auto open = settings.unity.text.empty() ? godot::open_game : unity::open_game;
  return **files.cached<std::unique_ptr<OpenGame>>(
      key, [&] { return std::make_unique<OpenGame>(open(settings, files)); });
}

/// A player that stands at the origin.
std::shared_ptr<const GameRows> placeholder_rows(const GameInfo& game) {
  GameRows made{{GameRow{}}, {""}};
  for (const GameVariable& variable : game.variables)
    made.rows[0].variables.insert(made.rows[0].variables.end(),
                                  static_cast<std::size_t>(std::max(variable.size, 1)), 0);
  return std::make_shared<const GameRows>(std::move(made));
}

std::vector<GamePlay::Solid> arena_of(const Model& model, const Place& place) {
  const ShapeSet& solids = model.world->solids();
  if (model.world->grid() != nullptr)
    fail(place, "an arena is made of boxes, and can have no grid");
  std::vector<GamePlay::Solid> arena;
  for (ShapeId id = 0; id < solids.size(); ++id) {
    if (solids[id].hull >= 0 || solids.moves(id))
      fail(place, "an arena is made of upright boxes that stand still, and solid {} is none", id);
    Box box = solids[id].bounds;
    if (model.dims == 2) box.min.z = box.max.z = 0;
    arena.push_back({box.min, box.max, (solids[id].tags & kOneWayTag) != 0});
  }
  return arena;
}

GamePlay plan_play(const Model& model, const Json& document, const GameSettings& settings,
                   const GameInfo& game, FunctionRef<Json()> controls,
                   const OtherInput* other = nullptr) {
  const Actor& actor = *model.find_actor(settings.actor);
  if (model.clock.frames() > limits::kGameFrames)
    fail(document.at("clock").place, "a game's run is past the limit of {} frames",
         limits::kGameFrames);
  GamePlay play{.hz = model.clock.hz(),
                .fixed_hz = model.clock.fixed_hz().value_or(game.fixed_hz),
                .frames = other != nullptr ? other->frames : model.clock.frames(),
                .seed = model.written_seed,
                .input = input_changes(model, actor, game, controls, other)};
  for (const Parameter& parameter : model.parameters) {
    const GameParameter* own = listed_parameter(game, parameter.name);
    if (own != nullptr && own->value != parameter.value) play.values[own->name] = parameter.value;
  }
  if (settings.arena) play.arena = arena_of(model, document.at("game").place);
  const Json& written = document.at("actors").at(settings.actor);
  const State& initial = model.layout.initial();
  if (find_given(written, "position") != nullptr) play.position = initial.get(actor.body.pos);
  if (find_given(written, "velocity") != nullptr) play.velocity = initial.get(actor.body.vel);
  return play;
}

std::shared_ptr<const Model> compile_with_rows(ModelSource& source,
                                               const CompletedScenario& completed,
                                               const OpenGame& opened, const std::string& actor,
                                               const std::shared_ptr<const GameRows>& rows) {
  ModelSource whole{completed.document, source.world, source.files, source.built_world};
  whole.observe = source.observe;
  whole.add_first_system = [&](Model& model) {
    model.add_system<PlayedGame>(opened.game, rows, actor, completed.camera);
  };
  std::shared_ptr<const Model> model = read_model_and_revisions(whole);
  source.built_world = whole.built_world;
  return model;
}

class RealGameBinder final : public GameBinder {
 public:
  [[nodiscard]] std::string find_parameter(const Json& document, const SourceText& name,
                                           FileStore& files) const override {
    const GameParameter* found = find_game_parameter(open_game(document, files)->info(), name);
    return found == nullptr ? "" : found->name;
  }

  [[nodiscard]] std::vector<std::string> parameter_names(const Json& document,
                                                         FileStore& files) const override {
    std::vector<std::string> names;
    for (const GameParameter& parameter : open_game(document, files)->info().parameters) {
      if (parameter.refusal.empty()) names.push_back(parameter.name);
    }
    return names;
  }

  // The game needs the whole run's input before it gives a row, and only a model can work that
  // out. So the scenario is compiled twice: around a placeholder, and then around the game's rows.
  [[nodiscard]] std::shared_ptr<const Model> bind(ModelSource& source) const override {
    const GameSettings settings = GameSettings::read(source.document);
    OpenGame& opened = open_once(settings, source.files);
    const GameInfo& info = opened.game->info();
    const CompletedScenario completed(source.document, settings, info);
    const auto compile_around = [&](const std::shared_ptr<const GameRows>& rows) {
      return compile_with_rows(source, completed, opened, settings.actor, rows);
    };
    const auto controls = [&] { return opened.controls(source.document, source.files); };
    const GamePlay play = plan_play(*compile_around(placeholder_rows(info)), completed.document,
                                    settings, info, controls);
    std::shared_ptr<const Model> model = compile_around(opened.play(play));

    const Actor& actor = *model->find_actor(settings.actor);
    const std::vector<GamePlay::Change> again = input_changes(*model, actor, info, controls);
    const auto [first, second] =
        std::mismatch(play.input.begin(), play.input.end(), again.begin(), again.end());
    if (first != play.input.end() || second != again.end()) {
      const bool is_second =
          first == play.input.end() || (second != again.end() && second->frame < first->frame);
      const std::string& input = is_second ? second->input : first->input;
      const InputChannel* channel = actor.input->find(input);
      fail(channel != nullptr && channel->set ? channel->set_at : actor.place,
           "the input '{}' reads the state of the run, but a game needs all of its input before it "
           "starts; give the times instead",
           input);
    }
    return model;
  }

  [[nodiscard]] std::shared_ptr<const Model> bind_again(ModelSource& source, const Model& bound,
                                                        const OtherInput& other) const override {
    const GameSettings settings = GameSettings::read(source.document);
    OpenGame& opened = open_once(settings, source.files);
    const GameInfo& info = opened.game->info();
    const CompletedScenario completed(source.document, settings, info);
    const auto controls = [&] { return opened.controls(source.document, source.files); };
    const GamePlay play = plan_play(bound, completed.document, settings, info, controls, &other);
    try {
      return compile_with_rows(source, completed, opened, settings.actor, opened.play(play));
    } catch (const GameOver&) {
      return nullptr;
    }
  }
};

}  // namespace

const GameBinder& real_game_binder() {
  static const RealGameBinder binder;
  return binder;
}

std::shared_ptr<const Game> open_game(const Json& document, FileStore& files) {
  if (game_binder_for(document, files) == nullptr)
    fail(document.place, "this scenario has no `game`");
  return open_once(GameSettings::read(document), files).game;
}

const Game* game_of(const Model& model) {
  const PlayedGame* played = model.systems_by_type.find<PlayedGame>();
  return played == nullptr ? nullptr : &played->game();
}

bool is_games(const Model& model, const Actor& actor) {
  const PlayedGame* played = model.systems_by_type.find<PlayedGame>();
  return played != nullptr && played->actor() == actor.name;
}

void refuse_game(const Model& model, std::string_view work) {
  if (const Game* game = game_of(model)) {
    fail(Place::in(game->info().folder),
         "{} needs a copy of the state, and a real game gives only whole runs; for this, "
         "make its twin with `feelbench import`",
         work);
  }
}

}  // namespace feelbench
