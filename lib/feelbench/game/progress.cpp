#include "feelbench/game/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "feelbench/base/platform.hpp"

namespace feelbench {

namespace {

thread_local void (*waiting_check)() = nullptr;

}  // namespace

void check_while_waiting(void (*check)()) { waiting_check = check; }

Progress::~Progress() {
  if (shown_ > 0) std::fputs(fmt::format("\r{:{}}\r", "", shown_).c_str(), stderr);
}

void Progress::tick(std::string_view detail) {
  using std::chrono::seconds;
  if (waiting_check != nullptr) waiting_check();
  const auto spent = std::chrono::duration_cast<seconds>(std::chrono::steady_clock::now() - start_);
  if (spent < next_) return;
  const bool on_terminal = platform::is_terminal(stderr);
  next_ = spent + seconds(on_terminal ? 1 : 20);
  const std::string line =
      fmt::format("{}: {} s{}{}", work_, spent.count(), detail.empty() ? "" : ", ", detail);
  if (on_terminal) shown_ = std::max(shown_, line.size());
  std::fputs((on_terminal ? fmt::format("\r{:{}}", line, shown_) : line + "\n").c_str(), stderr);
}

}  // namespace feelbench
