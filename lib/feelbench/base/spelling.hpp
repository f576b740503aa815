#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string_view>

#include "feelbench/base/error.hpp"

namespace feelbench {

/// How surely one name is a mistyping of another.
enum class Typo : std::uint8_t {
  none,    ///< Another name: speed2 or speed_x for speed, bump for jump, wall for walk.
  likely,  ///< Unless the user wrote both side by side: junp, air_jump for air_jumps.
  sure,    ///< Nobody means both: jmup, sped, gravety, jumpHeight for jump_height.
};

Typo judge_typo(std::string_view written, std::string_view meant);

using NameViews = std::set<std::string_view>;

/// Fails with "`cause` 'NAME'; did you mean ...?" at the first of `written` that is not in `used`,
/// and is a typo of a name in `meant`. It must be a sure one if `written` has that name in the
/// same file too.
void refuse_typos(std::span<const SourceText> written, const NameViews& used,
                  const NameViews& meant, std::string_view cause, Typo least = Typo::likely);

}  // namespace feelbench
