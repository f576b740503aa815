#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/base/files.hpp"
#include "feelbench/settings/settings.hpp"
#include "feelbench/trace/recording.hpp"

namespace feelbench {

class Clock;

/// In lengths a second. An engine's 32-bit positions creep and tremble while a body stands still.
inline constexpr double kLeastRecordedSpeed = 0.01;

/// A recording as a scenario names it: the file, and how its numbers become the scenario's.
struct RecordingSource {
  void declare(Setting& setting, const std::string& actor);
  void load(FileStore& files);

  /// The rate of its rows, if it has one of its own.
  [[nodiscard]] std::optional<double> rate() const;
  /// When each row falls. Frame numbers with no rate of their own are the clock's.
  [[nodiscard]] std::vector<Ticks> row_times(const Clock& clock) const;
  /// -1 for an axis that points the other way in the game, else 1.
  [[nodiscard]] double sign_of(int axis) const;

  SourceText file;
  RecordingFormat format;
  std::optional<double> scale;
  std::optional<bool> y_down;
  bool flip_z = false;
  Vec3 offset;
  std::optional<double> hz;
  bool top_down = false;

  std::shared_ptr<const Recording> recording;
};

}  // namespace feelbench
