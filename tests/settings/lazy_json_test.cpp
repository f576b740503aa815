#include "feelbench/settings/lazy_json.hpp"

#include <array>

#include "support/support.hpp"

namespace feelbench::test {
namespace {

constexpr std::array<std::string_view, 1> kLazyRows{"rows"};

/// Fills in every list that was left empty.
Json filled(std::string_view text, Json value) {
  if (value.is_object()) {
    for (Json::Member& member : value.members()) member.value = filled(text, member.value);
  }
  if (!value.is_list()) return value;
  Json list = Json::list();
  for_each_lazy_item(text, value, kLazyRows,
                     [&](const Json& item) { list.push(filled(text, item)); });
  return list;
}

TEST(LazyJson, GivesTheSameValuesAsAWholeParse) {
  const std::string text = R"({"rows": [1, "a]\"[", /* ] */ [], // ]
    {"rows": [[2], {"rows": [ ]}], "other": [3]}, -4.5], "after": true})";
  const Json top = parse_lazily(text, "a.json", kLazyRows);

  EXPECT_TRUE(top.at("rows").items().empty());
  EXPECT_EQ(top.at("after").place.text(), "a.json:2:67");
  EXPECT_EQ(filled(text, top), Json::parse(text, "a.json"));
}

TEST(LazyJson, AMistakeInAListHasItsPlace) {
  const auto refuses = [](const std::string& text, std::string_view message) {
    return fails_with([&] { filled(text, parse_lazily(text, "a.json", kLazyRows)); }, message);
  };
  EXPECT_TRUE(refuses("{\"rows\": [1,\n 2 3]}", "a.json:2:4: invalid JSON"));
  EXPECT_TRUE(refuses("{\"rows\": [1,\n 2,", "a.json:2:4: invalid JSON"));
}

}  // namespace
}  // namespace feelbench::test
