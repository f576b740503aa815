#include "feelbench/game/unity/unity_game.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "feelbench/base/files.hpp"
#include "feelbench/base/hash.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/game/names.hpp"
#include "feelbench/game/unity/host.hpp"
#include "feelbench/settings/json_vector.hpp"

namespace feelbench::unity {
namespace {

/// Those that Rows.cs writes before the variables.
constexpr std::size_t kBodyColumns = 21;

Vec3 vector_at(std::span<const double> row, std::size_t first) {
  return {row[first], row[first + 1], row[first + 2]};
}

std::vector<std::string> texts_of(const Json& list) {
  std::vector<std::string> texts;
  for (const Json& item : list.items()) texts.push_back(item.text());
  return texts;
}

std::optional<CameraView> view_in(std::span<const double> row) {
  if (std::isnan(row[9])) return std::nullopt;
  const Vec3 right = vector_at(row, 12);
  const Vec3 up = vector_at(row, 15);
  return CameraView{.eye = vector_at(row, 9),
                    .axes = {right, up, cross(right, up)},
                    .half = {row[18], row[19], 0},
                    .spread = row[20]};
}

GameParameter read_parameter(const Json& found) {
  GameParameter parameter;
  for (const Json& name : found.at("names").items())
    parameter.full_names.push_back(spelled_for_scripts(name.text(), true));
  parameter.rank = static_cast<int>(found.at("rank").integer());
  parameter.value = found.at("value").number();
  parameter.type = static_cast<GameParameter::Type>(found.at("type").integer());
  parameter.must_be_whole = parameter.type == GameParameter::Type::integer;
  parameter.is_state = found.at("is_state").flag();
  parameter.is_read = found.at("is_read").flag();
  parameter.refusal = found.at("refusal").text();
  parameter.site = {.kind = static_cast<ValueSite::Kind>(found.at("kind").integer()),
                    .file = found.at("file").text(),
                    .line = static_cast<int>(found.at("line").integer()),
                    .begin = static_cast<std::size_t>(found.at("begin").integer()),
                    .end = static_cast<std::size_t>(found.at("end").integer()),
                    .before = found.at("before").text(),
                    .after = found.at("after").text(),
                    .is_formula = found.at("is_formula").flag()};
  return parameter;
}

/// As it is written at its site, where `old` stands now. C# spells flags out, and marks a float.
std::string literal_of(const GameParameter& parameter, double value, std::string_view old) {
  const ValueSite& site = parameter.site;
  const bool in_script = site.kind == ValueSite::Kind::script;
  if (in_script && parameter.type == GameParameter::Type::flag)
    return value != 0 ? "true" : "false";
  std::string text = site.before;
  append_number(text, value);
  const bool stays_whole = in_script && value == std::floor(value) && parse_number(old);
  return stays_whole ? text : text + site.after;
}

class UnityGame final : public Game {
 public:
  UnityGame(std::shared_ptr<const Project> project, const GameSettings& settings)
      : project_(std::move(project)),
        job_(Json::object({{"scene", settings.scene.text},
                           {"node", settings.node.text},
                           {"alone", settings.alone},
                           {"timeout", settings.timeout}})) {
    const HostAnswer start = run_job(project_, job_);
    const Json& survey = start.result;
    job_["plan"] = survey.at("plan");
    info_.engine = "unity";
    info_.folder = project_->folder();
    info_.scene = survey.at("scene").text();
    info_.node = survey.at("node").text();
    info_.dims = static_cast<int>(survey.at("dims").integer());
    info_.fixed_hz = survey.at("fixed_hz").number();
    const std::vector<Json>& size = survey.at("size").items();
    info_.body_size = {size[0].number(), size[1].number(), size[2].number()};
    info_.top_down = survey.at("top_down").flag();
    info_.view = view_in(start.rows);
    info_.warnings = texts_of(survey.at("warnings"));
    info_.inert = texts_of(survey.at("inert"));
    read_inputs(survey.at("inputs"));
    for (const Json& variable : survey.at("variables").items()) {
      const std::string& name = variable.at("name").text();
      info_.variables.push_back({name == "state" ? name : name_for_variable(name),
                                 static_cast<int>(variable.at("size").integer())});
    }
    for (const Json& parameter : survey.at("parameters").items()) {
      info_.parameters.push_back(read_parameter(parameter));
      parameter_keys_.push_back(parameter.at("key"));
    }
    name_parameters(info_.parameters);
    read_files(survey.at("files"));
    for (const Json& line : survey.at("statements").items()) {
      const ValueSite site{.file = line.at("file").text(),
                           .line = static_cast<int>(line.at("line").integer())};
      statements_.push_back({place_of(info_, site), texts_of(line.at("writes")),
                             texts_of(line.at("reads")), line.at("per_frame").flag()});
    }
  }

  [[nodiscard]] const GameInfo& info() const override { return info_; }

  [[nodiscard]] GameRows play(const GamePlay& play) const override {
    const HostAnswer answer = run_job(project_, job_for(play));
    GameRows read{.texts = texts_of(answer.result.at("texts")),
                  .warnings = texts_of(answer.result.at("warnings"))};
    std::size_t width = kBodyColumns;
    for (const GameVariable& variable : info_.variables)
      width += static_cast<std::size_t>(std::max(variable.size, 1));
    for (std::span<const double> row = answer.rows; row.size() >= width; row = row.subspan(width)) {
      const std::span<const double> variables = row.subspan(kBodyColumns, width - kBodyColumns);
      read.rows.push_back({.pos = vector_at(row, 0),
                           .vel = vector_at(row, 3),
                           .grounded = row[6] != 0,
                           .on_wall = row[7] != 0,
                           .on_ceiling = row[8] != 0,
                           .view = view_in(row),
                           .variables = {variables.begin(), variables.end()}});
    }
    return read;
  }

  [[nodiscard]] ProjectTexts files_with(const GameValues& values) const override {
    std::vector<std::pair<const GameParameter*, double>> changes;
    for (const auto& [name, value] : values) {
      const GameParameter& parameter = info_.parameters[index_of(name, value)];
      if (value != parameter.value) changes.emplace_back(&parameter, value);
    }
    std::ranges::sort(changes, std::greater{}, [](const auto& at) { return at.first->site.begin; });
    ProjectTexts changed;
    for (const auto& [parameter, value] : changes) {
      const ValueSite& site = parameter->site;
      std::string& text = changed.try_emplace(site.file, files_.at(site.file)).first->second;
      const std::size_t count = site.end - site.begin;
      text.replace(site.begin, count,
                   literal_of(*parameter, value, text.substr(site.begin, count)));
    }
    return changed;
  }

  [[nodiscard]] const ProjectTexts& files() const override { return files_; }
  [[nodiscard]] std::vector<GameStatement> statements() const override { return statements_; }

 private:
  void read_inputs(const Json& inputs) {
    info_.inputs = {{"mouse", true, true, 2}, {"mouse_motion", true, true, 2}};
    for (const Json& input : inputs.items()) {
      std::string name = spelled_for_scripts(input.at("name").text());
      if (is_word_of_timeline(name)) name += "_action";
      const bool is_taken = std::ranges::count(info_.inputs, name, &GameInput::name) > 0;
      if (is_taken) continue;
      info_.inputs.push_back({name, input.at("is_axis").flag(), input.at("is_used").flag(),
                              static_cast<int>(input.at("size").integer()),
                              input.at("is_analogue").flag()});
      input_keys_[name] = input.at("key").text();
    }
  }

  void read_files(const Json& paths) {
    Hasher fingerprint;
    for (const Json& path : paths.items()) {
      std::string& text = files_[path.text()];
      text = read_bytes(project_->mirror().source() / platform::to_path(path.text()));
      fingerprint.add(path.text());
      fingerprint.add(text);
    }
    info_.fingerprint = fingerprint.value();
  }

  /// Fails if the parameter cannot take the value.
  [[nodiscard]] std::size_t index_of(const std::string& name, double value) const {
    const GameParameter* parameter = find_game_parameter(info_, {name, {}});
    if (parameter == nullptr) fail(Place::in(info_.folder), "the game has no value '{}'", name);
    const bool is_real = parameter->type == GameParameter::Type::real;
    if (!std::isfinite(value) || (!is_real && value != std::floor(value))) {
      fail(place_of(info_, parameter->site), "'{}' is a {} number, and cannot be {}", name,
           is_real ? "finite" : "whole", value);
    }
    return static_cast<std::size_t>(parameter - info_.parameters.data());
  }

  [[nodiscard]] Json job_for(const GamePlay& play) const {
    Json job = job_;
    job["hz"] = play.hz;
    job["fixed_hz"] = play.fixed_hz;
    job["frames"] = play.frames;
    job["seed"] = play.seed % (1U << 31U);
    for (const auto& [name, value] : play.values) {
      job["values"].push(Json::object(
          {{"name", name}, {"key", parameter_keys_[index_of(name, value)]}, {"value", value}}));
    }
    for (const GamePlay::Change& change : play.input) {
      const auto key = input_keys_.find(change.input);
      job["input"].push(
          Json::list({change.frame, key == input_keys_.end() ? change.input : key->second,
                      change.value.x, change.value.y}));
    }
    if (play.position) job["position"] = json_vector(*play.position, 3);
    if (play.velocity) job["velocity"] = json_vector(*play.velocity, 3);
    if (!play.arena) return job;
    job["arena"] = Json::list();
    for (const GamePlay::Solid& solid : *play.arena) {
      if (solid.one_way && info_.dims == 3) fail({}, "Unity has no one-way solids in 3D");
      job["arena"].push(
          Json::list({json_vector(solid.min, 3), json_vector(solid.max, 3), solid.one_way}));
    }
    return job;
  }

  std::shared_ptr<const Project> project_;
  Json job_;  ///< What every job has.
  GameInfo info_;
  std::vector<Json> parameter_keys_;
  std::map<std::string, std::string> input_keys_;
  ProjectTexts files_;
  std::vector<GameStatement> statements_;
};

}  // namespace

std::unique_ptr<Game> open_game(const GameSettings& settings, FileStore& files) {
  using Shared = std::shared_ptr<const Project>;
  const Shared project = *files.cached<Shared>("unity:" + settings.unity.text, [&] {
    return std::make_shared<const Project>(settings.unity);
  });
  return std::make_unique<UnityGame>(project, settings);
}

}  // namespace feelbench::unity
