#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/error.hpp"

namespace feelbench {

/// One number of an actor's profile, in the order of `kFigures`.
enum class Figure : std::uint8_t {
  top_speed,
  time_to_top_speed,
  stopping_time,
  stopping_distance,
  turn_around_time,
  jump_height,
  time_to_apex,
  air_time,
  short_hop_height,
  jump_distance,
  air_control,
  air_jumps,
  fall_speed,
  coyote_time,
  jump_buffer,
  input_latency,
};

struct FigureName {
  std::string_view name;
  std::string_view unit;  ///< "length" stands for the scenario's unit.
};

inline constexpr std::array<FigureName, 16> kFigures{{
    {"top_speed", "length/s"},
    {"time_to_top_speed", "s"},
    {"stopping_time", "s"},
    {"stopping_distance", "length"},
    {"turn_around_time", "s"},
    {"jump_height", "length"},
    {"time_to_apex", "s"},
    {"air_time", "s"},
    {"short_hop_height", "length"},
    {"jump_distance", "length"},
    {"air_control", ""},
    {"air_jumps", ""},
    {"fall_speed", "length/s"},
    {"coyote_time", "s"},
    {"jump_buffer", "s"},
    {"input_latency", "frames"},
}};

constexpr const FigureName& name_of(Figure figure) {
  return kFigures.at(static_cast<std::size_t>(figure));
}

inline constexpr std::string_view kProfileInfix = ".profile.";

/// One figure of one actor, as a measure.
struct ProfileMeasure {
  /// As in "hero.profile.jump_height".
  [[nodiscard]] std::string name() const;

  std::string actor;
  Figure figure = Figure::top_speed;
};

/// Those of these actors whose names match. Fails, with the nearest name, if there are none.
std::vector<ProfileMeasure> match_profile_measures(const SourceText& pattern,
                                                   const std::vector<std::string>& actors);

}  // namespace feelbench
