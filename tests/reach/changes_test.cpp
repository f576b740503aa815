#include <string>
#include <vector>

#include "feelbench/kernel/model.hpp"
#include "searches.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

double value_after(const Spec& spec, const std::vector<std::string>& changes,
                   std::string_view name) {
  std::vector<Override> parsed;
  parsed.reserve(changes.size());
  for (const std::string& change : changes) parsed.push_back(Override::parse(change));
  const Setup setup = changed_for_comparison(spec, parsed, Json::object()).bind();
  for (const Parameter& parameter : setup.model->parameters) {
    if (parameter.name.ends_with(name)) return setup.start[parameter.slot];
  }
  return -1;
}

TEST(ReachChanges, MayBeRelative) {
  EXPECT_EQ(value_after(gap_with(), {"gravity*=1.5"}, "gravity"), 75);
  EXPECT_EQ(value_after(gap_with(), {"gravity /= 2", "gravity+=3", "gravity-=1"}, "gravity"), 27);
  EXPECT_EQ(value_after(gap_with({{"gravity", "speed + 34"}}), {"gravity*=0.5"}, "gravity"), 20);
  const Spec preset = spec_of(R"({"dims": 2, "unit": "px", "clock": {"seconds": 1},
    "actors": {"hero": {"machine": "platformer"}}})");
  EXPECT_EQ(value_after(preset, {"jump_height*=0.5"}, "jump_height"), 28);
}

TEST(ReachChanges, NeedANumberToStartFromAndOneToApply) {
  for (const char* change :
       {"gravity*=much", "gravity/=0", "gravty*=2", "hero.mover.max_slides*=2"})
    EXPECT_THROW(value_after(gap_with(), {change}, "gravity"), Error) << change;
}

}  // namespace
}  // namespace feelbench::test
