#include "feelbench/base/thread_pool.hpp"

#include <atomic>
#include <thread>

#include "feelbench/base/error.hpp"
#include "support/support.hpp"

namespace feelbench {
namespace {

TEST(ThreadPool, SharesOutEachTaskOnceAndThrowsTheFirstError) {
  for (const int threads : {1, 2, 7}) {
    ThreadPool pool(threads);
    std::vector<int> done(100);
    for (int round = 0; round < 50; ++round)
      pool.share(100, [&](std::int64_t index) { ++done[static_cast<std::size_t>(index)]; });
    EXPECT_EQ(done, std::vector<int>(100, 50));

    const auto fail_late = [](std::int64_t index) {
      if (index >= 40) fail({}, "task {}.", index);
    };
    EXPECT_TRUE(test::fails_with([&] { pool.share(100, fail_late); }, "task 40."));
  }
}

TEST(ThreadPool, HandsOverEveryResultInOrder) {
  for (const int threads : {1, 2, 7}) {
    std::int64_t next = 0;
    ThreadPool(threads).map<std::int64_t>(
        2000, [](std::int64_t index) { return index * index; },
        [&](std::int64_t index, const std::int64_t& square) {
          EXPECT_EQ(index, next++);
          EXPECT_EQ(square, index * index);
          return true;
        });
    EXPECT_EQ(next, 2000);
  }
}

TEST(ThreadPool, RunsOnlyALittleAheadOfAStop) {
  std::atomic<int> made = 0;
  ThreadPool(2).map<int>(
      1'000'000, [&](std::int64_t) { return ++made; },
      [](std::int64_t index, const int&) { return index < 10; });
  EXPECT_LT(made, 100);
}

TEST(ThreadPool, ThrowsTheEarliestErrorAfterTheResultsBeforeIt) {
  std::int64_t taken = 0;
  const auto make = [](std::int64_t index) {
    if (index >= 50) fail({}, "item {} broke", index);
    return index;
  };
  const auto take = [&](std::int64_t, const std::int64_t&) { return ++taken > 0; };
  EXPECT_TRUE(
      test::fails_with([&] { ThreadPool(4).map<std::int64_t>(100, make, take); }, "item 50 broke"));
  EXPECT_EQ(taken, 50);
}

TEST(ThreadPool, CallsBackWhileAnItemTakesLong) {
  std::atomic<bool> called = false;
  ThreadPool pool(1);
  pool.while_waiting = [&] { called = true; };
  const auto make = [&](std::int64_t) {
    while (!called) std::this_thread::yield();
    return 1;
  };
  pool.map<int>(1, make, [](std::int64_t, const int&) { return true; });
  EXPECT_TRUE(called);
}

TEST(ThreadPool, RefusesANegativeThreadCount) {
  EXPECT_TRUE(test::fails_with([] { thread_count(-1); }, "number of threads"));
}

}  // namespace
}  // namespace feelbench
