#include "feelbench/base/own_files.hpp"

#include <filesystem>

namespace feelbench {

void check_not_read_from(const FileStore& files, const std::string& path) {
  for (const auto& file : files.texts()) {
    std::error_code absent;
    if (std::filesystem::equivalent(file.first, path, absent))
      fail(Place::in(path), "writing would replace this file, which is an input; name another");
  }
}

void check_not_read_only(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code absent;
  const fs::file_status status = fs::status(path, absent);
  if (fs::is_regular_file(status) &&
      (status.permissions() & fs::perms::owner_write) == fs::perms::none)
    fail({}, "cannot write {}: the file is read-only", path);
}

}  // namespace feelbench
