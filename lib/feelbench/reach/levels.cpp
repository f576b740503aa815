#include "feelbench/reach/levels.hpp"

#include <algorithm>
#include <filesystem>

#include "feelbench/base/files.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/measures/run.hpp"
#include "feelbench/motion/collider.hpp"
#include "feelbench/scenario/merge.hpp"
#include "feelbench/settings/json_vector.hpp"
#include "feelbench/world/grid.hpp"
#include "feelbench/world/levels/level_world.hpp"
#include "feelbench/world/meshes/mesh_level.hpp"
#include "feelbench/world/start_position.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench::reach {
namespace {

namespace fs = std::filesystem;

std::string absolute_file(const SourceText& path) {
  return real_path(resolve_path(path.place.file ? *path.place.file : "", path.text));
}

const Json& level_of(const Spec& spec) {
  const Json* world = find_given(spec.document(), "world");
  const Json* level = world != nullptr ? find_given(*world, "level") : nullptr;
  if (level == nullptr)
    fail(Place::in(spec.name()), "to search other levels, the scenario needs a `world.level`");
  return *level;
}

std::string own_file(const Spec& spec) {
  const Json& level = level_of(spec);
  return absolute_file((level.is_text() ? level : level.at("file")).source());
}

std::vector<ProjectLevel> levels_in(const std::string& file, const Place& place, FileStore& files) {
  const std::string stem = fs::path(file).stem().string();
  if (meshes::is_mesh_file(file) || extension_of(file) == ".map") return {{stem, file, ""}};
  const auto project = levels::load_level_file({file, place}, files);
  if (project->format != "ldtk") return {{stem, file, ""}};
  std::vector<ProjectLevel> found;
  for (const levels::Level& level : project->levels) {
    const std::string name = level.world.empty() ? level.name : level.world + "/" + level.name;
    found.push_back({name, file, name});
  }
  return found;
}

/// Of JSON files, only those that are maps, since scenarios and tilesets lie beside them.
std::vector<std::string> files_like(const fs::path& folder, const std::string& pattern) {
  std::vector<std::string> found;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const std::string file = entry.path().string();
    if (!matches_pattern(entry.path().filename().string(), pattern)) continue;
    if (extension_of(file) != ".json" ||
        FileStore().text(file).find("\"layers\"") != std::string::npos)
      found.push_back(file);
  }
  std::ranges::sort(found);
  return found;
}

std::vector<std::string> files_named(const SourceText& pattern, const std::string& own) {
  const std::string alike = "*" + fs::path(own).extension().string();
  if (pattern.text == "*") return files_like(fs::path(own).parent_path(), alike);
  const fs::path path = absolute_file(pattern);
  if (fs::is_directory(path)) return files_like(path, alike);
  if (path.extension() != ".world") return files_like(path.parent_path(), path.filename().string());
  std::vector<std::string> found;
  const Json world = Json::parse(FileStore().text(path.string(), pattern.place), path.string());
  for (const Json& map : world.at("maps").items())
    found.push_back(absolute_file(map.at("fileName").source()));
  return found;
}

/// Where a player comes in from the next level: the first open cell of the border.
std::optional<Vec3> find_opening(const Grid& grid) {
  std::vector<Cell> border;
  for (const int x : {0, grid.width() - 1}) {
    for (int y = grid.height() - 1; y >= 0; --y) border.push_back({x, y});
  }
  for (const int y : {0, grid.height() - 1}) {
    for (int x = 0; x < grid.width(); ++x) border.push_back({x, y});
  }
  const auto open = std::ranges::find_if(border, [&](Cell cell) { return grid.is_open(cell); });
  return open == border.end() ? std::nullopt : std::optional(grid.centre(*open));
}

bool is_own(const ProjectLevel& level, const Spec& spec) {
  if (level.file != own_file(spec)) return false;
  if (level.name.empty()) return true;
  const Json* name = level_of(spec).find("name");
  const auto project = levels::load_level_file({level.file, {}}, *spec.files());
  return &levels::find_level(*project, {level.name, {}}) ==
         &levels::find_level(*project,
                             name != nullptr && name->is_text() ? name->source() : SourceText{});
}

}  // namespace

std::vector<ProjectLevel> find_levels(const Spec& spec, const std::vector<SourceText>& patterns) {
  FileStore& files = *spec.files();
  const std::string own = own_file(spec);
  const std::vector<ProjectLevel> project = levels_in(own, level_of(spec).place, files);
  std::vector<ProjectLevel> found;
  for (const SourceText& pattern : patterns) {
    const std::size_t known = found.size();
    for (const ProjectLevel& level : project) {
      const std::string bare = level.name.substr(level.name.find('/') + 1);
      if (!level.name.empty() &&
          (matches_pattern(level.name, pattern.text) || matches_pattern(bare, pattern.text)))
        found.push_back(level);
    }
    if (found.size() > known) continue;
    for (const std::string& file : files_named(pattern, own))
      std::ranges::copy(levels_in(real_path(file), pattern.place, files),
                        std::back_inserter(found));
    if (found.size() > known) continue;
    std::vector<std::string> names;
    for (const ProjectLevel& level : project) names.push_back(level.title);
    fail(pattern.place, "'{}' names no level of {} and no level file{}", pattern.text,
         fs::path(own).filename().string(), suggest(pattern.text, names));
  }
  return found;
}

void choose_start(ProjectLevel& level, const Spec& spec, const std::string& actor) {
  if (is_own(level, spec)) {
    level.start = "where the scenario puts it";
    return;
  }
  const int dims = spec.bind().model->dims;
  level.position = json_vector({}, dims);
  const Setup setup = in_level(spec, level, actor).bind();
  const World& world = *setup.model->world;
  const Json* written = find_given(spec.document().at("actors").at(actor), "position");
  const Marker* marker = start_marker(world.definition());
  const bool has_own =
      written != nullptr && written->is_text() && world.find_marker(written->text());
  if (has_own || (marker != nullptr && (dims == 3 || world.grid() == nullptr))) {
    level.position = has_own ? written->text() : marker->name;
    level.start = "at the marker " + level.position.text();
    return;
  }
  const Grid* grid = world.grid();
  if (dims == 3 || grid == nullptr)
    fail(Place::in(level.file),
         "the level has no marker such as Player or start, for {} to start at", actor);

  WorldDefinition marked = world.definition();
  const std::optional<Vec3> opening = marker != nullptr ? std::nullopt : find_opening(*grid);
  if (opening) marked.markers.push_back({"start", *opening});
  level.start = marker != nullptr ? "by the marker " + marker->name
                : opening         ? "by an opening in its border, as it has no start marker"
                                  : "at the bottom left, as it has no start marker";
  const Actor& player = *setup.model->find_actor(actor);
  const StartQuery query{{grid->position(0, grid->height()), grid->position(grid->width(), 0)},
                         grid->placement.cell_width,
                         player.components.find<Collider>()->starting_bounds().size(),
                         0.0};
  const std::optional<StartPosition> start = find_start(marked, query);
  if (!start) fail(Place::in(level.file), "the level has no ground with room for {}", actor);
  level.position = json_vector(start->feet, dims);
}

Spec in_level(const Spec& spec, const ProjectLevel& level, const std::string& actor) {
  Json document = spec.document();
  Json& settings = document["world"]["level"];
  if (!settings.is_object()) settings = Json::object();
  settings["file"] = level.file;
  settings.erase("name");
  if (!level.name.empty()) settings["name"] = level.name;
  if (!level.position.is_null()) document["actors"][actor]["position"] = level.position;
  // These speak of the scenario's own level.
  for (const std::string_view key : {"expect", "reach"}) document.erase(key);
  return Spec::from_json(std::move(document), spec.name(), spec.files());
}

}  // namespace feelbench::reach
