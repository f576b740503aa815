#include "feelbench/kernel/model.hpp"
#include "feelbench/scenario/spec.hpp"
#include "feelbench/world/grid_reader.hpp"
#include "feelbench/world/movingai.hpp"
#include "feelbench/world/world_reader.hpp"

namespace feelbench {
namespace {

std::shared_ptr<const World> world_of_level(const std::string& path, FileStore& files) {
  const Json keys = Json::object({{"level", path}});
  SettingsContext context{.dims = 2};
  Setting world(keys, context);
  return read_world(world, files);
}

/// Tiled also saves its maps as .json, but never with these keys.
bool is_scenario_file(const std::string& path, FileStore& files) {
  if (extension_of(path) != ".json") return false;
  const Json document = Json::parse(files.text(path), path);
  return document.find("world") != nullptr || document.find("extends") != nullptr ||
         document.find("actors") != nullptr;
}

std::shared_ptr<const World> world_of_scenario(const std::string& path) {
  const Spec spec = Spec::load(path);
  // A file that others extend may have no clock.
  const std::vector<Override> clock{{"clock.frames", 1}};
  return (spec.is_whole() ? spec.bind() : spec.bind(clock)).model->world;
}

}  // namespace

Grid load_grid(const std::string& path) {
  if (extension_of(path) == ".map") return movingai::parse_map(read_text(path), path);
  FileStore files;
  const std::shared_ptr<const World> world =
      is_scenario_file(path, files) ? world_of_scenario(path) : world_of_level(path, files);
  if (world->grid() == nullptr) fail(Place::in(path), "it has no grid");
  return *world->grid();
}

}  // namespace feelbench
