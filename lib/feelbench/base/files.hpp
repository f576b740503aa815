#pragma once

#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "feelbench/base/cache.hpp"
#include "feelbench/base/error.hpp"
#include "feelbench/base/function_ref.hpp"

namespace feelbench {

/// A UTF-8 file's text, less any byte-order mark. `named_at` is where the path was written.
std::string read_text(const std::string& path, const Place& named_at = {});

/// `path` as the file `base` means it: relative to that file's folder. Backslashes count as
/// slashes.
std::string resolve_path(const std::string& base, std::string_view path);
/// In lower case, with the dot: ".json".
std::string extension_of(std::string_view path);

/// Writes beside `path` and replaces it on `commit`, so only a complete file takes its place.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail_to_write() const;

  std::string path_;
  std::string target_;
  std::string temporary_;
  std::FILE* file_ = nullptr;
};

void write_text(const std::string& path, std::string_view text);

/// Every file that a scenario names, read and parsed once. Its texts let a scenario travel to
/// another process. Safe to share between threads.
class FileStore {
 public:
  enum class Disk : bool { read, closed };

  /// Paths found in `texts` are never looked for on disk, and with `Disk::closed` nor is any other.
  explicit FileStore(std::map<std::string, std::string> texts = {}, Disk disk = Disk::read);
  FileStore(const FileStore&) = delete;
  FileStore& operator=(const FileStore&) = delete;
  ~FileStore();

  /// As `read_text`. The reference lasts as long as the store.
  const std::string& text(const std::string& path, const Place& named_at = {});
  [[nodiscard]] std::map<std::string, std::string> texts() const;

  /// What `make` returns, computed once for each `key`, such as "level:" and a path.
  template <class T>
  std::shared_ptr<const T> cached(const std::string& key, FunctionRef<T()> make) {
    return cache_.get(key, make);
  }

 private:
  Cache cache_;
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

}  // namespace feelbench
