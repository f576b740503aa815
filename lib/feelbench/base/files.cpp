#include "feelbench/base/files.hpp"

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <utility>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/platform.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/base/text_stream.hpp"

namespace feelbench {
namespace {

namespace fs = std::filesystem;

/// Room for the last read, which finds nothing.
constexpr std::uintmax_t kSpareBytes = 1 << 16;

void check_line_count(const std::string& text, const std::string& path) {
  if (std::ssize(text) <= limits::kLines) return;
  for (const char ending : {'\n', '\r'}) {
    if (std::count(text.begin(), text.end(), ending) > limits::kLines)
      fail(Place::in(path), "the file has more than the limit of {} lines", limits::kLines);
  }
}

std::string read_whole(const std::string& path, const Place& named_at,
                       bool (TextStream::*append)(std::string&)) {
  TextStream stream(path, named_at);
  const auto check_size = [&](std::uintmax_t bytes) {
    if (bytes > limits::kFileBytes) {
      fail(named_at, "{} is larger than the file size limit of {} MiB", path,
           limits::kFileBytes >> 20);
    }
  };
  std::string text;
  std::error_code not_regular;
  if (const auto bytes = fs::file_size(platform::to_path(path), not_regular); !not_regular) {
    check_size(bytes);
    text.reserve(bytes + kSpareBytes);
  }
  while ((stream.*append)(text)) check_size(text.size());
  return text;
}

std::string read_bytes(const std::string& path, const Place& named_at) {
  return read_whole(path, named_at, &TextStream::append_bytes_to);
}

}  // namespace

std::string read_text(const std::string& path, const Place& named_at) {
  std::string text = read_whole(path, named_at, &TextStream::append_to);
  check_line_count(text, path);
  return text;
}

std::string resolve_path(const std::string& base, std::string_view path) {
  std::string slashed(path);
  std::replace(slashed.begin(), slashed.end(), '\\', '/');
  fs::path resolved;
  for (const fs::path& part : platform::to_path(base).parent_path() / platform::to_path(slashed)) {
    std::error_code absent;
    if (part == ".." && resolved.has_filename() && resolved.filename() != ".." &&
        !fs::is_symlink(resolved, absent)) {
      resolved = resolved.parent_path();
    } else if (part != ".") {
      resolved /= part;
    }
  }
  return platform::to_text(resolved);
}

std::string real_path(const std::string& path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  fs::path real = fs::absolute(platform::to_path(path), error);
  for (int links = 0; fs::is_symlink(real, error); ++links) {
    if (links == kMostLinks) fail(Place::in(path), "this link leads round in a circle");
    real = real.parent_path() / fs::read_symlink(real, error);
  }
  const fs::path canonical = fs::weakly_canonical(real, error);
  return platform::to_text(error ? real : canonical);
}

std::string extension_of(std::string_view path) {
  return lower_case(platform::to_text(platform::to_path(path).extension()));
}

struct FileStore::Contents {
  /// On another machine a link is not there to be seen, so "link/../a.json" is asked for as
  /// "a.json".
  std::map<std::string, std::string>::iterator find_without_links(const std::string& path) {
    const fs::path wanted = platform::to_path(path);
    if (std::error_code absent; disk == Disk::read && fs::exists(wanted, absent))
      return texts.end();
    return std::find_if(texts.begin(), texts.end(), [&](const auto& entry) {
      return platform::to_path(entry.first).lexically_normal() == wanted;
    });
  }

  const std::string& find_or_read(const std::string& path, const Place& named_at,
                                  decltype(&read_text) read) {
    const std::scoped_lock lock(mutex);
    auto found = texts.find(path);
    if (found == texts.end()) found = find_without_links(path);
    if (found == texts.end()) {
      if (disk == Disk::closed) fail(named_at, "{} is not among the files given", path);
      found = texts.emplace(path, read(path, named_at)).first;
    }
    return found->second;
  }

  std::mutex mutex;
  std::map<std::string, std::string> texts;
  Disk disk = Disk::read;
};

FileStore::FileStore(std::map<std::string, std::string> texts, Disk disk)
    : contents_(std::make_unique<Contents>()) {
  contents_->texts = std::move(texts);
  contents_->disk = disk;
}

FileStore::~FileStore() = default;

bool FileStore::reads_disk() const { return contents_->disk == Disk::read; }

const std::string& FileStore::text(const std::string& path, const Place& named_at) {
  return contents_->find_or_read(path, named_at, read_text);
}

const std::string& FileStore::bytes(const std::string& path, const Place& named_at) {
  return contents_->find_or_read(path, named_at, read_bytes);
}

std::map<std::string, std::string> FileStore::texts() const {
  const std::scoped_lock lock(contents_->mutex);
  return contents_->texts;
}

std::vector<std::string> FileStore::paths() const {
  const std::scoped_lock lock(contents_->mutex);
  std::vector<std::string> paths;
  paths.reserve(contents_->texts.size());
  for (const auto& entry : contents_->texts) paths.push_back(entry.first);
  return paths;
}

}  // namespace feelbench
