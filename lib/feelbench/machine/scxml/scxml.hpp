#pragma once

#include <string>
#include <string_view>

#include "feelbench/settings/json.hpp"

namespace feelbench {

/// A machine's JSON document from SCXML. Features that have no counterpart fail by name.
Json machine_from_scxml(std::string_view text, const std::string& file);
/// The inverse, for a document that `read_chart` accepts.
std::string machine_to_scxml(Json machine);

}  // namespace feelbench
