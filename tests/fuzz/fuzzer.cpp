// libFuzzer's entry points. It leaves flags with two dashes to us: --kind=NAME picks the target.

#include "feelbench/base/error.hpp"
#include "targets.hpp"

namespace {

feelbench::fuzz::Target target = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  constexpr std::string_view kFlag = "--kind=";
  std::string_view kind;
  for (int i = 1; i < *count; ++i) {
    const std::string_view word = (*arguments)[i];
    if (word.starts_with(kFlag)) kind = word.substr(kFlag.size());
  }
  target = feelbench::fuzz::target_named(kind);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view input(data, size);
  // Reading a file refuses these before any parser sees them.
  if (input.find('\0') != std::string_view::npos) return 0;
  try {
    target(input);
  } catch (const feelbench::Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
