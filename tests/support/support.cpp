#include "support/support.hpp"

#include <cstdlib>
#include <filesystem>
#include <random>

#include "feelbench/base/files.hpp"

namespace feelbench::test {

namespace fs = std::filesystem;

std::string shared(std::string_view relative) {
  const char* root = std::getenv("FEELBENCH_SHARED");
  return (fs::absolute(root != nullptr ? root : "../shared") / relative)
      .lexically_normal()
      .string();
}

bool exists(const std::string& path) { return fs::exists(path); }

::testing::AssertionResult fails_with(FunctionRef<void()> action, std::string_view part) {
  try {
    action();
  } catch (const Error& error) {
    if (std::string_view(error.what()).find(part) != std::string_view::npos) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "the message was: " << error.what();
  }
  return ::testing::AssertionFailure() << "nothing failed";
}

TempFolder::TempFolder()
    : root_((fs::temp_directory_path() / fmt::format("feelbench-{:x}", std::random_device()()))
                .string()) {
  fs::create_directories(root_);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string TempFolder::path(std::string_view name) const {
  return (fs::path(root_) / name).string();
}

std::string TempFolder::write(std::string_view name, std::string_view text) const {
  std::string file = path(name);
  fs::create_directories(fs::path(file).parent_path());
  write_text(file, text);
  return file;
}

}  // namespace feelbench::test
