#include "feelbench/core/own_files.hpp"

#include <filesystem>

namespace feelbench {

void check_not_read_from(const FileStore& files, const std::string& path) {
  for (const auto& file : files.texts()) {
    std::error_code absent;
    if (std::filesystem::equivalent(file.first, path, absent))
      fail(Place::in(path), "writing would replace this file, which is an input; name another");
  }
}

}  // namespace feelbench
