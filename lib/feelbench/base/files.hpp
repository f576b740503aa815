#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/cache.hpp"
#include "feelbench/base/error.hpp"
#include "feelbench/base/function_ref.hpp"

namespace feelbench {

/// A UTF-8 file's text, less any byte-order mark. `named_at` is where the path was written.
std::string read_text(const std::string& path, const Place& named_at = {});

/// `path` as the file `base` means it: relative to that file's folder. Backslashes count as
/// slashes. It names the file that the system would open, so a `..` after a link stays in it.
std::string resolve_path(const std::string& base, std::string_view path);
/// The absolute path with every link followed, even one whose file does not exist yet.
std::string real_path(const std::string& path);
/// In lower case, with the dot: ".json".
std::string extension_of(std::string_view path);

/// Replaces the file in one step, as `OutputFile` does.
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
  /// Likewise for a file that need not be text.
  const std::string& bytes(const std::string& path, const Place& named_at = {});
  [[nodiscard]] std::map<std::string, std::string> texts() const;
  [[nodiscard]] std::vector<std::string> paths() const;
  [[nodiscard]] bool reads_disk() const;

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
