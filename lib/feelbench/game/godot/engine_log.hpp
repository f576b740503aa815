#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "feelbench/game/godot/project.hpp"

namespace feelbench::godot {

/// Reads what Godot and the driver print during a job, and fails at the first sign that the run is
/// not the game's true one.
class EngineLog {
 public:
  EngineLog(const Project& project, const std::string& scene);

  /// Takes the whole lines out of `printed`, up to an answer, and says whether one was the
  /// driver's.
  bool take(std::string& printed);
  [[nodiscard]] bool is_done() const { return answer_.has_value(); }
  /// The rest of the line that announced it.
  [[nodiscard]] std::string answer() const { return answer_.value_or(""); }
  /// The last that the driver has reported; -1 while the scene loads.
  [[nodiscard]] std::int64_t frame() const { return frame_; }

  /// The debugger's next stop is where the game has been stuck for this long.
  void expect_interruption(double seconds) { stuck_for_ = seconds; }
  [[noreturn]] void fail_as_hung() const;
  [[noreturn]] void fail_as_ended(std::string rest, int status);

 private:
  bool take_line(std::string_view line);
  void take_error(std::string_view message);
  [[nodiscard]] std::optional<Place> place_in(std::string_view line) const;

  const Project& project_;
  Place place_;  ///< The best that is known for a failure.
  std::optional<std::string> answer_;
  std::int64_t frame_ = -1;
  double stuck_for_ = 0;
  std::string script_error_;  ///< Its place follows on a later line.
  std::string last_error_;
  bool in_autoloads_ = false;  ///< Whether their `_ready` is running.
  bool crashed_ = false;
  bool has_crash_place_ = false;
};

}  // namespace feelbench::godot
