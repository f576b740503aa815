#include <algorithm>

#include "bindings.hpp"
#include "feelbench/game/binding.hpp"
#include "feelbench/game/names.hpp"

namespace feelbench::python {
namespace {

/// A scenario's game, as Python holds it.
struct HeldGame {
  std::shared_ptr<const Game> game;
};

std::optional<HeldGame> game_in(const Spec& spec) {
  const py::gil_scoped_release release;
  if (game_binder_for(spec.document(), *spec.files()) == nullptr) return std::nullopt;
  return HeldGame{open_game(spec.document(), *spec.files())};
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

}  // namespace

void bind_game(py::module_& module) {
  py::class_<HeldGame>(module, "Game")
      .def_static("of", game_in)
      .def_static("folder_in", game_folder_in)
      .def("folder", [](const HeldGame& held) { return to_str(held.game->info().folder); })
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
