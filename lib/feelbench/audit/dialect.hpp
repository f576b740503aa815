#pragma once

#include <string_view>

#include "feelbench/audit/context.hpp"

namespace feelbench::auditing {

/// How a mend is put, in the language that an actor is written in.
struct Dialect {
  std::string_view dt;
  std::string_view on_ceiling;
  std::string_view limit_direction;
  std::string_view ease_angle;
  // The rest are for games only.
  std::string_view read_press_once{};
  std::string_view heed_frame_rate{};
  std::string_view interpolate{};
  std::string_view move_camera_later{};
};

const Dialect& dialect_of(const Model& model, const Actor& actor);

}  // namespace feelbench::auditing
