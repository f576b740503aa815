#include <algorithm>
#include <array>
#include <tuple>

#include "bindings.hpp"
#include "feelbench/game/binding.hpp"
#include "feelbench/game/names.hpp"
#include "feelbench/game/twins.hpp"
#include "feelbench/scenario/twin.hpp"

namespace feelbench::python {
namespace {

/// A scenario's game, as Python holds it.
struct HeldGame {
  std::shared_ptr<const Game> game;
  GameSettings settings;
};

std::optional<HeldGame> game_in(const Spec& spec) {
  const py::gil_scoped_release release;
  if (game_binder_for(spec.document(), *spec.files()) == nullptr) return std::nullopt;
  return HeldGame{open_game(spec.document(), *spec.files()), GameSettings::read(spec.document())};
}

/// Starts nothing.
std::optional<py::str> game_folder_in(const Spec& spec) {
  if (game_binder_for(spec.document(), *spec.files()) == nullptr) return std::nullopt;
  return to_str(GameSettings::read(spec.document()).folder().text);
}

/// The player's own come first, and the engine's last.
py::dict game_values(const HeldGame& held) {
  std::vector<GameParameter> parameters = held.game->info().parameters;
  std::stable_sort(parameters.begin(), parameters.end(),
                   [](const GameParameter& a, const GameParameter& b) { return a.rank < b.rank; });
  py::dict values;
  for (const GameParameter& parameter : parameters) {
    const ValueSite& site = parameter.site;
    if (!parameter.refusal.empty()) continue;
    values[to_str(parameter.name)] =
        py::make_tuple(parameter.value, parameter.type == GameParameter::Type::integer,
                       to_str(site.file), site.begin, site.end);
  }
  return values;
}

py::dict as_bytes(const std::map<std::string, std::string>& files) {
  py::dict texts;
  for (const auto& [file, text] : files) texts[to_str(file)] = py::bytes(text);
  return texts;
}

py::object describe_game(const HeldGame& held) {
  const GameInfo& info = held.game->info();
  const CameraView view = info.view.value_or(CameraView{});
  const auto listed = [](Vec3 v) { return Json::list({v.x, v.y, v.z}); };
  const Json seen = Json::object({{"size", listed(view.half * 2)},
                                  {"is_perspective", view.spread > 0},
                                  {"forward", listed(view.axes.look)}});
  return to_python(Json::object({{"view", info.view ? seen : Json()},
                                 {"engine", info.engine},
                                 {"actor", held.settings.actor},
                                 {"alone", held.settings.alone || held.settings.arena},
                                 {"arena", held.settings.arena},
                                 {"scene", info.scene},
                                 {"node", info.node},
                                 {"dims", info.dims},
                                 {"hz", info.hz},
                                 {"fingerprint", fmt::format("{:016x}", info.fingerprint)}}));
}

std::string anatomy_of(const HeldGame& held, py::handle request) {
  const Json asked = to_json(request, {});
  const py::gil_scoped_release release;
  return held.game->anatomy(asked).dump();
}

using InputChange = std::tuple<std::int64_t, std::string, double, double>;

/// Each row's position, velocity, eye, line of sight and variables, until the game ends; and the
/// texts.
py::tuple play_until_over(const HeldGame& held, std::int64_t frames, const GameValues& values,
                          const std::vector<InputChange>& input,
                          const std::optional<std::array<double, 3>>& position) {
  const GameInfo& info = held.game->info();
  GamePlay play{.hz = info.hz,
                .fixed_hz = info.fixed_hz,
                .frames = frames,
                .values = values,
                .may_end = true};
  for (const auto& [frame, name, x, y] : input) play.input.push_back({frame, name, {x, y, 0}});
  if (position) play.position = Vec3{(*position)[0], (*position)[1], (*position)[2]};
  GameRows played;
  {
    const py::gil_scoped_release release;
    played = held.game->play(play);
  }
  std::vector<std::vector<double>> rows;
  for (const GameRow& row : played.rows) {
    std::vector<double>& flat = rows.emplace_back();
    for (const Vec3 part : {row.pos, row.vel, row.view ? row.view->eye : Vec3{},
                            row.view ? row.view->axes.look : Vec3{}})
      flat.insert(flat.end(), {part.x, part.y, part.z});
    flat.insert(flat.end(), row.variables.begin(), row.variables.end());
  }
  return py::make_tuple(rows, played.texts);
}

}  // namespace

void bind_game(py::module_& module) {
  set_twin_maker([](const Json& scenario, const std::string& file) {
    const py::gil_scoped_acquire acquire;
    py::module_::import("feelbench.importing.twins").attr("cache_twin")(to_python(scenario), file);
  });
  module.def(
      "twin_of", [](const Spec& spec) { return twin_of(spec); },
      py::call_guard<py::gil_scoped_release>());
  module.def("game_scenario_with", [](const Spec& spec, py::handle timeline) {
    return to_python(game_scenario_with(spec, to_json(timeline, {}), 0));
  });
  py::class_<HeldGame>(module, "Game")
      .def_static("of", game_in)
      .def_static("folder_in", game_folder_in)
      .def("folder", [](const HeldGame& held) { return to_str(held.game->info().folder); })
      .def_static("digest_of_file", digest_of_file)
      .def("describe", describe_game)
      .def("anatomy", anatomy_of)
      .def("play_until_over", play_until_over)
      .def("variables",
           [](const HeldGame& held) {
             std::vector<std::pair<std::string, int>> sizes;
             for (const GameVariable& variable : held.game->info().variables)
               sizes.emplace_back(variable.name, variable.size);
             return sizes;
           })
      .def("values", game_values)
      .def("name_of",
           [](const HeldGame& held, const std::string& name) {
             const GameParameter* found = find_game_parameter(held.game->info(), {name, {}});
             return to_str(found != nullptr ? found->name : "");
           })
      .def("files", [](const HeldGame& held) { return as_bytes(held.game->files()); })
      .def("files_with", [](const HeldGame& held, const GameValues& values) {
        return as_bytes(held.game->files_with(values));
      });
}

}  // namespace feelbench::python
