#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "feelbench/base/function_ref.hpp"

// Tests run in the repository's root, so they name its files by relative paths.

/// Skips a test whose data, being other people's, is not part of the repository.
#define REQUIRE_SHARED(relative)                                       \
  if (!::feelbench::test::exists(::feelbench::test::shared(relative))) \
  GTEST_SKIP() << ::feelbench::test::shared(relative) << " is absent"

namespace feelbench::test {

/// A path under the reference folder: FEELBENCH_SHARED, or else ../shared.
std::string shared(std::string_view relative);
bool exists(const std::string& path);

/// Whether `action` throws an `Error` whose message contains `part`.
::testing::AssertionResult fails_with(FunctionRef<void()> action, std::string_view part);

/// A fresh folder, removed with this object.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  [[nodiscard]] std::string path(std::string_view name = {}) const;
  /// Writes a file, with any folders that it needs, and returns its path.
  std::string write(std::string_view name, std::string_view text) const;

 private:
  std::string root_;
};

}  // namespace feelbench::test
