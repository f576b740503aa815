#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "feelbench/base/function_ref.hpp"

namespace feelbench {

/// `wanted`, or every core if that is 0. Fails if it is negative or past the limit.
int thread_count(std::int64_t wanted);

/// Works on items in parallel and hands their results over in order, so that no answer depends on
/// the number of threads. Few results wait at any time, so memory does not grow with the count.
class OrderedLoop {
 public:
  explicit OrderedLoop(std::int64_t threads = 0) : threads_(thread_count(threads)) {}

  [[nodiscard]] int threads() const { return threads_; }

  /// Calls `make` for 0 to `count` - 1 on any thread, and `take` on this one, in order, until it
  /// returns false. What `make` throws is thrown here when its turn comes.
  template <class Result>
  void run(std::int64_t count, FunctionRef<Result(std::int64_t)> make,
           FunctionRef<bool(std::int64_t, Result&)> take) const {
    std::vector<std::optional<Result>> results(window());
    const auto place = [&](std::int64_t index) -> std::optional<Result>& {
      return results[static_cast<std::size_t>(index) % results.size()];
    };
    schedule(
        count, [&](std::int64_t index) { place(index).emplace(make(index)); },
        [&](std::int64_t index) { return take(index, *place(index)); });
  }

  /// If set, called on this thread about 20 times a second while it waits for a result.
  std::function<void()> while_waiting;

 private:
  [[nodiscard]] std::size_t window() const;
  void schedule(std::int64_t count, FunctionRef<void(std::int64_t)> make,
                FunctionRef<bool(std::int64_t)> take) const;

  int threads_;
};

}  // namespace feelbench
