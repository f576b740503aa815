#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/function_ref.hpp"
#include "feelbench/base/platform.hpp"

namespace feelbench {

/// Files' whole texts, by their paths from a project's folder.
using ProjectTexts = std::map<std::string, std::string>;

/// A file's bytes as they are. Fails if it cannot be read.
std::string read_bytes(const std::filesystem::path& path);
/// Replaces the file rather than its contents, which a hard link may share.
void write_bytes(const std::filesystem::path& path, std::string_view bytes);

/// Where feelbench keeps what it can make again.
std::filesystem::path cache_folder();
/// Waits until no other thread or process holds it. `work` is what the holder prepares.
platform::File wait_for_lock(const std::filesystem::path& path, const std::string& work);

/// A copy of a project in the user's cache. An engine may do as it likes there.
class Mirror {
 public:
  /// Each `engine` has a copy of its own.
  Mirror(const std::string& source, const std::string& engine);

  /// Waits until no other thread or process is changing or copying the mirror.
  [[nodiscard]] platform::File lock() const;
  /// The project's own files, in the folders that are not hidden and that `enters` accepts.
  [[nodiscard]] std::vector<std::string> list_source(
      FunctionRef<bool(std::string_view folder)> enters) const;
  /// Under the lock: records whose home this is, so that it goes when the project does.
  void note_source() const;
  /// Under the lock: copies what has changed in the project, and removes what is gone. Hidden
  /// folders are left out.
  void refresh();
  /// Drops from `hashes` the files that cannot change how the game plays.
  void narrow_to(FunctionRef<bool(const std::string&)> matters);
  /// Under the lock: whether nobody has refreshed it to other contents since.
  [[nodiscard]] bool is_current() const;

  [[nodiscard]] const std::filesystem::path& source() const { return source_; }
  /// For files about the mirror.
  [[nodiscard]] const std::filesystem::path& home() const { return home_; }
  [[nodiscard]] std::filesystem::path project() const { return home_ / "project"; }
  /// A hash of each of the project's files, by its path from the folder.
  [[nodiscard]] const std::map<std::string, std::uint64_t>& hashes() const { return hashes_; }

 private:
  std::filesystem::path source_;
  std::filesystem::path home_;
  std::map<std::string, std::uint64_t> hashes_;
};

/// A folder in which one engine process plays: a copy of a mirror with some files replaced, and an
/// empty home for what the game saves. It is locked while this lives, and later used again.
class Workspace {
 public:
  /// Files for which `is_shared` holds are hard links: large ones, which no game writes.
  Workspace(const Mirror& mirror, bool (*is_shared)(std::string_view path));

  /// Makes the copy equal to the mirror with `texts` laid over it. Trusts what it has not replaced
  /// since it last looked, unless the game `may_have_written`.
  void prepare(const ProjectTexts& texts, bool may_have_written);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path project() const { return folder_ / "project"; }
  /// The variables that move a program's saved games, settings and caches to `folder`.
  static std::map<std::string, std::string> home_variables(const std::filesystem::path& folder);

 private:
  void copy_mirror(const ProjectTexts& texts);
  void restore(const std::string& path) const;

  const Mirror& mirror_;
  bool (*is_shared_)(std::string_view);
  std::filesystem::path folder_;
  platform::File lock_;
  bool copied_ = false;
  ProjectTexts laid_;
};

}  // namespace feelbench
