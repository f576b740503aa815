#include "feelbench/scenario/grid_reader.hpp"
#include "feelbench/scenario/movingai.hpp"
#include "feelbench/scenario/world_reader.hpp"

namespace feelbench {
namespace {

std::shared_ptr<const World> world_of_level(const std::string& path, FileStore& files) {
  const Json keys = Json::object({{"level", path}});
  SettingsContext context{.dims = 2};
  Setting world(keys, context);
  return read_world(world, files);
}

}  // namespace

Grid load_grid(const std::string& path) {
  if (extension_of(path) == ".map") return movingai::parse_map(read_text(path), path);
  FileStore files;
  const std::shared_ptr<const World> world = world_of_level(path, files);
  if (world->grid() == nullptr) fail(Place::in(path), "it has no grid");
  return *world->grid();
}

}  // namespace feelbench
