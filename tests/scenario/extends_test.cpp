#include "feelbench/kernel/model.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

constexpr std::string_view kBaseFile = R"j({
  "dims": 2, "clock": {"seconds": 1},
  "params": {"speed": {"value": 2, "min": 1, "max": 9}, "spare": 1},
  "world": {"solids": [{"box": {"min": [0, -1], "max": [1, 0]}}]},
  "actors": {"hero": {"machine": {"update": ["vel.x = speed"]}, "body": {"box": [1, 2]}}},
  "cameras": {"main": {"follow": "hero", "smoothing": {"model": "lerp", "rate": 5}}},
  "expect": ["speed > 0"]
})j";

class Extends : public ::testing::Test {
 protected:
  Extends() { folder.write("tuning/base.json", kBaseFile); }
  [[nodiscard]] Spec child(std::string_view keys) const {
    return Spec::load(
        folder.write("child.json", fmt::format(R"({{"extends": "tuning/base.json", {}}})", keys)));
  }

  TempFolder folder;
};

TEST_F(Extends, ABareNumberKeepsItsBounds) {
  EXPECT_NEAR(Played(child(R"("params": {"speed": 3})")).last("hero.pos.x"), 3, 1e-12);
  EXPECT_TRUE(fails_with([&] { Played(child(R"("params": {"speed": 10})")); }, "from 1 to 9"));
}

TEST_F(Extends, SolidsAndExpectationsAppend) {
  const Spec spec = child(R"("expect": ["speed > 5"],
                             "world": {"solids": [{"box": {"min": [5, -1], "max": [6, 0]}}]})");

  EXPECT_EQ(spec.document().at("world").at("solids").items().size(), 2);
  const Played run(spec);
  ASSERT_EQ(run.result.expect.size(), 2);
  EXPECT_TRUE(run.result.expect[0].passed);
  EXPECT_EQ(run.result.expect[1].passed, false);
}

TEST_F(Extends, NullRemoves) {
  const auto model = child(R"("params": {"spare": null}, "cameras": {"main": null})").bind().model;

  EXPECT_EQ(model->find_parameter("spare"), nullptr);
  EXPECT_EQ(model->layout.find("main.pos"), nullptr);
}

TEST_F(Extends, ANewModelOrShapeReplacesItsObject) {
  const Json document = child(R"(
    "cameras": {"main": {"smoothing": {"model": "spring", "half_life": 1}}},
    "actors": {"hero": {"body": {"capsule": {"radius": 0.5, "height": 2}}}})")
                            .document();

  EXPECT_EQ(document.at("cameras").at("main").at("smoothing").find("rate"), nullptr);
  EXPECT_EQ(document.at("actors").at("hero").at("body").find("box"), nullptr);
}

TEST_F(Extends, ChangingAThingNamedModelKeepsTheOthers) {
  const Spec spec = child(R"("actors": {"model": {"position": [1, 0]}})");

  const Played run(spec, {Override::parse("model.position.x=5")});

  EXPECT_EQ(run.last("model.pos.x"), 5);
  EXPECT_NEAR(run.last("hero.pos.x"), 2, 1e-12);
}

TEST_F(Extends, FramesReplaceSeconds) {
  EXPECT_EQ(Played(child(R"("clock": {"frames": 7})")).result.frames, 7);
}

TEST_F(Extends, PathsAreRelativeToTheFileThatNamesThem) {
  folder.write("tuning/walk.json", R"({"update": ["vel.x = 7"]})");
  folder.write("tuning/walker.json",
               R"({"extends": "base.json", "actors": {"hero": {"machine": "walk.json"}}})");
  const std::string path = folder.write("top.json", R"({"extends": "tuning\\walker.json"})");

  EXPECT_EQ(Played(Spec::load(path)).last("hero.vel.x"), 7);
}

TEST_F(Extends, AFileReachedTwiceIsMergedOnce) {
  folder.write("a.json", R"({"extends": "tuning/base.json", "params": {"speed": 4}})");
  folder.write("b.json", R"({"extends": "tuning/base.json"})");
  const Played run(Spec::load(folder.write("both.json", R"({"extends": ["a.json", "b.json"]})")));

  EXPECT_EQ(run.result.expect.size(), 1);
  EXPECT_EQ(run.last("hero.vel.x"), 4);
}

TEST_F(Extends, ErrorsNameTheFileAtFault) {
  const auto load = [&](std::string_view text) {
    folder.write("tuning/base.json", text);
    return [this] { std::ignore = child(R"("seed": 1)").bind(); };
  };

  EXPECT_TRUE(fails_with(load(R"({"extends": "../child.json"})"), "cycle"));
  EXPECT_TRUE(fails_with(load(R"({"format": 2, "novelty": 1})"), "has format 2"));
  EXPECT_TRUE(fails_with(load("{\n\"clok\": {}}"),
                         "base.json:2:1: unknown key 'clok'; did you "
                         "mean 'clock'?"));
  EXPECT_TRUE(fails_with(load(R"({"extends": "gone.json"})"), "gone.json"));
}

}  // namespace
}  // namespace feelbench::test
