#include "feelbench/scenario/variants.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"
#include "feelbench/scenario/merge.hpp"

namespace feelbench {

void apply_variants(Json& machine, const Json& scenario) {
  if (machine.find("variants") == nullptr) return;
  const Json variants = machine.at("variants");
  machine.erase("variants");
  if (variants.is_null()) return;
  const std::vector<std::string> known = {"2d",    "3d",    "m",    "px",    "cm",   "2d m",
                                          "2d px", "2d cm", "3d m", "3d px", "3d cm"};
  for (const Json::Member& variant : variants.members()) {
    if (std::find(known.begin(), known.end(), variant.key) == known.end()) {
      fail(variant.place, "'{}' is not one of the variants {}", variant.key, join(known, ", "));
    }
    if (!variant.value.is_object() && !variant.value.is_text()) {
      fail(variant.place, "a variant is an object of machine keys, or a text that refuses it");
    }
  }
  const auto says = [&](std::string_view key, const Json& value) {
    const Json* given = scenario.find(key);
    return given != nullptr && *given == value;
  };
  const std::string space = says("dims", 2) ? "2d" : "3d";
  const std::string unit = says("unit", "px") ? "px" : says("unit", "cm") ? "cm" : "m";
  for (const std::string& name : {space, unit, fmt::format("{} {}", space, unit)}) {
    const Json* variant = variants.find(name);
    if (variant == nullptr) continue;
    if (variant->is_text()) fail(variant->place, "{}", variant->text());
    merge(machine, *variant, {});
  }
}

}  // namespace feelbench
