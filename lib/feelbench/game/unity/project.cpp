#include "feelbench/game/unity/project.hpp"

#include <algorithm>

#include "feelbench/base/hash.hpp"
#include "feelbench/scenario/game_settings.hpp"

namespace feelbench::unity {
namespace {

const std::string& checked_folder(const SourceText& folder) {
  if (!is_unity_project(folder.text))
    fail(folder.place, "{} is no Unity project: it has no folder Assets", folder.text);
  return folder.text;
}

/// Unity itself passes over these.
bool is_skipped(std::string_view folder) {
  return folder.ends_with("~/") || folder.ends_with("/Editor/") || folder == "Editor/";
}

}  // namespace

Project::Project(const SourceText& folder)
    : folder_(checked_folder(folder)),
      mirror_(folder_, "unity"),
      listing_(list_files()),
      dotnet_(Dotnet::find(folder.place)) {
  const platform::File lock = mirror_.lock();
  mirror_.note_source();
}

Project::Listing Project::list_files() const {
  const std::filesystem::path& top = mirror_.source();
  const bool is_whole = std::filesystem::is_directory(top / "Assets");
  std::vector<std::string> files = mirror_.list_source([&](std::string_view folder) {
    return !is_skipped(folder) && (!is_whole || folder.starts_with("Assets/") ||
                                   folder.starts_with("Packages/") || folder == "ProjectSettings/");
  });
  if (is_whole)
    std::erase_if(files,
                  [](const std::string& file) { return file.find('/') == std::string::npos; });
  std::ranges::sort(files);
  Listing listing;
  Hasher stamp;
  for (const std::string& file : files) {
    listing.files.push(file);
    // A trace or a scenario may be written among the assets while the game is open.
    if (!is_unity_file(file)) continue;
    stamp.add(file);
    stamp.add(platform::file_stamp(platform::to_text(top / platform::to_path(file))));
  }
  listing.stamp = stamp.value();
  return listing;
}

Json Project::describe() const {
  if (list_files().stamp != listing_.stamp)
    fail(Place::in(folder_), "the project has changed since it was loaded; load it again");
  return Json::object({{"folder", platform::to_text(mirror_.source())},
                       {"shown", folder_},
                       {"cache", platform::to_text(mirror_.home())},
                       {"dotnet", dotnet_.program},
                       {"roslyn", dotnet_.roslyn},
                       {"native", dotnet_.native},
                       {"files", listing_.files}});
}

}  // namespace feelbench::unity
