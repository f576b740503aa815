#include "feelbench/kernel/scene.hpp"

#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/settings/json_vector.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench {
namespace {

Json actor_entry(const Actor& actor) {
  Json inputs = Json::list();
  for (const InputChannel& input : actor.input->channels()) {
    inputs.push(
        Json::object({{"name", input.name}, {"size", input.size}, {"button", input.is_button}}));
  }
  return Json::object({{"name", actor.name},
                       {"mover", actor.mover_name},
                       {"on_grid", actor.traits.on_grid},
                       {"recorded", static_cast<bool>(actor.playback)},
                       {"inputs", inputs}});
}

Json marker_entry(const Marker& marker, int dims) {
  Json entry = Json::object({{"name", marker.name}});
  entry["position"] = json_vector(marker.position, dims);
  return entry;
}

}  // namespace

Json describe_scene(const Model& model) {
  Json scene = Json::object({{"description", model.description},
                             {"dims", model.dims},
                             {"unit", model.unit()},
                             {"hz", model.clock.hz()},
                             {"frames", model.clock.frames()},
                             {"actors", Json::list()},
                             {"markers", Json::list()}});
  for (const auto& actor : model.actors) scene["actors"].push(actor_entry(*actor));
  for (const Marker& marker : model.world->definition().markers) {
    scene["markers"].push(marker_entry(marker, model.dims));
  }
  for (const auto& system : model.systems) system->describe(scene);
  return scene;
}

}  // namespace feelbench
