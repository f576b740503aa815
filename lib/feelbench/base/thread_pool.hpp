#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "feelbench/base/function_ref.hpp"

namespace feelbench {

/// `wanted`, or every core if that is 0. Fails if it is negative or past the limit.
int thread_count(std::int64_t wanted);

/// Worker threads, started when first needed and kept until the pool ends. It does one loop at a
/// time.
class ThreadPool {
 public:
  explicit ThreadPool(std::int64_t threads = 0);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] int threads() const { return threads_; }

  /// Calls `produce` for 0 to `count` - 1 on any thread, and `consume` on this one, in order, until
  /// it returns false, so no answer depends on the number of threads. What `produce` throws is
  /// thrown here in its turn. Few results wait at any time, so memory does not grow with `count`.
  template <class Result>
  void map(std::int64_t count, FunctionRef<Result(std::int64_t)> produce,
           FunctionRef<bool(std::int64_t, Result&)> consume) {
    std::vector<std::optional<Result>> results(window());
    const auto result = [&](std::int64_t index) -> std::optional<Result>& {
      return results[static_cast<std::size_t>(index) % results.size()];
    };
    run(
        count, [&](std::int64_t index) { result(index).emplace(produce(index)); },
        [&](std::int64_t index) { return consume(index, *result(index)); });
  }

  /// Calls `work` for 0 to `count` - 1, on this thread and on any that wake in time, so it suits
  /// loops of microseconds. Of the tasks that throw, the first one's error is thrown here.
  void share(std::int64_t count, FunctionRef<void(std::int64_t)> work);

  /// If set, called on the calling thread about 20 times a second while it waits for a result.
  std::function<void()> while_waiting;

 private:
  class Workers;

  /// The most results that may wait to be consumed.
  [[nodiscard]] std::size_t window() const { return 16 * static_cast<std::size_t>(threads_); }
  void run(std::int64_t count, FunctionRef<void(std::int64_t)> produce,
           FunctionRef<bool(std::int64_t)> consume);

  int threads_;
  std::unique_ptr<Workers> workers_;
};

}  // namespace feelbench
