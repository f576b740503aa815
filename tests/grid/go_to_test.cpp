#include <cmath>
#include <set>
#include <thread>

#include "feelbench/kernel/step.hpp"
#include "grid/walkers.hpp"

namespace feelbench::test {
namespace {

const Rows kHairpin{"....", "###.", "...."};

/// Actors who are sent to random cells of a room with pillars, again and again.
Spec crowd(int count, bool diagonals) {
  Rows rows(9, "...........");
  for (const int row : {2, 4, 6}) rows[row] = "..#..#..#..";
  std::vector<std::string> actors;
  actors.reserve(count);
  for (int i = 0; i < count; ++i) {
    actors.push_back(walker(
        fmt::format("a{}", i), i % 11, i / 11,
        R"j("machine": {"update": ["if frame % 180 == 1: go_to(vec(floor(11 * random()), floor(9 * random())))"]})j",
        fmt::format(R"("speed": {}, "diagonals": {})", 2 + 0.3 * i, diagonals)));
  }
  return on_grid(rows, 12, actors);
}

TEST(GoTo, WalksTheShortestRouteInTheSameTimeAtAnyFrameRate) {
  for (const int hz : {7, 60, 144}) {
    const Played played(on_grid(kHairpin, 5, {walker("hero", 0, 0, sent_to(0, 2))}),
                        {{"clock.hz", hz}});

    EXPECT_EQ(last_cell(played, "hero"), cell(0, 2));
    EXPECT_NEAR(played.measure("hero.path_length"), 8, 1e-9);
    EXPECT_EQ(played.measure("hero.turns"), 2);
    EXPECT_NEAR(played.measure("hero.travel_time"), 8 / 2.0 + 2 * 0.1, 1e-7);
    EXPECT_EQ(played.measure("hero.time_blocked"), 0);
    EXPECT_EQ(rows_with(played, "hero", "arrived"),
              std::vector{static_cast<int>(std::ceil(4.2 * hz - 1e-9))});
  }
}

TEST(GoTo, ChannelsTellOfTheRouteUnderWay) {
  const Played played(on_grid(kHairpin, 5, {walker("hero", 0, 0, sent_to(0, 2))}));

  EXPECT_EQ(played.column("hero.path.active")[60], 1);
  EXPECT_EQ(played.column("hero.path.remaining")[60], 6);
  EXPECT_EQ(played.column("hero.path.goal.y")[60], 2);
  EXPECT_EQ(played.last("hero.path.active"), 0);
}

TEST(GoTo, FollowsARouteWithMoreCornersThanAStateKeeps) {
  Rows rows;
  for (int bend = 0; bend < 25; ++bend)
    rows.insert(rows.end(), {"...", bend % 2 == 0 ? "##." : ".##"});
  const Played played(
      on_grid(rows, 3, {walker("hero", 0, 0, sent_to(2, 49), R"("speed": 50, "turn_time": 0)")}));

  EXPECT_EQ(last_cell(played, "hero"), cell(2, 49));
  EXPECT_NEAR(played.measure("hero.path_length"), 25 * 2 + 49, 1e-9);
}

TEST(GoTo, TakesDiagonalsAndAvoidsDearGround) {
  const Played played(
      on_grid({".~~.", "...."}, 4, {walker("hero", 0, 0, sent_to(3, 0), R"("diagonals": true)")}));

  EXPECT_NEAR(played.measure("hero.path_length"), 1 + 2 * std::sqrt(2.0), 1e-9);
}

TEST(GoTo, PlansAgainRoundAnActorInTheWay) {
  const Played played(on_grid(kRoom, 6, {walker("hero", 0, 2, sent_to(6, 2)), walker("a", 3, 2)}));

  EXPECT_EQ(last_cell(played, "hero"), cell(6, 2));
  EXPECT_NEAR(played.measure("hero.path_length"), 8, 1e-9);
  EXPECT_EQ(played.measure("hero.time_blocked"), 0);
}

TEST(GoTo, WaitsInACorridorUntilItClears) {
  const Played played(
      on_grid({".....", "##.##"}, 6,
              {walker("hero", 0, 0, sent_to(4, 0)),
               walker("a", 2, 0, R"("facing": -90, "input": [{"at": 2, "go_to": [2, 1]}])")}));

  EXPECT_EQ(last_cell(played, "hero"), cell(4, 0));
  EXPECT_NEAR(played.measure("hero.time_blocked"), 2, 1.01 / 60);
  EXPECT_EQ(rows_with(played, "hero", "path_blocked").size(), 1);
}

TEST(GoTo, TwoWhoMeetHeadOnPassEachOther) {
  for (const int far : {5, 6}) {
    const Played played(on_grid({".......", "......."}, 10,
                                {walker("a", 0, 0, sent_to(far, 0)),
                                 walker("b", far, 0, R"("facing": 180, )" + sent_to(0, 0))}));

    EXPECT_EQ(last_cell(played, "a"), cell(far, 0));
    EXPECT_EQ(last_cell(played, "b"), cell(0, 0));
    EXPECT_NEAR(played.measure("a.path_length") + played.measure("b.path_length"), 2 * far + 2,
                1e-9);
  }
}

TEST(GoTo, NeighboursSwapCells) {
  const Played played(on_grid(
      {"..", ".."}, 6, {walker("a", 0, 0, sent_to(1, 0)), walker("b", 1, 0, sent_to(0, 0))}));

  EXPECT_EQ(last_cell(played, "a"), cell(1, 0));
  EXPECT_EQ(last_cell(played, "b"), cell(0, 0));
}

TEST(GoTo, OfTwoWhoMeetInACorridorOneBacksOffToAPassingPlace) {
  for (const char* niche : {"#.#######", "#######.#"}) {
    const Played played(
        on_grid({".........", niche}, 60,
                {walker("a", 0, 0, sent_to(8, 0)), walker("b", 8, 0, sent_to(0, 0))}));

    EXPECT_EQ(last_cell(played, "a"), cell(8, 0)) << niche;
    EXPECT_EQ(last_cell(played, "b"), cell(0, 0)) << niche;
  }
}

TEST(GoTo, TwoWhoCanNeverPassComeToRest) {
  const Played played(
      on_grid({"....."}, 40, {walker("a", 0, 0, sent_to(4, 0)), walker("b", 4, 0, sent_to(0, 0))}));
  const std::vector<double> x = played.column("a.pos.x");

  EXPECT_EQ(std::set(x.end() - 600, x.end()).size(), 1);
  EXPECT_EQ(played.last("b.cell.x") - played.last("a.cell.x"), 1);
  EXPECT_GT(played.measure("b.time_blocked"), 10);
}

TEST(GoTo, WaitsNextToACellUntilItsHolderLeaves) {
  const Played played(on_grid({"....."}, 5,
                              {walker("hero", 0, 0, sent_to(3, 0)),
                               walker("a", 3, 0, R"("input": [{"at": 3, "go_to": [4, 0]}])")}));

  EXPECT_EQ(played.column("hero.cell.x")[170], 2);
  EXPECT_EQ(last_cell(played, "hero"), cell(3, 0));
}

TEST(GoTo, ReachesMarkersAndTriggersAndStopsNextToOneInAWall) {
  const auto ends = [](std::string_view name) {
    const Played played(on_grid(
        kHairpin, 5,
        {walker("hero", 0, 0, fmt::format(R"("input": [{{"at": 0, "go_to": "{}"}}])", name))},
        R"("markers": {"home": [1.5, 0.5], "well": [2.5, 1.5]},
           "triggers": {"gate": {"box": {"min": [3, 0], "max": [4, 1]}}})"));
    EXPECT_EQ(rows_with(played, "hero", "arrived").size(), 1);
    return last_cell(played, "hero");
  };

  EXPECT_EQ(ends("home"), cell(1, 2));
  EXPECT_EQ(ends("gate"), cell(3, 2));
  EXPECT_EQ(ends("well"), cell(2, 0));
}

TEST(GoTo, FollowsAnActorThatMoves) {
  const Played played(
      on_grid(kRoom, 8,
              {walker("prey", 6, 0, sent_to(6, 4)),
               walker("hunter", 0, 0, R"j("machine": {"enter": ["go_to(prey)"]})j")}));
  const auto [column, row] = last_cell(played, "hunter");

  EXPECT_EQ(std::abs(column - 6) + std::abs(row - 4), 1);
  EXPECT_EQ(rows_with(played, "hunter", "arrived").size(), 1);
}

TEST(GoTo, TellsAMachineAtOnceThatThereIsNoRoute) {
  const Played played(on_grid({".#."}, 1, {walker("hero", 0, 0, sent_to(2, 0) + R"(, "machine": {
      "states": {"going": {"transitions": [{"on": "no_route", "to": "lost"}]}, "lost": {}}})")}));

  EXPECT_EQ(played.texts("hero.state")[1], "lost");
  EXPECT_EQ(played.last("hero.path.active"), 0);
}

TEST(GoTo, EndsAtTheNextCellOnStopOrOnAPress) {
  const Played played(on_grid(
      kRoom, 4,
      {walker("a", 0, 0,
              sent_to(6, 0) + R"j(, "machine": {"update": ["if time > 0.7: stop_walking()"]})j"),
       walker("b", 0, 2,
              R"("input": [{"at": 0, "go_to": [6, 2]}, {"at": 0.7, "move": [0, -1]}])")}));

  EXPECT_EQ(last_cell(played, "a"), cell(2, 0));
  EXPECT_EQ(last_cell(played, "b"), cell(2, 4));
  EXPECT_TRUE(rows_with(played, "a", "arrived").empty());
}

TEST(GoTo, RefusesAGoalThatCannotBeOne) {
  const auto refuses = [](const std::string& actor, std::string_view part) {
    return fails_with(
        [&] {
          const Played played(on_grid({"..#"}, 1, {actor, walker("cook", 1, 0)}));
        },
        part);
  };

  EXPECT_TRUE(refuses(walker("a", 0, 0, sent_to(2, 0)), "the goal (2, 0) is in a wall"));
  EXPECT_TRUE(refuses(walker("a", 0, 0, sent_to(-1, 0)), "the goal (-1, 0) is outside the map"));
  EXPECT_TRUE(
      refuses(walker("a", 0, 0, R"("input": [{"at": 0, "go_to": "cok"}])"), "did you mean 'cook'"));
  EXPECT_TRUE(refuses(R"("a": {)" + sent_to(0, 0) + "}", "mover is 'grid'"));
}

TEST(GoTo, NoTwoOfACrowdEverShareACell) {
  constexpr int kCount = 20;
  for (const bool diagonals : {false, true}) {
    const Played played(crowd(kCount, diagonals));
    std::set<std::tuple<std::size_t, double, double>> held;
    for (int i = 0; i < kCount; ++i) {
      const std::vector<double> columns = played.column(fmt::format("a{}.cell.x", i));
      const std::vector<double> rows = played.column(fmt::format("a{}.cell.y", i));
      for (std::size_t row = 0; row < rows.size(); ++row) {
        ASSERT_TRUE(held.emplace(row, columns[row], rows[row]).second) << "row " << row;
      }
      EXPECT_GT(played.measure(fmt::format("a{}.path_length", i)), 3);
    }
  }
}

TEST(GoTo, CopiesOfAStateReachTheSameEndOnOtherThreads) {
  const Played played(crowd(20, true));
  std::vector<State> copies{played.rows[100], played.rows[333]};
  std::vector<std::thread> threads;
  threads.reserve(copies.size());
  for (State& copy : copies) {
    threads.emplace_back([&played, &copy] {
      while (copy.moment.frame < played.result.frames) step(*played.setup.model, copy);
    });
  }
  for (std::thread& thread : threads) thread.join();

  for (const State& copy : copies) EXPECT_EQ(copy.slots, played.rows.back().slots);
}

TEST(GoTo, AStateIsNoLargerOnALargerMap) {
  const auto state_bytes = [](int side) {
    const Rows rows(side, std::string(side, '.'));
    return on_grid(rows, 1, {walker("hero", 0, 0, sent_to(side - 1, 1))}).bind().start.bytes.size();
  };

  EXPECT_EQ(state_bytes(300), state_bytes(3));
}

}  // namespace
}  // namespace feelbench::test
