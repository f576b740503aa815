#include "feelbench/base/thread_pool.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "feelbench/base/error.hpp"

namespace feelbench {

/// The threads, and the loop that they share. They never run more than a window of tasks ahead of
/// the one that is consumed next.
class ThreadPool::Workers {
 public:
  explicit Workers(std::size_t window) : tasks_(window) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  ~Workers() {
    {
      const std::scoped_lock lock(mutex_);
      quitting_ = true;
    }
    has_work_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  void begin_loop(std::int64_t threads, std::int64_t count,
                  const FunctionRef<void(std::int64_t)>& produce) {
    while (std::ssize(threads_) < threads) threads_.emplace_back([this] { work(); });
    {
      const std::scoped_lock lock(mutex_);
      std::fill(tasks_.begin(), tasks_.end(), Task{});
      produce_ = &produce;
      count_ = count;
      started_ = consumed_ = 0;
    }
    has_work_.notify_all();
  }

  /// Starts no more tasks, and waits for those under way.
  void end_loop() {
    std::unique_lock lock(mutex_);
    count_ = 0;
    task_done_.wait(lock, [&] { return running_ == 0; });
  }

  /// Whether the next task was done within a short wait.
  bool wait_for_next() {
    std::unique_lock lock(mutex_);
    const Task& next = task(consumed_);
    if (!task_done_.wait_for(lock, std::chrono::milliseconds(50), [&] { return next.done; }))
      return false;
    if (next.error) std::rethrow_exception(next.error);
    return true;
  }

  void release_next() {
    {
      const std::scoped_lock lock(mutex_);
      task(consumed_++).done = false;
    }
    has_work_.notify_one();
  }

 private:
  struct Task {
    bool done = false;
    std::exception_ptr error;
  };

  Task& task(std::int64_t index) { return tasks_[static_cast<std::size_t>(index) % tasks_.size()]; }

  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      has_work_.wait(lock, [&] {
        return quitting_ || started_ < std::min(count_, consumed_ + std::ssize(tasks_));
      });
      if (quitting_) return;
      const std::int64_t index = started_++;
      ++running_;
      lock.unlock();
      std::exception_ptr error;
      try {
        (*produce_)(index);
      } catch (...) {
        error = std::current_exception();
      }
      lock.lock();
      task(index) = {true, std::move(error)};
      if (--running_ == 0 || index == consumed_) task_done_.notify_one();
    }
  }

  std::vector<Task> tasks_;  ///< A ring.
  const FunctionRef<void(std::int64_t)>* produce_ = nullptr;
  std::int64_t count_ = 0;
  std::int64_t started_ = 0;
  std::int64_t consumed_ = 0;
  int running_ = 0;
  bool quitting_ = false;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable task_done_;
  std::vector<std::thread> threads_;
};

int thread_count(std::int64_t wanted) {
  constexpr int kMostThreads = 1024;
  if (wanted < 0 || wanted > kMostThreads) {
    fail({}, "the number of threads must be from 1 to {}, or 0 for every core, but is {}",
         kMostThreads, wanted);
  }
  if (wanted > 0) return static_cast<int>(wanted);
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, kMostThreads);
}

ThreadPool::ThreadPool(std::int64_t threads) : threads_(thread_count(threads)) {}
ThreadPool::~ThreadPool() = default;

void ThreadPool::share(std::int64_t count, FunctionRef<void(std::int64_t)> work) {
  const std::int64_t helpers = std::min<std::int64_t>(threads_, count) - 1;
  if (helpers <= 0) {
    for (std::int64_t index = 0; index < count; ++index) work(index);
    return;
  }
  std::atomic<std::int64_t> next = 0;
  std::mutex mutex;
  std::int64_t first_failed = count;
  std::exception_ptr error;
  const auto take_tasks = [&](std::int64_t /*helper*/) {
    for (std::int64_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        const std::scoped_lock lock(mutex);
        if (index > first_failed) continue;
        first_failed = index;
        error = std::current_exception();
      }
    }
  };
  const FunctionRef<void(std::int64_t)> help = take_tasks;
  if (!workers_) workers_ = std::make_unique<Workers>(window());
  workers_->begin_loop(helpers, helpers, help);
  take_tasks(0);
  workers_->end_loop();
  if (error) std::rethrow_exception(error);
}

void ThreadPool::run(std::int64_t count, FunctionRef<void(std::int64_t)> produce,
                     FunctionRef<bool(std::int64_t)> consume) {
  if (!while_waiting && (threads_ == 1 || count == 1)) {
    for (std::int64_t index = 0; index < count; ++index) {
      produce(index);
      if (!consume(index)) return;
    }
    return;
  }
  if (!workers_) workers_ = std::make_unique<Workers>(window());
  workers_->begin_loop(std::min<std::int64_t>(threads_, count), count, produce);
  // Tasks use the caller's locals, so none may outlive this call, however it ends.
  const std::unique_ptr<Workers, void (*)(Workers*)> loop(
      workers_.get(), [](Workers* workers) { workers->end_loop(); });
  for (std::int64_t index = 0; index < count; ++index) {
    while (!loop->wait_for_next()) {
      if (while_waiting) while_waiting();
    }
    if (!consume(index)) return;
    loop->release_next();
  }
}

}  // namespace feelbench
