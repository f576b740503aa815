#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <utility>

namespace feelbench {

/// Has this thread call `check` whenever it waits for a game. What that throws ends the wait.
void check_while_waiting(void (*check)());

/// Tells standard error of work that turns out to be long: on one changing line of a terminal, and
/// now and then in a log.
class Progress {
 public:
  explicit Progress(std::string work) : work_(std::move(work)) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Call often. `detail` says how far the work has come.
  void tick(std::string_view detail = {});

 private:
  std::string work_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::seconds next_{2};
  std::size_t shown_ = 0;  ///< The length of the line on the terminal.
};

}  // namespace feelbench
