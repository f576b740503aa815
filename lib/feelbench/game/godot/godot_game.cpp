#include "feelbench/game/godot/godot_game.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <set>
#include <span>

#include "feelbench/game/godot/controls.hpp"
#include "feelbench/game/godot/jobs.hpp"
#include "feelbench/game/godot/parameters.hpp"
#include "feelbench/game/godot/player_search.hpp"
#include "feelbench/game/godot/scene_search.hpp"
#include "feelbench/game/godot/statements.hpp"
#include "feelbench/game/godot/variables.hpp"

namespace feelbench::godot {
namespace {

/// Those that rows.gd writes before the variables.
constexpr std::size_t kBodyColumns = 21;
constexpr std::int64_t kSurveyFrames = 4;

Vec3 vector_at(std::span<const double> row, std::size_t first) {
  return {row[first], row[first + 1], row[first + 2]};
}

Vec3 vector_of(const Json& list) {
  return {list.items()[0].number(), list.items()[1].number(), list.items()[2].number()};
}

Json list_of(Vec3 vector) { return Json::list({vector.x, vector.y, vector.z}); }

std::vector<const GdScript*> scripts_of(const std::vector<Holder>& holders) {
  std::vector<const GdScript*> scripts;
  for (const Holder& holder : holders)
    scripts.insert(scripts.end(), holder.scripts.begin(), holder.scripts.end());
  return scripts;
}

class GodotGame final : public Game {
 public:
  GodotGame(Jobs jobs, const std::string& node, const std::string& warning)
      : jobs_(std::move(jobs)),
        start_(jobs_.run(jobs_.survey(node, kSurveyFrames))),
        survey_(start_.result.at("survey")),
        dims_(static_cast<int>(survey_.at("dims").integer())),
        holders_(read_holders(jobs_.project(), survey_)),
        controls_(jobs_.project(), survey_.at("actions"), scripts_of(holders_)),
        parameters_(jobs_.project(), holders_, dims_),
        watches_(choose_watches(jobs_.project(), holders_)) {
    const Project& project = jobs_.project();
    info_.engine = "godot";
    info_.folder = project.folder();
    info_.scene = jobs_.scene();
    info_.node = node;
    info_.fingerprint = project.fingerprint();
    info_.dims = dims_;
    info_.pixels = dims_ == 2;
    info_.hz = info_.fixed_hz = jobs_.physics_hz();
    info_.interpolates = project.setting("physics", "common/physics_interpolation") == "true";
    info_.inputs = controls_.inputs();
    info_.parameters = parameters_.all();
    for (const Watch& watch : watches_) info_.variables.push_back(watch.variable);
    info_.warnings = project.warnings();
    if (!warning.empty()) info_.warnings.push_back(warning);
    describe_body();
  }

  [[nodiscard]] const GameInfo& info() const override { return info_; }

  [[nodiscard]] GameRows play(const GamePlay& play) const override {
    const GameValues changes = parameters_.changes_among(play.values);
    for (const auto& [name, value] : changes) {
      if (!play.may_end) check_that_it_acts(name, value);
    }
    Json job = job_for(play);
    parameters_.add_to_job(changes, job);
    job["may_end"] = play.may_end;
    const DriverAnswer answer = jobs_.run(job, parameters_.edits(changes));
    if (!play.may_end) parameters_.check_result(changes, answer.result);
    return read_rows(answer);
  }

  [[nodiscard]] ProjectTexts files_with(const GameValues& values) const override {
    return jobs_.project().texts_with(parameters_.edits(parameters_.changes_among(values)));
  }

  [[nodiscard]] const ProjectTexts& files() const override { return jobs_.project().texts(); }

  [[nodiscard]] std::vector<GameStatement> statements() const override {
    return read_statements(jobs_.project(), holders_);
  }

  [[nodiscard]] Json anatomy(const Json& request) const override {
    Json job = job_for(
        {.hz = info_.hz, .fixed_hz = info_.fixed_hz, .frames = request.at("frames").integer()});
    job["anatomy"] = request;
    job["may_end"] = true;
    DriverAnswer answer = jobs_.run(job);
    Json found = std::move(answer.result["anatomy"]);
    found["to_feet"] = list_of(to_feet_);
    found["top_down"] = info_.top_down;
    found["controls"] = controls_.describe_all();
    found["watches"] = Json::list();
    for (const Watch& watch : watches_) {
      Json names = Json::object();
      for (const auto& [number, name] : watch.names) names[number] = name;
      found["watches"].push(Json::list({watch.variable.name, watch.holder, watch.member, names}));
    }
    found["parameters"] = parameters_.describe();
    return found;
  }

 private:
  /// From Godot's axes to feelbench's, and back.
  [[nodiscard]] Vec3 turned(Vec3 v) const {
    return dims_ == 2 ? Vec3{v.x, 0 - v.y, 0} : Vec3{v.x, v.y, 0 - v.z};
  }

  void describe_body() {
    const std::span<const double> rows = start_.rows;
    const std::span<const double> last = rows.last(kBodyColumns);
    const Vec3 size = info_.body_size = vector_of(survey_.at("size"));
    const Vec3 feet =
        vector_of(survey_.at("corner")) + Vec3{size.x / 2, dims_ == 2 ? size.y : 0, size.z / 2};
    to_feet_ = turned(feet - vector_at(rows, 0));
    info_.view = view_in(last);
    info_.top_down = dims_ == 2 && last[1] == rows[1] && last[6] == 0 &&
                     !player_has_word(holders_, "is_on_floor") && !survey_.at("has_weight").flag();
    slides_ = player_has_word(holders_, "move_and_slide") ||
              !player_has_word(holders_, "move_and_collide");
  }

  /// A variable that the game overwrites before it reads it is no parameter, whatever its value.
  void check_that_it_acts(const std::string& name, double value) const {
    if (!parameters_.is_doubtful(name)) return;
    std::unique_lock lock(mutex_);
    if (acting_.contains(name)) return;
    lock.unlock();
    const Json job = jobs_.survey(info_.node, kSurveyFrames);
    const DriverAnswer changed = jobs_.run(job, parameters_.edits({{name, value}}));
    parameters_.check_snapshots(name, survey_.at("snapshots"),
                                changed.result.at("survey").at("snapshots"));
    lock.lock();
    acting_.insert(name);
  }

  [[nodiscard]] Json job_for(const GamePlay& play) const {
    for (const double rate : {play.hz, play.fixed_hz}) {
      if (rate != std::floor(rate))
        fail({}, "Godot runs at a whole number of frames a second, and not at {}", rate);
    }
    Json job = jobs_.survey(info_.node, play.frames);
    job["survey"] = false;
    job["hz"] = play.hz;
    job["wait"] = std::ceil(job.at("wait").number() * play.hz / info_.hz) + 1;
    job["physics_hz"] = play.fixed_hz;
    job["seed"] = play.seed;
    job["slides"] = slides_;
    for (const GamePlay::Change& change : play.input) job["input"].push(controls_.describe(change));
    for (const Watch& watch : watches_)
      job["watches"].push(Json::list({watch.holder, watch.member, watch.variable.size}));
    if (play.position) job["origin"] = list_of(turned(*play.position - to_feet_));
    if (play.velocity) job["velocity"] = list_of(turned(*play.velocity));
    if (play.arena) job["arena"] = describe_arena(*play.arena);
    return job;
  }

  [[nodiscard]] Json describe_arena(const std::vector<GamePlay::Solid>& solids) const {
    // The layers of the level's own floor, since other layers may mean enemies or hazards.
    std::int64_t layers = survey_.at("floor_layers").integer();
    if (layers == 0) {
      const std::int64_t mask = survey_.at("mask").is_null() ? 1 : survey_.at("mask").integer();
      layers = mask & -mask;
    }
    Json arena = Json::object({{"layers", layers}, {"solids", Json::list()}});
    for (const GamePlay::Solid& solid : solids) {
      if (solid.one_way && dims_ == 3) fail({}, "Godot has no one-way solids in 3D");
      arena["solids"].push(Json::object({{"centre", list_of(turned((solid.min + solid.max) / 2))},
                                         {"size", list_of(solid.max - solid.min)},
                                         {"one_way", solid.one_way}}));
    }
    return arena;
  }

  [[nodiscard]] std::optional<CameraView> view_in(std::span<const double> row) const {
    if (std::isnan(row[9])) return std::nullopt;
    const Vec3 right = turned(vector_at(row, 12));
    const Vec3 up = turned(vector_at(row, 15));
    return CameraView{.eye = turned(vector_at(row, 9)),
                      .axes = {right, up, cross(right, up)},
                      .half = {row[18], row[19], 0},
                      .spread = row[20]};
  }

  [[nodiscard]] GameRows read_rows(const DriverAnswer& answer) const {
    GameRows read;
    for (const Json& text : answer.result.at("texts").items()) read.texts.push_back(text.text());
    std::size_t width = kBodyColumns;
    for (const Watch& watch : watches_)
      width += static_cast<std::size_t>(std::max(watch.variable.size, 1));
    for (std::span<const double> rest = answer.rows; rest.size() >= width;
         rest = rest.subspan(width)) {
      const std::span<const double> variables = rest.subspan(kBodyColumns, width - kBodyColumns);
      read.rows.push_back({.pos = turned(vector_at(rest, 0)) + to_feet_,
                           .vel = turned(vector_at(rest, 3)),
                           .grounded = rest[6] != 0 && !info_.top_down,
                           .on_wall = rest[7] != 0,
                           .on_ceiling = rest[8] != 0,
                           .view = view_in(rest),
                           .variables = {variables.begin(), variables.end()}});
    }
    std::size_t column = 0;
    for (const Watch& watch : watches_) {
      if (!watch.names.empty()) name_states(read, column, watch.names);
      column += static_cast<std::size_t>(std::max(watch.variable.size, 1));
    }
    return read;
  }

  static void name_states(GameRows& read, std::size_t column,
                          const std::map<std::string, std::string>& names) {
    const std::size_t count = read.texts.size();
    for (std::size_t i = 0; i < count; ++i) {
      const auto named = names.find(read.texts[i]);
      read.texts.push_back(named == names.end() ? read.texts[i] : named->second);
    }
    for (GameRow& row : read.rows) row.variables[column] += static_cast<double>(count);
  }

  Jobs jobs_;
  DriverAnswer start_;
  const Json& survey_;
  int dims_;
  std::vector<Holder> holders_;
  Controls controls_;
  Parameters parameters_;
  std::vector<Watch> watches_;
  GameInfo info_;
  Vec3 to_feet_;
  bool slides_ = true;  ///< Whether `is_on_floor` and its like are kept up.

  mutable std::mutex mutex_;
  mutable std::set<std::string> acting_;
};

using SharedProject = std::shared_ptr<const Project>;

std::unique_ptr<Game> open_scene(const SharedProject& project, const GameSettings& settings,
                                 const std::string& warning = {}) {
  Jobs jobs(project, settings);
  const std::string node = settings.node.text.empty() ? find_player(jobs) : settings.node.text;
  return std::make_unique<GodotGame>(std::move(jobs), node, warning);
}

/// Plays the first level in place of a menu. Null if none starts by itself.
std::unique_ptr<Game> open_stand_in(const SharedProject& project, GameSettings settings,
                                    std::string_view cause) {
  constexpr std::size_t kMostTried = 4;
  std::vector<std::string> scenes = stand_ins_for_main_scene(*project);
  // The last is the player's own scene, which needs nothing that a menu would have set up.
  if (scenes.size() > kMostTried) scenes.erase(scenes.begin() + kMostTried - 1, scenes.end() - 1);
  std::string passed_over;
  for (const std::string& scene : scenes) {
    settings.scene.text = scene;
    try {
      return open_scene(
          project, settings,
          fmt::format("{}: {}, so {} is played; --scene or game.scene names another{}",
                      project->place("project.godot").text(), cause, scene, passed_over));
    } catch (const Error& error) {
      // A level may give the player other values than its own scene does.
      if (passed_over.empty())
        passed_over =
            fmt::format(". {} comes first, but does not play by itself: {}", scene, error.what());
    }
  }
  return nullptr;
}

}  // namespace

std::unique_ptr<Game> open_game(const GameSettings& settings, FileStore& files) {
  const SharedProject project = *files.cached<SharedProject>("godot:" + settings.godot.text, [&] {
    return std::make_shared<const Project>(settings.godot);
  });
  if (!settings.scene.text.empty() || !settings.node.text.empty())
    return open_scene(project, settings);
  if (project->setting("application", "run/main_scene").empty()) {
    std::unique_ptr<Game> game = open_stand_in(project, settings, "there is no main scene");
    return game ? std::move(game) : open_scene(project, settings);
  }
  try {
    return open_scene(project, settings);
  } catch (const NoPlayer&) {
    if (auto game = open_stand_in(project, settings, "the main scene has no player")) return game;
    throw;
  }
}

}  // namespace feelbench::godot
