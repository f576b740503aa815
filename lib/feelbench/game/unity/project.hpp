#pragma once

#include <cstdint>
#include <string>

#include "feelbench/game/mirror.hpp"
#include "feelbench/game/unity/dotnet.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench::unity {

/// The list of a Unity project's files, as it was when it was opened. Hosts read the files
/// themselves, and never write them.
class Project {
 public:
  explicit Project(const SourceText& folder);

  /// As the user wrote it.
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] const Dotnet& dotnet() const { return dotnet_; }
  /// Only its home is used, for compiled scripts and workspaces.
  [[nodiscard]] const Mirror& mirror() const { return mirror_; }
  /// Changes whenever a file does.
  [[nodiscard]] std::uint64_t stamp() const { return listing_.stamp; }
  /// What a host needs to start. Fails if a file has changed since the project was opened.
  [[nodiscard]] Json describe() const;

 private:
  struct Listing {
    Json files = Json::list();
    std::uint64_t stamp = 0;
  };
  [[nodiscard]] Listing list_files() const;

  std::string folder_;
  Mirror mirror_;
  Listing listing_;
  Dotnet dotnet_;
};

}  // namespace feelbench::unity
