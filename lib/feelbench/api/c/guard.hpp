#pragma once

#include <cstdint>

#include "feelbench/base/function_ref.hpp"

namespace feelbench {

/// What `work` returns; or -1, with the message kept for `fb_error`. No exception may reach C.
std::int32_t guarded(FunctionRef<std::int32_t()> work) noexcept;

}  // namespace feelbench
