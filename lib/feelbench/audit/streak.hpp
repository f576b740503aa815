#pragma once

#include <cstdint>
#include <optional>

#include "feelbench/base/time.hpp"

namespace feelbench::auditing {

/// Counts suspect changes that come in unbroken streaks. Shorter streaks are chance.
class Streak {
 public:
  explicit Streak(std::int64_t least) : least_(least) {}

  /// Adds a change; `began` is when the streak would have begun, were this its first.
  void extend(Ticks began) {
    if (length_++ == 0) began_ = began;
    if (length_ < least_) return;
    total_ += length_ == least_ ? least_ : 1;
    if (!first_) first_ = began_;
  }
  void end() { length_ = 0; }

  /// When the first long streak began.
  [[nodiscard]] std::optional<Ticks> first() const { return first_; }
  /// The changes in all long streaks.
  [[nodiscard]] std::int64_t total() const { return total_; }

 private:
  std::int64_t least_;
  std::int64_t length_ = 0;
  std::int64_t total_ = 0;
  Ticks began_ = 0;
  std::optional<Ticks> first_;
};

}  // namespace feelbench::auditing
