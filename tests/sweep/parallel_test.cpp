#include "feelbench/base/parallel.hpp"

#include <atomic>
#include <thread>

#include "feelbench/base/error.hpp"
#include "support/support.hpp"

namespace feelbench {
namespace {

TEST(OrderedLoop, HandsOverEveryResultInOrder) {
  for (const int threads : {1, 2, 7}) {
    std::int64_t next = 0;
    OrderedLoop(threads).run<std::int64_t>(
        2000, [](std::int64_t index) { return index * index; },
        [&](std::int64_t index, const std::int64_t& square) {
          EXPECT_EQ(index, next++);
          EXPECT_EQ(square, index * index);
          return true;
        });
    EXPECT_EQ(next, 2000);
  }
}

TEST(OrderedLoop, RunsOnlyALittleAheadOfAStop) {
  std::atomic<int> made = 0;
  OrderedLoop(2).run<int>(
      1'000'000, [&](std::int64_t) { return ++made; },
      [](std::int64_t index, const int&) { return index < 10; });
  EXPECT_LT(made, 100);
}

TEST(OrderedLoop, ThrowsTheEarliestErrorAfterTheResultsBeforeIt) {
  std::int64_t taken = 0;
  const auto make = [](std::int64_t index) {
    if (index >= 50) fail({}, "item {} broke", index);
    return index;
  };
  const auto take = [&](std::int64_t, const std::int64_t&) { return ++taken > 0; };
  EXPECT_TRUE(test::fails_with([&] { OrderedLoop(4).run<std::int64_t>(100, make, take); },
                               "item 50 broke"));
  EXPECT_EQ(taken, 50);
}

TEST(OrderedLoop, CallsBackWhileAnItemTakesLong) {
  std::atomic<bool> called = false;
  OrderedLoop loop(1);
  loop.while_waiting = [&] { called = true; };
  const auto make = [&](std::int64_t) {
    while (!called) std::this_thread::yield();
    return 1;
  };
  loop.run<int>(1, make, [](std::int64_t, const int&) { return true; });
  EXPECT_TRUE(called);
}

TEST(OrderedLoop, RefusesANegativeThreadCount) {
  EXPECT_TRUE(test::fails_with([] { thread_count(-1); }, "number of threads"));
}

}  // namespace
}  // namespace feelbench
