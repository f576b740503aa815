#include "feelbench/game/played_game.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/cameras/cameras.hpp"
#include "feelbench/game/camera_track.hpp"
#include "feelbench/game/names.hpp"
#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/timeline.hpp"
#include "feelbench/replay/recorded_motion.hpp"

namespace feelbench {
namespace {

/// As for a recording, except for a step that the body's own velocity accounts for, such as a
/// tap's.
std::vector<double> teleports_of(const std::vector<GameRow>& rows, const Model& model) {
  const double hz = model.clock.hz();
  std::vector<Ticks> times;
  std::vector<Vec3> path;
  for (const GameRow& row : rows) {
    times.push_back(to_ticks(static_cast<double>(times.size()) / hz));
    path.push_back(row.pos);
  }
  std::vector<double> teleports = guess_teleports(times, path, model.longest_stride());
  const double step = 1 / std::min(hz, model.clock.fixed_hz().value_or(hz));
  for (std::size_t row = 1; row < rows.size(); ++row) {
    const double speed = std::max(length(rows[row].vel), length(rows[row - 1].vel));
    if (distance(path[row], path[row - 1]) < 2 * speed * step) teleports[row] = 0;
  }
  return teleports;
}

Recording recording_of(const GameRows& played, const GameInfo& game, const Model& model) {
  Recording recording;
  recording.file = Place::in(game.folder);
  recording.lines.resize(played.rows.size());
  for (std::int64_t frame = 0; frame < std::ssize(played.rows); ++frame)
    recording.frames.push_back(frame);
  const auto add = [&](const std::string& name, FunctionRef<double(const GameRow&)> value) {
    RecordedColumn& column = recording.columns.emplace_back(RecordedColumn{name, name, ""});
    for (const GameRow& row : played.rows) column.values.push_back(value(row));
  };
  // A body that is moved by hand never has a velocity of its own.
  const bool has_velocity = std::any_of(played.rows.begin(), played.rows.end(),
                                        [](const GameRow& row) { return row.vel != Vec3{}; });
  for (int axis = 0; axis < game.dims; ++axis) {
    add(fmt::format("pos.{}", "xyz"[axis]), [&](const GameRow& row) { return row.pos[axis]; });
    if (has_velocity)
      add(fmt::format("vel.{}", "xyz"[axis]), [&](const GameRow& row) { return row.vel[axis]; });
  }
  add("grounded", [](const GameRow& row) { return row.grounded ? 1.0 : 0.0; });
  add("on_wall", [](const GameRow& row) { return row.on_wall ? 1.0 : 0.0; });
  add("on_ceiling", [](const GameRow& row) { return row.on_ceiling ? 1.0 : 0.0; });
  recording.columns.push_back({"teleported", "teleported", "", teleports_of(played.rows, model)});
  std::size_t column = 0;
  for (const GameVariable& variable : game.variables) {
    if (variable.name == "state") {
      add("state", [&](const GameRow& row) { return row.variables[column]; });
      recording.columns.back().texts = played.texts;
    }
    column += static_cast<std::size_t>(std::max(variable.size, 1));
  }
  return recording;
}

}  // namespace

PlayedGame::PlayedGame(std::shared_ptr<const Game> game, std::shared_ptr<const GameRows> rows,
                       std::string actor, std::string camera)
    : game_(std::move(game)),
      rows_(std::move(rows)),
      actor_(std::move(actor)),
      camera_(std::move(camera)) {}

void PlayedGame::allocate(Builder& builder) {
  const GameInfo& info = game_->info();
  Model& model = builder.model();
  model.bound_to_seed = true;
  model.warnings.insert(model.warnings.end(), info.warnings.begin(), info.warnings.end());
  for (const std::string& warning : rows_->warnings) {
    if (std::ranges::count(info.warnings, warning) == 0) model.warnings.push_back(warning);
  }
  mark_parameters(model);

  Actor& actor = builder.actor({actor_, {}});
  const Layout::Owner owner(builder.layout(), actor_);
  for (const GameInput& input : info.inputs) {
    if (!input.is_used) continue;
    actor.input->use({input.name, actor.place}, input.size);
    if (!input.is_axis) actor.input->use_button({input.name, actor.place});
  }
  for (const char* name : {"move", "jump"}) {
    const InputChannel* common = actor.input->find(name);
    if (common != nullptr && common->set) actor.input->use({name, actor.place});
  }
  source_.y_down = false;
  source_.top_down = actor.top_down = info.top_down;
  source_.recording = std::make_shared<Recording>(recording_of(*rows_, info, model));
  const RecordedActor& player = player_.emplace(source_, builder, actor);
  add_variables(builder.layout());
  actor.playback = [this, &player](State& state) {
    player.play(state);
    fill_variables(state);
  };
}

void PlayedGame::mark_parameters(Model& model) const {
  for (Parameter& parameter : model.parameters) {
    const GameParameter* own = listed_parameter(game_->info(), parameter.name);
    if (own == nullptr) continue;
    parameter.in_settings = parameter.fixed_for_run = true;
    parameter.whole = own->must_be_whole || own->type == GameParameter::Type::flag;
    parameter.tunable = own->type != GameParameter::Type::flag && own->is_read && !own->is_state &&
                        !own->site.is_formula;
  }
}

void PlayedGame::add_variables(Layout& layout) {
  std::size_t column = 0;
  for (const GameVariable& variable : game_->info().variables) {
    const std::string name = actor_ + "." + variable.name;
    constexpr ChannelUse kUse{.user = true};
    if (variable.size > 0) {
      const Slot first = variable.size == 1 ? layout.number(name, 0, kUse)
                                            : layout.vector(name, {}, kUse, variable.size).x;
      for (Slot part = 0; part < static_cast<Slot>(variable.size); ++part)
        variable_slots_.emplace_back(column + part, first + part);
    } else if (variable.name != "state") {
      const auto append = [this, column](const State& state, std::string& out) {
        out += rows_->texts[static_cast<std::size_t>(row_at(state).variables[column])];
      };
      layout.text(name, append, kUse);
    }
    column += static_cast<std::size_t>(std::max(variable.size, 1));
  }
}

const GameRow& PlayedGame::row_at(const State& state) const {
  return rows_
      ->rows[std::min(static_cast<std::size_t>(state.moment.frame), rows_->rows.size() - 1)];
}

void PlayedGame::fill_variables(State& state) const {
  const GameRow& row = row_at(state);
  for (const auto& [column, slot] : variable_slots_) state[slot] = row.variables[column];
}

void PlayedGame::link(Builder& builder) {
  for (const SettingChange& change : builder.model().setting_changes) {
    if (listed_parameter(game_->info(), change.parameter) != nullptr) {
      fail(change.place, "'{}' is the game's, and cannot be set during a run", change.parameter);
    }
  }
  if (camera_.empty()) return;
  const Model& model = builder.model();
  std::int64_t first_input = model.clock.frames();
  for (const Timeline::Change& change : model.find_actor(actor_)->input->timeline().changes())
    first_input = std::min(first_input, change.frame);
  replay_camera(builder.model(), camera_,
                track_camera(rows_->rows, *game_->info().view, first_input));
}

void PlayedGame::finish(Builder& builder) {
  const std::vector<GameInput>& inputs = game_->info().inputs;
  for (const InputChannel& channel : builder.actor({actor_, {}}).input->channels()) {
    const auto has_its_name = [&](const GameInput& input) { return input.name == channel.name; };
    if (channel.read || std::any_of(inputs.begin(), inputs.end(), has_its_name)) continue;
    std::vector<std::string> used;
    for (const GameInput& input : inputs) {
      if (input.is_used) used.push_back(input.name);
    }
    fail(channel.set_at, "the game has no input '{}'; it has {}", channel.name, list_some(used));
  }
}

}  // namespace feelbench
