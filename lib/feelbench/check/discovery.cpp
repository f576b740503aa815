#include "feelbench/check/discovery.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "feelbench/base/platform.hpp"
#include "feelbench/scenario/spec.hpp"
#include "feelbench/settings/document.hpp"

namespace feelbench {
namespace {

using TargetKind = CheckTarget::Kind;

/// A link that leads nowhere is there too.
bool is_there(const std::string& path) {
  std::error_code absent;
  return exists(symlink_status(platform::to_path(path), absent));
}

bool has_golden(const std::string& scenario) {
  return is_there(golden_path(scenario, kGoldenTrace)) ||
         is_there(golden_path(scenario, kGoldenMeasures));
}

/// Finds the files in folders, and tells scenarios from the files that they use.
class Discovery {
 public:
  void add_path(const std::string& path) {
    if (!exists(platform::to_path(path))) fail(Place::in(path), "there is no such file or folder");
    if (!is_directory(platform::to_path(path))) {
      // Reading it notes what it extends, but a pipe can be read only once.
      if (is_regular_file(platform::to_path(path))) classify(path);
      targets_.push_back({path});
      return;
    }
    std::vector<std::string> files;
    list(platform::to_path(path), files);
    std::sort(files.begin(), files.end());
    for (const std::string& file : files) add_file(file);
  }

  /// Expectations or goals that no scenario inherits would never be checked, so their file must
  /// stand as a scenario itself.
  std::vector<CheckTarget> finish() {
    for (const std::size_t index : parts_with_checks_) {
      if (!extended_.contains(real_path(targets_[index].path)))
        targets_[index].kind = TargetKind::scenario;
    }
    return std::move(targets_);
  }

 private:
  void list(const std::filesystem::path& folder, std::vector<std::string>& files) {
    if (!folders_.insert(real_path(platform::to_text(folder))).second) return;
    std::error_code error;
    std::vector<std::filesystem::path> entries(std::filesystem::directory_iterator(folder, error),
                                               {});
    if (error) fail({}, "cannot read {}: {}", platform::to_text(folder), error.message());
    std::sort(entries.begin(), entries.end());
    for (const std::filesystem::path& entry : entries) {
      if (platform::to_text(entry.filename()).starts_with('.')) continue;
      if (is_directory(entry, error)) {
        list(entry, files);
      } else if (!is_other(entry, error)) {
        files.push_back(platform::to_text(entry));
      }
    }
  }

  void add_file(const std::string& path) {
    const std::string extension = extension_of(path);
    if (extension == ".json" || (extension == ".jsonc" && has_golden(path))) {
      targets_.push_back({path, classify(path)});
    } else if (path.ends_with(kGoldenTrace)) {
      add_golden(path, path.substr(0, path.size() - kGoldenTrace.size()));
    } else if (path.ends_with(kGoldenMeasures)) {
      const std::string stem = path.substr(0, path.size() - kGoldenMeasures.size());
      if (!is_there(stem + std::string(kGoldenTrace))) add_golden(path, stem);
    } else if (std::error_code absent;
               extension.empty() && !exists(platform::to_path(path), absent)) {
      targets_.push_back({path, TargetKind::broken_link});
    }
  }

  void add_golden(const std::string& path, const std::string& stem) {
    if (!is_there(stem + ".json") && !is_there(stem + ".JSON") && !is_there(stem + ".jsonc"))
      targets_.push_back({path, TargetKind::orphan});
  }

  /// A file that cannot be read counts as a scenario, so that checking it reports the error.
  TargetKind classify(const std::string& path) try {
    Json document = Json::parse(read_text(path), path);
    const auto has = [&](std::string_view key) { return document.find(key) != nullptr; };
    if (!has("actors") && !has("extends") && !has("clock") && !has("expect") && !has("reach"))
      return has_golden(path) ? TargetKind::scenario : TargetKind::part;
    const Spec spec = Spec::from_json(std::move(document), path);
    for (const std::string& file : spec.files()->paths()) extended_.insert(real_path(file));
    if (spec.is_whole() || has_golden(path)) return TargetKind::scenario;
    spec.check_keys();
    if (find_given(spec.document(), "expect") != nullptr ||
        find_given(spec.document(), "reach") != nullptr)
      parts_with_checks_.push_back(targets_.size());
    return TargetKind::part;
  } catch (const Error&) {
    return TargetKind::scenario;
  }

  std::vector<CheckTarget> targets_;
  std::vector<std::size_t> parts_with_checks_;  ///< Indices of targets.
  std::set<std::string> folders_;               ///< Real paths, as are the next.
  std::set<std::string> extended_;
};

}  // namespace

std::string golden_path(const std::string& scenario, std::string_view ending) {
  return platform::to_text(platform::to_path(scenario).replace_extension(ending));
}

std::vector<CheckTarget> find_check_targets(const std::vector<std::string>& paths) {
  Discovery discovery;
  for (const std::string& path : paths) discovery.add_path(path);
  return discovery.finish();
}

}  // namespace feelbench
