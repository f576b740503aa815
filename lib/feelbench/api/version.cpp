#include "feelbench/api/feelbench.hpp"

namespace feelbench {

const char* version() { return FEELBENCH_VERSION; }

}  // namespace feelbench
