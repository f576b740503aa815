#include <algorithm>

#include "feelbench/base/random.hpp"
#include "feelbench/combat/shapes.hpp"
#include "feelbench/geometry/box_hash.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

using Numbers = std::vector<double>;

/// Swings or shoots on the event of that name, and adds up the damage that it takes.
constexpr std::string_view kBrawler = R"j({
  "vars": {"taken": 0, "dealt": 0, "lag": 0, "ticks": 0},
  "update": "ticks += 1",
  "clips": {
    "swing": {"frames": 6, "hitboxes": [
      {"from": 2, "until": 5, "offset": [2, 1], "size": [2, 1], "data": {"damage": 3, "hitlag": "lag"}},
      {"from": 2, "until": 5, "offset": [2, 1], "size": [2, 1], "data": {"damage": 100}}]},
    "double": {"frames": 6, "hitboxes": [
      {"until": 2, "offset": [2, 1], "size": [2, 1], "data": {"damage": 1}},
      {"from": 4, "swing": 2, "offset": [2, 1], "size": [2, 1], "data": {"damage": 10}}]},
    "saw": {"frames": 2, "loop": true, "hitboxes": [
      {"offset": [2, 1], "size": [2, 1], "data": {"damage": 1}}]},
    "duck": {"hurtboxes": [{"offset": [0, 0.2], "size": [1, 0.4]}]},
    "hurt": {"frames": 100}},
  "shots": {"bullet": {"range": 50, "data": {"damage": 7}}},
  "transitions": [
    {"on": "swing", "do": "play(swing)"}, {"on": "double", "do": "play(double)"},
    {"on": "saw", "do": "play(saw)"}, {"on": "duck", "do": "play(duck)"},
    {"on": "shoot", "do": "shoot(bullet)"}, {"on": "dodge", "do": "intangible = 1"},
    {"on": "damaged", "do": ["taken += other.damage", "play(hurt)"]},
    {"on": "hit_dealt", "do": "dealt += 1"}]})j";

class Brawl {
 public:
  explicit Brawl(int dims = 2) : dims_(dims) {
    scenario["dims"] = dims;
    scenario["clock"]["frames"] = 12;
  }

  Json& add(const std::string& name, Vec3 at, double facing = 0, const std::string& event = {}) {
    Json& actor = scenario["actors"][name];
    actor["position"] = dims_ == 2 ? Json::list({at.x, at.y}) : Json::list({at.x, at.y, at.z});
    actor["body"]["box"] = dims_ == 2 ? Json::list({1, 2}) : Json::list({1, 2, 1});
    actor["mover"]["model"] = "translate";
    actor["facing"] = facing;
    actor["machine"] = Json::parse(kBrawler, "brawler");
    if (!event.empty()) actor["input"].push(Json::object({{"frame", 0}, {"event", event}}));
    return actor;
  }
  [[nodiscard]] Played run() const { return play(scenario.dump()); }

  Json scenario;

 private:
  int dims_;
};

TEST(Combat, HitsEachVictimOncePerSwingWithTheFirstBoxThatTouches) {
  Brawl brawl;
  brawl.add("a", {}, 0, "swing");
  brawl.add("b", {2, 0});
  brawl.add("c", {3, 0});
  brawl.add("far", {3.6, 0});
  const Played run = brawl.run();
  EXPECT_EQ(run.column("b.taken")[1], 0);
  EXPECT_EQ(run.column("b.taken")[2], 3);
  EXPECT_EQ((Numbers{run.last("a.taken"), run.last("b.taken"), run.last("c.taken"),
                     run.last("far.taken"), run.last("a.dealt")}),
            (Numbers{0, 3, 3, 0, 2}));
  EXPECT_EQ(run.texts("a.hitboxes")[2], "2:1:2:1:0 2:1:2:1:0");
}

TEST(Combat, HitsAgainOnANewSwingOrLoop) {
  for (const auto& [clip, damage] : {std::pair{"double", 11}, std::pair{"saw", 6}}) {
    Brawl brawl;
    brawl.add("a", {}, 0, clip);
    brawl.add("b", {2, 0});
    EXPECT_EQ(brawl.run().last("b.taken"), damage) << clip;
  }
}

TEST(Combat, MirrorsBoxesIn2DAndTurnsThemIn3D) {
  for (const int dims : {2, 3}) {
    Brawl brawl(dims);
    brawl.add("a", {}, dims == 2 ? 180 : 90, "swing");
    brawl.add("aside", {2, 0});
    brawl.add("ahead", dims == 2 ? Vec3{-2, 0} : Vec3{0, 0, 2});
    const Played run = brawl.run();
    EXPECT_EQ(run.last("aside.taken"), 0);
    EXPECT_EQ(run.last("ahead.taken"), 3);
  }
}

TEST(Combat, LetsTwoActorsTrade) {
  Brawl brawl;
  brawl.add("a", {}, 0, "swing");
  brawl.add("b", {2, 0}, 180, "swing");
  const Played run = brawl.run();
  EXPECT_EQ(run.last("a.taken"), 3);
  EXPECT_EQ(run.last("b.taken"), 3);
}

TEST(Combat, MissesADuckingOrIntangibleActor) {
  for (const char* defence : {"duck", "dodge"}) {
    Brawl brawl;
    brawl.add("a", {}, 0, "swing");
    brawl.add("b", {2, 0}, 0, defence);
    EXPECT_EQ(brawl.run().last("b.taken"), 0) << defence;
  }
}

TEST(Combat, FreezesBothActorsAndTheirClipsForTheHitlag) {
  Brawl brawl;
  brawl.add("a", {}, 0, "swing")["vars"]["lag"] = 4;
  brawl.add("b", {2, 0});
  brawl.add("bystander", {9, 0});
  const Played run = brawl.run();
  EXPECT_EQ(run.last("a.ticks"), 8);
  EXPECT_EQ(run.last("b.ticks"), 8);
  EXPECT_EQ(run.last("bystander.ticks"), 12);
  EXPECT_EQ(run.column("a.clip_frame"), (Numbers{0, 1, 2, 2, 2, 2, 2, 3, 4, 5, 6, 0, 0}));
}

TEST(Combat, ShootsOnlyTheFirstActorInLine) {
  // With many actors, the shot goes through the spatial hash.
  for (const int crowd : {2, 30}) {
    Brawl brawl;
    brawl.add("a", {}, 180, "shoot");
    for (int i = 0; i < crowd; ++i) brawl.add(fmt::format("v{}", i), {-20.0 - crowd + i, 0});
    const Played run = brawl.run();
    EXPECT_EQ(run.last(fmt::format("v{}.taken", crowd - 1)), 7);
    EXPECT_EQ(run.last("a.dealt"), 1);
    EXPECT_DOUBLE_EQ(run.last("a.shot_end.x"), -20.5);
  }
}

TEST(Combat, HitsCapsulesInACrowd) {
  Brawl brawl;
  brawl.add("a", {}, 0, "swing");
  for (int i = 0; i < 20; ++i) {
    brawl.add(fmt::format("v{}", i), {3.4 + 2 * i, 0})["body"] =
        Json::parse(R"({"capsule": {"radius": 0.5, "height": 2}})", "body");
  }
  const Played run = brawl.run();
  EXPECT_EQ(run.last("v0.taken"), 3);
  EXPECT_EQ(run.last("a.dealt"), 1);
}

TEST(Combat, StopsAShotAtASolidOrItsRange) {
  Brawl brawl;
  brawl.add("a", {}, 0, "shoot");
  brawl.add("covered", {10, 0});
  brawl.add("b", {0, 10}, 0, "shoot");
  brawl.add("distant", {51, 10});
  brawl.scenario["world"] =
      Json::parse(R"({"solids": [{"box": {"min": [5, 0], "max": [6, 3]}}]})", "");
  const Played run = brawl.run();
  EXPECT_EQ(run.last("covered.taken") + run.last("distant.taken"), 0);
  EXPECT_DOUBLE_EQ(run.last("a.shot_end.x"), 5);
  EXPECT_DOUBLE_EQ(run.last("b.shot_end.x"), 50);
}

TEST(BoxHash, FindsWhatAFullScanFinds) {
  for (const int dims : {2, 3}) {
    Random random(1, "boxes");
    const auto vector = [&](double scale) {
      Vec3 made;
      for (int axis = 0; axis < dims; ++axis) made[axis] = random.uniform() * scale;
      return made;
    };
    const auto box = [&](double size) {
      Vec3 corner = vector(30);
      corner = corner - vector(30);
      return Box{corner, corner + vector(size)};
    };
    std::vector<Box> boxes;
    for (int i = 0; i < 400; ++i) boxes.push_back(box(i % 100 == 0 ? 200 : 4));
    Layout layout(dims);
    BoxHash hash;
    hash.allocate(layout, boxes.size());
    State state = layout.initial();
    hash.build(state, boxes);
    for (int query = 0; query < 200; ++query) {
      const Box area = box(query % 20 == 0 ? 300 : 8);
      std::vector<std::uint32_t> expected;
      for (std::uint32_t i = 0; i < boxes.size(); ++i) {
        if (boxes[i].meets(area)) expected.push_back(i);
      }
      const auto found = hash.query(state, boxes, area);
      ASSERT_EQ(std::vector(found.begin(), found.end()), expected);
    }
  }
}

}  // namespace
}  // namespace feelbench::test
