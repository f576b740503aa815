#pragma once

#include <string_view>

namespace feelbench {

/// An actor has one if its values hold only for a project that is set up in some way. `export`
/// passes it on.
struct EngineNote {
  std::string_view sentence;
};

}  // namespace feelbench
