#include "feelbench/base/partial_files.hpp"

#include <array>
#include <atomic>

#include "feelbench/base/platform.hpp"

namespace feelbench {
namespace {

std::array<std::atomic<const char*>, 8> partial_files{};

void replace_partial_file(const char* before, const char* after) {
  for (std::atomic<const char*>& entry : partial_files) {
    if (const char* expected = before; entry.compare_exchange_strong(expected, after)) return;
  }
}

}  // namespace

void note_partial_file(const char* path) { replace_partial_file(nullptr, path); }
void forget_partial_file(const char* path) { replace_partial_file(path, nullptr); }

void remove_partial_files() {
  for (std::atomic<const char*>& entry : partial_files) {
    if (const char* path = entry.exchange(nullptr)) platform::remove_file(path);
  }
}

}  // namespace feelbench
