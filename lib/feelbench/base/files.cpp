#include "feelbench/base/files.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <mutex>
#include <random>
#include <utility>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/own_files.hpp"
#include "feelbench/base/partial_files.hpp"
#include "feelbench/base/platform.hpp"
#include "feelbench/base/text.hpp"

namespace feelbench {
namespace {

namespace fs = std::filesystem;

std::string last_system_error() { return std::generic_category().message(errno); }

void check_line_count(const std::string& text, const std::string& path) {
  if (std::ssize(text) <= limits::kLines) return;
  for (const char ending : {'\n', '\r'}) {
    if (std::count(text.begin(), text.end(), ending) > limits::kLines)
      fail(Place::in(path), "the file has more than the limit of {} lines", limits::kLines);
  }
}

}  // namespace

std::string read_text(const std::string& path, const Place& named_at) {
  // A command may be given a pipe, but one that a file names would be waited on for ever.
  if (std::error_code absent; named_at.file && fs::is_other(path, absent))
    fail(named_at, "cannot read {}: it is a pipe or a device, not a file", path);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             &std::fclose);
  if (!file) fail(named_at, "cannot read {}: {}", path, last_system_error());
  const auto check_size = [&](std::uintmax_t bytes) {
    if (bytes > limits::kFileBytes) {
      fail(named_at, "{} is larger than the file size limit of {} MiB", path,
           limits::kFileBytes >> 20);
    }
  };
  std::error_code not_regular;
  if (const std::uintmax_t bytes = fs::file_size(path, not_regular); !not_regular)
    check_size(bytes);

  std::string text;
  std::string chunk(std::size_t{1} << 14, '\0');
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    if (chunk.find('\0') < count) {
      fail(Place::in(path),
           "this is not UTF-8 text (it may be UTF-16 or binary); save it as UTF-8");
    }
    text.append(chunk, 0, count);
    check_size(text.size());
  }
  if (std::ferror(file.get()) != 0) fail(named_at, "cannot read {}: {}", path, last_system_error());
  check_line_count(text, path);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

std::string resolve_path(const std::string& base, std::string_view path) {
  std::string slashed(path);
  std::replace(slashed.begin(), slashed.end(), '\\', '/');
  return (fs::path(base).parent_path() / slashed).lexically_normal().generic_string();
}

std::string extension_of(std::string_view path) {
  return lower_case(fs::path(path).extension().string());
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    // A pipe or a device cannot be replaced, and holds nothing to protect.
    file_ = std::fopen(path_.c_str(), "wb");
  } else {
    check_not_read_only(path_);
    // Through a link, it is the linked file that is replaced.
    target_ = fs::exists(status) ? fs::canonical(path_, error).string() : path_;
    temporary_ = fmt::format("{}.{:08x}.partial", target_, std::random_device()());
    file_ = std::fopen(temporary_.c_str(), "wbx");
    if (file_ != nullptr && fs::exists(status))
      fs::permissions(temporary_, status.permissions(), error);
  }
  if (file_ == nullptr) fail_to_write();
  if (!temporary_.empty()) note_partial_file(temporary_.c_str());
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
  forget_partial_file(temporary_.c_str());
}

void OutputFile::fail_to_write() const {
  fail({}, "cannot write {}: {}", path_, last_system_error());
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail_to_write();
}

void OutputFile::commit() {
  // Otherwise a power cut could leave the earlier file's name on contents that never reached disk.
  if (std::error_code absent; !temporary_.empty() && fs::exists(target_, absent)) {
    if (!platform::flush_to_disk(file_)) fail_to_write();
  }
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail_to_write();
  if (temporary_.empty()) return;
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) fail({}, "cannot write {}: {}", path_, error.message());
  forget_partial_file(temporary_.c_str());
  temporary_.clear();
}

void write_text(const std::string& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

struct FileStore::Contents {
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

const std::string& FileStore::text(const std::string& path, const Place& named_at) {
  const std::scoped_lock lock(contents_->mutex);
  auto found = contents_->texts.find(path);
  if (found == contents_->texts.end()) {
    if (contents_->disk == Disk::closed) fail(named_at, "{} is not among the files given", path);
    found = contents_->texts.emplace(path, read_text(path, named_at)).first;
  }
  return found->second;
}

std::map<std::string, std::string> FileStore::texts() const {
  const std::scoped_lock lock(contents_->mutex);
  return contents_->texts;
}

}  // namespace feelbench
