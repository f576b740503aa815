#pragma once

#include <map>

#include "feelbench/export/dimensions.hpp"

namespace feelbench {

/// The ways in which a value, when positive, is used to move a body.
struct Headings {
  bool up = false;
  bool other = false;    ///< Down, along another axis, as a size, or wherever the player points.
  bool unclear = false;  ///< Up or down, by something that cannot be followed.
};

/// Follows what is assigned to `pos` and `vel` back through locals, variables and routines, to the
/// slots that it comes from. A value that moves nothing goes by what it is compared with.
std::map<Slot, Headings> find_headings(const WrittenModel& written, const Dimensions& dimensions);

}  // namespace feelbench
