#include "feelbench/api/c/guard.hpp"

#include <exception>
#include <string>

#include "feelbench/api/c/feelbench_c.h"

namespace {

thread_local std::string last_error;

}  // namespace

std::int32_t feelbench::guarded(FunctionRef<std::int32_t()> work) noexcept {
  try {
    return work();
  } catch (const std::exception& error) {
    last_error = error.what();
    return -1;
  }
}

const char* fb_error() { return last_error.c_str(); }
