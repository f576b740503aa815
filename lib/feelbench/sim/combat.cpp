#include "feelbench/sim/system.hpp"

namespace feelbench {

std::unique_ptr<System> make_combat() { return std::make_unique<System>(); }

}  // namespace feelbench
