#include "feelbench/base/parallel.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "feelbench/base/error.hpp"

namespace feelbench {
namespace {

/// Threads that make items, never more than a window ahead of the one that is taken next.
class Crew {
 public:
  Crew(std::int64_t count, std::size_t window, FunctionRef<void(std::int64_t)> make)
      : count_(count), make_(make), outcomes_(window) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  ~Crew() {
    {
      const std::lock_guard lock(mutex_);
      count_ = 0;
    }
    room_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  void add_thread() {
    threads_.emplace_back([this] { work(); });
  }

  /// Whether the next item was made within a short wait.
  bool wait_for_next() {
    std::unique_lock lock(mutex_);
    const Outcome& next = outcome(taken_);
    if (!made_.wait_for(lock, std::chrono::milliseconds(50), [&] { return next.made; }))
      return false;
    if (next.error) std::rethrow_exception(next.error);
    return true;
  }

  void release_next() {
    {
      const std::lock_guard lock(mutex_);
      outcome(taken_++).made = false;
    }
    room_.notify_one();
  }

 private:
  struct Outcome {
    bool made = false;
    std::exception_ptr error;
  };

  Outcome& outcome(std::int64_t index) {
    return outcomes_[static_cast<std::size_t>(index) % outcomes_.size()];
  }

  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      room_.wait(lock, [&] { return begun_ >= count_ || begun_ - taken_ < std::ssize(outcomes_); });
      if (begun_ >= count_) return;
      const std::int64_t index = begun_++;
      lock.unlock();
      std::exception_ptr error;
      try {
        make_(index);
      } catch (...) {
        error = std::current_exception();
      }
      lock.lock();
      outcome(index) = {true, error};
      if (index == taken_) made_.notify_one();
    }
  }

  std::int64_t count_;
  FunctionRef<void(std::int64_t)> make_;
  std::vector<Outcome> outcomes_;
  std::int64_t begun_ = 0;
  std::int64_t taken_ = 0;
  std::mutex mutex_;
  std::condition_variable room_;
  std::condition_variable made_;
  std::vector<std::thread> threads_;
};

}  // namespace

int thread_count(std::int64_t wanted) {
  constexpr int kMostThreads = 1024;
  if (wanted < 0 || wanted > kMostThreads) {
    fail({}, "the number of threads must be from 1 to {}, or 0 for every core, but is {}",
         kMostThreads, wanted);
  }
  if (wanted > 0) return static_cast<int>(wanted);
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, kMostThreads);
}

std::size_t OrderedLoop::window() const { return 16 * static_cast<std::size_t>(threads_); }

void OrderedLoop::schedule(std::int64_t count, FunctionRef<void(std::int64_t)> make,
                           FunctionRef<bool(std::int64_t)> take) const {
  if (!while_waiting && (threads_ == 1 || count == 1)) {
    for (std::int64_t index = 0; index < count; ++index) {
      make(index);
      if (!take(index)) return;
    }
    return;
  }
  Crew crew(count, window(), make);
  for (int i = 0; i < threads_ && i < count; ++i) crew.add_thread();
  for (std::int64_t index = 0; index < count; ++index) {
    while (!crew.wait_for_next()) {
      if (while_waiting) while_waiting();
    }
    if (!take(index)) return;
    crew.release_next();
  }
}

}  // namespace feelbench
