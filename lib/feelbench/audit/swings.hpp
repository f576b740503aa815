#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "feelbench/base/time.hpp"

namespace feelbench::auditing {

/// A spell in which a number goes back and forth, and does not die down.
struct Oscillation {
  Ticks began = 0;
  double seconds = 0;
  double width = 0;  ///< Of its later swings, on average.
};

/// Finds the first such spell in a series.
class Swings {
 public:
  /// Each swing must be wider than `least_width`, and over within `longest` seconds.
  Swings(double least_width, double longest) : least_(least_width), longest_(to_ticks(longest)) {}

  /// Takes in the number's latest change.
  void add(Ticks time, double change) {
    if (change * swing_ < 0) {
      if (std::abs(swing_) < least_ || moved_at_ - turned_at_ > longest_) {
        end();
      } else {
        if (widths_.empty()) began_ = turned_at_;
        widths_.push_back(std::abs(swing_));
      }
      swing_ = 0;
      turned_at_ = moved_at_;
    }
    swing_ += change;
    if (change != 0) moved_at_ = time;
    if (time - turned_at_ > longest_) end();
  }

  /// Breaks off the spell, and keeps it if it has lasted.
  void end(double least_seconds = kLongSpell) {
    const double seconds = to_seconds(turned_at_ - began_);
    if (!found_ && widths_.size() >= kLeastSwings && seconds >= least_seconds) {
      const double late = mean_of_third(2);
      if (late > 0.8 * mean_of_third(1)) found_ = {began_, seconds, late};
    }
    widths_.clear();
  }

  [[nodiscard]] const std::optional<Oscillation>& found() const { return found_; }

  /// For a spell that ends by itself, since a shake or a wobble may be meant.
  static constexpr double kLongSpell = 1;
  /// For one that something else breaks off, such as the end of the run.
  static constexpr double kShortSpell = 0.4;

 private:
  static constexpr std::size_t kLeastSwings = 6;

  [[nodiscard]] double mean_of_third(std::size_t third) const {
    const std::size_t count = widths_.size() / 3;
    double sum = 0;
    for (std::size_t i = 0; i < count; ++i)
      sum += widths_[widths_.size() - (3 - third) * count + i];
    return sum / static_cast<double>(count);
  }

  double least_;
  Ticks longest_;
  double swing_ = 0;
  Ticks began_ = 0;
  Ticks turned_at_ = 0;
  Ticks moved_at_ = 0;
  std::vector<double> widths_;
  std::optional<Oscillation> found_;
};

}  // namespace feelbench::auditing
