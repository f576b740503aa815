#include "feelbench/settings/json.hpp"

#include "feelbench/base/files.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

::testing::AssertionResult refuses_json(const std::string& text, std::string_view message) {
  return fails_with([&] { std::ignore = Json::parse(text, "a.json"); }, message);
}

TEST(Json, AcceptsCommentsAndAByteOrderMark) {
  const Json parsed = Json::parse("\xEF\xBB\xBF{ // one\r\n\"a\": /* two */ \"//\"}", "a.json");

  EXPECT_EQ(parsed.at("a").text(), "//");
  EXPECT_EQ(parsed.at("a").place.text(), "a.json:2:16");
}

TEST(Json, ErrorsGiveTheLineAndColumn) {
  EXPECT_TRUE(refuses_json("{\n  \"a\": 1\n  \"b\": 2\n}", "a.json:3:"));
  EXPECT_TRUE(refuses_json("{\"a\": 1,\n \"a\": 2}", "a.json:2:2"));
  EXPECT_TRUE(refuses_json("[1e999]", "a.json:1:"));
  EXPECT_TRUE(refuses_json("<map/>", "looks like XML"));
  EXPECT_TRUE(refuses_json("", "a.json"));
}

TEST(Json, DeepNestingIsRefused) { EXPECT_TRUE(refuses_json(std::string(100'000, '['), "limit")); }

TEST(Json, WhatItWritesReadsBack) {
  const Json value =
      Json::object({{"text", "a \"b\"\n\\ é"}, {"list", Json::list({0.1, -1e-300, true, Json()})}});

  EXPECT_EQ(Json::parse(value.dump(), ""), value);
  EXPECT_EQ(Json::parse(value.dump(true), ""), value);
}

}  // namespace
}  // namespace feelbench::test
