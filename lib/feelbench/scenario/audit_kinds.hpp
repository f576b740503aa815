#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// The kinds of finding, in the order of a report. audit/NAME.cpp defines `NAME_check()` for each.
/// The list is here, below the audit, because a scenario's `accept` is checked when it loads.
#define FEELBENCH_AUDIT_KINDS(KIND) \
  KIND(frame_rate)                  \
  KIND(grounded_flicker)            \
  KIND(lost_input)                  \
  KIND(diagonal_speed)              \
  KIND(state_flapping)              \
  KIND(hidden_clip)                 \
  KIND(judder)                      \
  KIND(camera_feedback)             \
  KIND(unstable_smoothing)          \
  KIND(off_screen)                  \
  KIND(starved_buffer)              \
  KIND(slope_hop)                   \
  KIND(slope_speed)                 \
  KIND(gravity_buildup)             \
  KIND(ceiling_stick)               \
  KIND(platform_slip)               \
  KIND(repeated_input)              \
  KIND(lost_analogue)               \
  KIND(long_turn)                   \
  KIND(extra_dt)                    \
  KIND(buzzing)                     \
  KIND(view_slows)                  \
  KIND(shadowed_transition)         \
  KIND(camera_late)                 \
  KIND(camera_blocked)              \
  KIND(screen_shiver)               \
  KIND(teleport_slide)

namespace feelbench {

#define FEELBENCH_ENUMERATOR(name) name,
enum class Flaw : std::uint8_t { FEELBENCH_AUDIT_KINDS(FEELBENCH_ENUMERATOR) };
#undef FEELBENCH_ENUMERATOR

#define FEELBENCH_NAME(name) std::string_view(#name),
inline constexpr std::array kFlawNames{FEELBENCH_AUDIT_KINDS(FEELBENCH_NAME)};
#undef FEELBENCH_NAME

constexpr std::string_view name_of(Flaw flaw) { return kFlawNames[static_cast<std::size_t>(flaw)]; }

}  // namespace feelbench
