#include "feelbench/kernel/scene.hpp"

#include <gtest/gtest.h>

#include "feelbench/scenario/spec.hpp"

namespace feelbench::test {
namespace {

TEST(Scene, TellsOfTheGridAndTheSites) {
  const Json scene =
      describe_scene(*Spec::load("scenarios/survival/fish_cook_heal.json").bind().model);
  const Json& spot = scene.at("sites").items()[1];

  EXPECT_EQ(scene.at("grid").at("rows").items()[4].text(), "#...~~..####");
  EXPECT_EQ(scene.at("grid").at("isometric"), Json::list({64, 32}));
  EXPECT_EQ(spot.at("name").text(), "fishing_spot");
  EXPECT_EQ(spot.at("position"), Json::list({7.5, 8 - 3.5}));
  EXPECT_EQ(spot.at("range").number(), 1.5);
}

}  // namespace
}  // namespace feelbench::test
