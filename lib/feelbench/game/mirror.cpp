#include "feelbench/game/mirror.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <set>
#include <thread>
#include <vector>

#include "feelbench/base/error.hpp"
#include "feelbench/base/function_ref.hpp"
#include "feelbench/base/hash.hpp"
#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/game/progress.hpp"

namespace feelbench {
namespace {

namespace fs = std::filesystem;
using platform::to_path;
using platform::to_text;

[[noreturn]] void fail_on_file(std::string_view verb, const fs::path& path) {
  fail({}, "cannot {} {}: {}", verb, to_text(path), std::generic_category().message(errno));
}

void read_in_parts(const fs::path& path, FunctionRef<void(std::string_view)> take) {
  const platform::File file = platform::open_file(to_text(path), "rb");
  if (!file) fail_on_file("read", path);
  std::array<char, 1 << 16> part{};
  while (const std::size_t count = std::fread(part.data(), 1, part.size(), file.get()))
    take({part.data(), count});
  if (std::ferror(file.get()) != 0) fail_on_file("read", path);
}

platform::File create_anew(const fs::path& path) {
  // A folder may have become a file, or the other way about.
  fs::remove_all(path);
  fs::create_directories(path.parent_path());
  platform::File file = platform::open_file(to_text(path), "wb");
  if (!file) fail_on_file("write", path);
  return file;
}

void append_bytes(std::FILE* file, std::string_view bytes, const fs::path& path) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() || std::fflush(file) != 0)
    fail_on_file("write", path);
}

std::uint64_t copy_and_hash(const fs::path& from, const fs::path& to) {
  const platform::File copy = create_anew(to);
  Hasher hash;
  read_in_parts(from, [&](std::string_view part) {
    hash.add(part);
    append_bytes(copy.get(), part, to);
  });
  return hash.value();
}

platform::File try_to_lock(const fs::path& path) {
  fs::create_directories(path.parent_path());
  platform::File file = platform::open_file(to_text(path), "ab");
  if (!file) fail_on_file("write", path);
  if (!platform::try_lock(file.get(), to_text(path))) file.reset();
  return file;
}

/// Those of projects that have been moved or deleted would otherwise pile up.
void remove_orphaned_mirrors(const fs::path& mirrors) {
  std::error_code ignored;
  for (const fs::directory_entry& mirror : fs::directory_iterator(mirrors, ignored)) {
    try {
      if (!fs::exists(to_path(read_bytes(mirror.path() / "source"))))
        fs::remove_all(mirror.path(), ignored);
    } catch (const std::runtime_error&) {
      continue;  // Another process is making or removing it.
    }
  }
}

/// Lists a project's files. Links are followed, except round in a circle.
class ProjectWalk {
 public:
  ProjectWalk(const fs::path& top, const fs::path& cache,
              FunctionRef<bool(std::string_view)> enters)
      : enters_(enters), open_{cache} {
    add(top, "");
  }

  std::vector<std::string> files;

 private:
  void add(const fs::path& folder, const std::string& prefix) {
    const fs::path real = fs::canonical(folder);
    if (std::find(open_.begin(), open_.end(), real) != open_.end()) return;
    open_.push_back(real);
    for (const fs::directory_entry& entry :
         fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
      const std::string name = to_text(entry.path().filename());
      if (std::error_code broken; entry.is_regular_file(broken)) {
        if (name.find('\n') == std::string::npos) files.push_back(prefix + name);
      } else if (entry.is_directory(broken) && !name.starts_with('.') &&
                 enters_(prefix + name + "/")) {
        add(entry.path(), prefix + name + "/");
      }
      if (std::ssize(files) > limits::kProjectFiles) {
        fail(Place::in(to_text(open_[1])), "the project passes the limit of {} files",
             limits::kProjectFiles);
      }
    }
    open_.pop_back();
  }

  FunctionRef<bool(std::string_view)> enters_;
  std::vector<fs::path> open_;
};

struct CopiedFile {
  std::string stamp;
  std::uint64_t hash = 0;
  bool operator==(const CopiedFile&) const = default;
};
using Manifest = std::map<std::string, CopiedFile>;

/// Each line is "STAMP HASH PATH".
Manifest read_manifest(const fs::path& path) {
  Manifest manifest;
  const std::string text = fs::exists(path) ? read_bytes(path) : "";
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> words = split(line, ' ');
    if (words.size() < 3) continue;
    manifest[std::string(line.substr(words[0].size() + words[1].size() + 2))] = {
        std::string(words[0]), std::stoull(std::string(words[1]))};
  }
  return manifest;
}

std::set<std::string> files_under(const fs::path& folder) {
  std::set<std::string> files;
  const std::size_t skipped = to_text(folder).size() + 1;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_directory()) files.insert(to_text(entry.path()).substr(skipped));
  }
  return files;
}

}  // namespace

std::string read_bytes(const fs::path& path) {
  std::string bytes;
  read_in_parts(path, [&](std::string_view part) { bytes += part; });
  return bytes;
}

void write_bytes(const fs::path& path, std::string_view bytes) {
  append_bytes(create_anew(path).get(), bytes, path);
}

fs::path cache_folder() {
  const std::string chosen = platform::environment("FEELBENCH_CACHE");
  const std::string usual = platform::cache_folder();
  if (chosen.empty() && usual.empty())
    fail({}, "there is no folder for the game's copy; name one in FEELBENCH_CACHE");
  return fs::absolute(chosen.empty() ? to_path(usual) / "feelbench" : to_path(chosen));
}

platform::File wait_for_lock(const fs::path& path, const std::string& work) {
  Progress progress("waiting for another feelbench that is preparing " + work);
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
    if (platform::File file = try_to_lock(path)) return file;
    progress.tick();
  }
}

Mirror::Mirror(const std::string& source, const std::string& engine)
    : source_(fs::canonical(to_path(source))) {
  Hasher key;
  key.add(to_text(source_));
  key.add(engine);
  home_ = fs::weakly_canonical(cache_folder() / "games") / fmt::format("{:016x}", key.value());
}

platform::File Mirror::lock() const { return wait_for_lock(home_ / "lock", to_text(source_)); }

std::vector<std::string> Mirror::list_source(FunctionRef<bool(std::string_view)> enters) const {
  return ProjectWalk(source_, home_.parent_path(), enters).files;
}

void Mirror::note_source() const {
  if (fs::exists(home_ / "source")) return;
  remove_orphaned_mirrors(home_.parent_path());
  write_bytes(home_ / "source.new", to_text(source_));
  fs::rename(home_ / "source.new", home_ / "source");
}

void Mirror::refresh() {
  const fs::path listed = home_ / "manifest";
  if (!fs::exists(listed)) {
    // There is none while files are copied, so whatever is here was left half done.
    fs::remove_all(project());
    note_source();
  }
  const Manifest before = read_manifest(listed);
  Manifest now;
  for (std::string& file : list_source([](std::string_view) { return true; })) {
    std::string stamp = platform::file_stamp(to_text(source_ / to_path(file)));
    const auto known = before.find(file);
    if (stamp.empty()) continue;  // An editor's temporary file, gone already.
    const bool same = known != before.end() && known->second.stamp == stamp;
    now[std::move(file)] = same ? known->second : CopiedFile{stamp};
  }
  if (now != before) {
    fs::remove(listed);
    for (const auto& [file, copied] : before) {
      if (!now.contains(file)) fs::remove(project() / to_path(file));
    }
    Progress progress("copying " + to_text(source_));
    std::string text;
    for (auto& [file, copied] : now) {
      if (copied.hash == 0)
        copied.hash = copy_and_hash(source_ / to_path(file), project() / to_path(file));
      text += fmt::format("{} {} {}\n", copied.stamp, copied.hash, file);
      progress.tick();
    }
    write_bytes(home_ / "manifest.new", text);
    fs::rename(home_ / "manifest.new", listed);
  }
  hashes_.clear();
  for (const auto& [file, copied] : now) hashes_[file] = copied.hash;
}

void Mirror::narrow_to(FunctionRef<bool(const std::string&)> matters) {
  std::erase_if(hashes_, [&](const auto& file) { return !matters(file.first); });
}

bool Mirror::is_current() const {
  const Manifest now = read_manifest(home_ / "manifest");
  return std::all_of(hashes_.begin(), hashes_.end(), [&](const auto& file) {
    const auto found = now.find(file.first);
    return found != now.end() && found->second.hash == file.second;
  });
}

Workspace::Workspace(const Mirror& mirror, bool (*is_shared)(std::string_view))
    : mirror_(mirror), is_shared_(is_shared) {
  for (int number = 0; !lock_; ++number) {
    folder_ = mirror.home() / fmt::format("workspace{}", number);
    lock_ = try_to_lock(folder_ / "lock");
  }
}

std::map<std::string, std::string> Workspace::home_variables(const fs::path& folder) {
  const std::string home = to_text(folder / "home");
  fs::create_directories(to_path(home));
  return {{"HOME", home},          {"APPDATA", home},         {"LOCALAPPDATA", home},
          {"XDG_DATA_HOME", home}, {"XDG_CONFIG_HOME", home}, {"XDG_CACHE_HOME", home}};
}

void Workspace::prepare(const ProjectTexts& texts, bool may_have_written) {
  if (!copied_ || may_have_written) {
    copy_mirror(texts);
  } else {
    for (const auto& [path, text] : laid_) {
      if (!texts.contains(path)) restore(path);
    }
    for (const auto& [path, text] : texts) {
      const auto laid = laid_.find(path);
      if (laid == laid_.end() || laid->second != text) write_bytes(project() / to_path(path), text);
    }
  }
  laid_ = texts;
  copied_ = true;
}

void Workspace::copy_mirror(const ProjectTexts& texts) {
  const platform::File lock = mirror_.lock();
  if (!mirror_.is_current()) {
    fail(Place::in(to_text(mirror_.source())),
         "the project has changed since the scenario was loaded; load it again");
  }
  fs::create_directories(project());
  const std::set<std::string> wanted = files_under(mirror_.project());
  const std::set<std::string> present = files_under(project());
  for (const std::string& path : present) {
    if (!wanted.contains(path) && !texts.contains(path)) fs::remove(project() / to_path(path));
  }
  for (const std::string& path : wanted) {
    if (texts.contains(path)) continue;
    const fs::path original = mirror_.project() / to_path(path);
    const fs::path own = project() / to_path(path);
    if (!present.contains(path) || fs::file_size(own) != fs::file_size(original) ||
        fs::last_write_time(own) != fs::last_write_time(original))
      restore(path);
  }
  for (const auto& [path, text] : texts) {
    const fs::path own = project() / to_path(path);
    if (!present.contains(path) || read_bytes(own) != text) write_bytes(own, text);
  }
}

void Workspace::restore(const std::string& path) const {
  const fs::path original = mirror_.project() / to_path(path);
  const fs::path own = project() / to_path(path);
  fs::remove_all(own);
  fs::create_directories(own.parent_path());
  if (is_shared_(path)) {
    std::error_code unsupported;
    fs::create_hard_link(original, own, unsupported);
    if (!unsupported) return;
  }
  fs::copy_file(original, own);
  fs::last_write_time(own, fs::last_write_time(original));
}

}  // namespace feelbench
