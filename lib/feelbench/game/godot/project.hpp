#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/error.hpp"
#include "feelbench/game/godot/gdscript.hpp"
#include "feelbench/game/godot/hooks.hpp"
#include "feelbench/game/godot/text_resource.hpp"
#include "feelbench/game/mirror.hpp"

namespace feelbench::godot {

/// Edits by the path of their file.
using FileEdits = std::map<std::string, std::vector<TextEdit>>;

/// A Godot project's files as they are now, mirrored and imported. A "file" is a path from the
/// project's folder, and a "path" is Godot's, which starts with "res://". Safe to share between
/// threads.
class Project {
 public:
  explicit Project(const SourceText& folder);

  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] const std::string& engine() const { return engine_; }
  [[nodiscard]] const Mirror& mirror() const { return mirror_; }
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  [[nodiscard]] bool has(const std::string& file) const { return mirror_.hashes().contains(file); }
  /// Whether it lies in a folder that the editor passes over, as one with a .gdignore.
  [[nodiscard]] bool is_ignored(const std::string& file) const;
  /// The file that a "res://" or "uid://" path names; empty if there is none.
  [[nodiscard]] std::string file_of(std::string_view path) const;
  /// The file that an `ExtResource("id")` in `resource` stands for; empty if there is none.
  [[nodiscard]] std::string external_file(const TextResource& resource,
                                          const std::string& id) const;
  /// In the user's own folder, for messages.
  [[nodiscard]] Place place(const std::string& file, int line = 0) const;
  /// As `place`, for a line that Godot counts in a script or a resource.
  [[nodiscard]] Place place_of_path(const std::string& path, int line) const;

  /// Null unless it is a scene, a resource or project.godot, in Godot's text format.
  [[nodiscard]] const TextResource* resource(const std::string& file) const;
  [[nodiscard]] const std::map<std::string, TextResource>& resources() const { return resources_; }
  /// A value of project.godot, unquoted; empty if it is left at its default.
  [[nodiscard]] std::string setting(std::string_view section, std::string_view key) const;
  [[nodiscard]] const GdScript* script(const std::string& path) const;
  [[nodiscard]] const std::map<std::string, GdScript>& scripts() const { return scripts_; }
  /// Whether a script has a string with just these contents.
  [[nodiscard]] bool has_string(std::string_view text) const { return strings_.contains(text); }
  /// Whether a script might change the project's own files as it runs.
  [[nodiscard]] bool may_write() const { return may_write_; }

  /// The scripts, scenes and resources, and project.godot.
  [[nodiscard]] const ProjectTexts& texts() const { return texts_; }
  /// The files as the user would have them with these edits.
  [[nodiscard]] ProjectTexts texts_with(const FileEdits& edits) const;
  /// All that a workspace has in place of the mirror's files, to play with these edits.
  [[nodiscard]] ProjectTexts playable_with(FileEdits edits) const;
  /// The paths of scripts, scenes, resources and their parts, which a run may change in memory.
  [[nodiscard]] const std::vector<std::string>& changeable() const { return changeable_; }
  /// The paths of scripts after which an engine is not used again.
  [[nodiscard]] const std::vector<std::string>& unruly() const { return unruly_; }
  /// The paths of imported and generated resources, which stay loaded from run to run.
  [[nodiscard]] const std::vector<std::string>& assets() const { return assets_; }

 private:
  void read_files();
  void read_resource(const std::string& file);
  void read_scripts_through();
  void keep_noise_textures();
  [[nodiscard]] bool is_named(const std::string& file) const;
  [[nodiscard]] bool matters(const std::string& file) const;
  void mend_case_of_paths();
  void check_settings(int engine_minor);

  std::string folder_;
  std::string engine_;
  Mirror mirror_;
  std::uint64_t fingerprint_ = 0;
  std::vector<std::string> warnings_;

  std::set<std::string> ignored_folders_;
  ProjectTexts texts_;
  std::map<std::string, TextResource> resources_;
  std::map<std::string, GdScript> scripts_;
  std::map<std::string, std::string> files_by_uid_;
  std::map<std::string, std::string> files_by_lower_case_;
  std::set<std::string, std::less<>> strings_;
  std::set<std::string> named_;  ///< The files and folders that scripts and resources name.
  bool may_write_ = false;

  FileEdits hooks_;
  ProjectTexts added_;
  std::vector<std::string> changeable_;
  std::vector<std::string> unruly_;
  std::vector<std::string> assets_;
};

}  // namespace feelbench::godot
