#include "feelbench/scenario/variants.hpp"

#include <algorithm>

#include "feelbench/core/text.hpp"

namespace feelbench {
namespace {

void merge_variant(Json& base, const Json& variant) {
  if (!base.is_object() || !variant.is_object()) {
    base = variant;
    return;
  }
  for (const Json::Member& member : variant.members()) {
    if (member.key == "box") base.erase("capsule");
    if (member.key == "capsule") base.erase("box");
    merge_variant(base[member.key], member.value);
  }
}

}  // namespace

void apply_variants(Json& machine, int dims, bool pixels) {
  if (machine.find("variants") == nullptr) return;
  const Json variants = machine.at("variants");
  machine.erase("variants");
  if (variants.is_null()) return;
  const std::vector<std::string> known = {"2d", "3d", "m", "px", "2d m", "2d px", "3d m", "3d px"};
  for (const Json::Member& variant : variants.members()) {
    if (std::find(known.begin(), known.end(), variant.key) == known.end()) {
      fail(variant.place, "'{}' is not one of the variants {}", variant.key, join(known, ", "));
    }
    if (!variant.value.is_object()) fail(variant.place, "a variant is an object of machine keys");
  }
  const std::string space = fmt::format("{}d", dims);
  const std::string unit = pixels ? "px" : "m";
  for (const std::string& name : {space, unit, space + " " + unit}) {
    if (const Json* variant = variants.find(name)) merge_variant(machine, *variant);
  }
}

}  // namespace feelbench
