// Real files from other projects, against the facts that an independent reader found in them.

#include "feelbench/world/levels/level_facts.hpp"
#include "level_support.hpp"

namespace feelbench::test {
namespace {

/// Puts each key's value under the name that the reference gives it.
void copy_keys(Json& facts, std::initializer_list<std::pair<const char*, const char*>> names) {
  for (const auto& [ours, theirs] : names) {
    if (facts.find(ours) == nullptr) continue;
    Json value = facts.at(ours);
    facts[theirs] = std::move(value);
  }
}

Json reference_layer(Json layer, bool ldtk) {
  copy_keys(layer, {{"cells", "non_empty"},
                    {"value_sum", "gid_sum"},
                    {"types", "by_identifier"},
                    {"drawn_tiles", "tiles"},
                    {"drawn_tiles", "auto_tiles"}});
  if (!ldtk) return layer;
  const Json kinds = Json::object({{"tiles", "Tiles"},
                                   {"int_grid", "IntGrid"},
                                   {"auto_tiles", "AutoLayer"},
                                   {"objects", "Entities"}});
  layer["kind"] = Json(kinds.at(layer.at("kind").text()));
  layer["grid"] = Json(layer.at("cell_size").items()[0]);
  Json by_value = Json::object();
  if (const Json* values = layer.find("values")) {
    for (const Json& value : values->items())
      by_value[value.at("value").dump()] = value.at("cells");
  }
  layer["by_value"] = by_value;
  return layer;
}

Json in_reference_terms(Json facts) {
  const bool ldtk = facts.at("format") == Json("ldtk");
  for (Json& level : facts["levels"].items()) {
    Json layers = Json::list();
    layers.items().resize(level.at("layers").items().size() +
                          level.at("other_layers").items().size());
    for (const char* key : {"layers", "other_layers"}) {
      for (const Json& layer : level.at(key).items()) {
        layers.items().at(static_cast<std::size_t>(layer.at("index").integer())) =
            reference_layer(layer, ldtk);
      }
    }
    level["layers"] = layers;
    copy_keys(level, {{"source", "external"}, {"position", "world_xy"}, {"size", "size_px"}});
  }
  copy_keys(facts, {{"tile_size", "tile"}, {"version", "json_version"}});
  const Json first = facts.at("levels").items()[0];
  facts["layers"] = first.at("layers");
  facts["infinite"] = first.at("infinite");
  facts["size"] = first.at("layers").items()[0].at("size");
  return facts;
}

/// Returns how many facts it compared. Tallies must be equal; other objects may have more keys.
int expect_facts(const Json& expected, const Json& found, const std::string& path) {
  int count = 0;
  const bool is_tally =
      path.ends_with("shapes") || path.find("by_", path.rfind('.')) != std::string::npos;
  if (expected.is_object() && !is_tally) {
    for (const Json::Member& member : expected.members()) {
      count += expect_facts(member.value, found.at(member.key), path + "." + member.key);
    }
  } else if (expected.is_list() && found.is_list() &&
             expected.items().size() == found.items().size()) {
    for (std::size_t i = 0; i < expected.items().size(); ++i) {
      count += expect_facts(expected.items()[i], found.items()[i], fmt::format("{}[{}]", path, i));
    }
  } else {
    EXPECT_TRUE(expected == found) << path << ": " << found.dump() << ", not " << expected.dump();
    ++count;
  }
  return count;
}

TEST(ReferenceLevels, GiveEveryExpectedFact) {
  REQUIRE_SHARED("reference/levels/expected.json");
  const std::string list = shared("reference/levels/expected.json");
  const Json expected = Json::parse(read_text(list), list);
  int facts = 0;
  for (const Json::Member& entry : expected.members()) {
    FileStore files;
    const auto file = levels::load_level_file({resolve_path(list, entry.key), {}}, files);
    facts += expect_facts(entry.value, in_reference_terms(levels::level_facts(*file)), entry.key);
  }
  EXPECT_GT(facts, 1800);
}

TEST(ReferenceLevels, ThePlatformerSampleNeedsNoSettings) {
  const std::string path = "reference/levels/ldtk/Typical_2D_platformer_example.ldtk";
  REQUIRE_SHARED(path);
  const WorldDefinition world = world_of_map(read_text(shared(path)));

  double solid_area = 0;
  for (const Box& box : boxes_of(world)) solid_area += box.size().x * box.size().y;
  EXPECT_EQ(solid_area, (441 + 195) * 16 * 16);  // Dirt and stone.
  EXPECT_LT(world.solids.size(), 60);
  EXPECT_EQ(world.triggers.at(0).name, "ladder");
  EXPECT_EQ(world.markers.at(0).name, "Player");
  EXPECT_EQ(world.markers.at(0).position, (Vec3{184, 336 - 208}));
}

}  // namespace
}  // namespace feelbench::test
