#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "feelbench/profile/arena.hpp"

namespace feelbench::profiling {

/// What a control does. A 2D game seen from above has `up` and `down`; 3D has `forward` and `back`.
enum class Role : std::uint8_t { right, left, up, down, forward, back, jump };
inline constexpr std::array<std::string_view, 7> kRoleNames{"right",   "left", "up",  "down",
                                                            "forward", "back", "jump"};

/// How an actor is played, as found by trying its inputs.
struct Controls {
  [[nodiscard]] const std::optional<Control>& operator[](Role role) const {
    return by_role.at(static_cast<std::size_t>(role));
  }
  [[nodiscard]] std::optional<Control>& operator[](Role role) {
    return by_role.at(static_cast<std::size_t>(role));
  }
  /// {role: {input: value}}.
  [[nodiscard]] Json presses() const;
  /// The axes along which it walks.
  [[nodiscard]] Vec3 ground_axes() const { return {1, staging.has_floor ? 0.0 : 1.0, 1}; }

  std::array<std::optional<Control>, kRoleNames.size()> by_role{};
  /// What the trials run and turn with. An actor that runs by itself has a `run` with no input.
  std::optional<Control> run{};
  std::optional<Control> reverse{};
  /// If it jumps when the button is let go, the frames for which a full jump is charged.
  Frame charge = 0;

  Staging staging{};
  Frame wait = 0;  ///< By this frame it has come to rest, and heeds its input.
  bool falls = false;
  std::vector<std::string> notes{};
};

/// What has been learnt of an actor, and mostly holds for other values of its parameters too.
struct Findings {
  Setup setup;
  Controls controls;
};

/// Fails if the actor never comes to rest on the floor.
Controls find_controls(Arena& arena, int threads);

/// Heights that differ by less are the same.
inline double height_tolerance(const Track& track) { return 1e-3 * track.body_height; }

}  // namespace feelbench::profiling
