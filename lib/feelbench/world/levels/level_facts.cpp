#include "feelbench/world/levels/level_facts.hpp"

#include <array>
#include <utility>

#include "feelbench/settings/json_vector.hpp"
#include "feelbench/world/levels/role_summary.hpp"

namespace feelbench::levels {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json tally_object(const std::map<std::string, std::int64_t>& counts) {
  Json object = Json::object();
  for (const auto& [name, count] : counts) object.members().push_back({name, count});
  return object;
}

class ObjectTally {
 public:
  void add(const std::vector<Object>& objects) {
    constexpr std::array kShapes{"rectangle", "ellipse",  "capsule", "point",
                                 "polygon",   "polyline", "tile",    "text"};
    for (const Object& object : objects) {
      ++count_;
      ++shapes_[kShapes.at(static_cast<std::size_t>(object.shape))];
      if (!object.labels.type.empty()) ++types_[object.labels.type];
      rotated_ += object.rotation != 0 ? 1 : 0;
      from_template_ += object.from_template ? 1 : 0;
    }
  }

  void write(Json& facts) const {
    facts["objects"] = count_;
    facts["shapes"] = tally_object(shapes_);
    facts["types"] = tally_object(types_);
    facts["rotated"] = rotated_;
    facts["from_template"] = from_template_;
  }

 private:
  std::int64_t count_ = 0;
  std::int64_t rotated_ = 0;
  std::int64_t from_template_ = 0;
  std::map<std::string, std::int64_t> shapes_;
  std::map<std::string, std::int64_t> types_;
};

Json tileset_facts(const TilesetUse& use) {
  ObjectTally tally;
  int shaped = 0;
  for (const auto& entry : use.tileset->tiles) {
    tally.add(entry.second.shapes);
    shaped += entry.second.shapes.empty() ? 0 : 1;
  }
  Json facts = Json::object({{"firstgid", use.first_value},
                             {"source", text_or_null(use.source)},
                             {"tiles_with_collision", shaped}});
  if (shaped > 0) tally.write(facts["collision"]);
  return facts;
}

void write_cell_facts(const Layer& layer, Json& facts) {
  std::int64_t cells = 0;
  std::int64_t flipped = 0;
  Vec3 sums;  // Of columns, rows and values.
  std::optional<Box> bounds;
  std::optional<PlacedTile> last;
  layer.for_each_cell([&](Cell cell, std::uint32_t value) {
    const std::optional<PlacedTile> under = std::exchange(last, PlacedTile{cell, value});
    if (under && under->cell == cell) {
      // A stack counts as its top tile.
      sums.z += static_cast<double>(value & kValueBits) - (under->value & kValueBits);
      flipped += (value > kValueBits ? 1 : 0) - (under->value > kValueBits ? 1 : 0);
      return;
    }
    const Vec3 at{static_cast<double>(cell.x), static_cast<double>(cell.y)};
    ++cells;
    flipped += value > kValueBits ? 1 : 0;
    sums += Vec3{at.x, at.y, static_cast<double>(value & kValueBits)};
    bounds = bounds.value_or(Box{at, at}).joined({at, at});
  });
  facts["cells"] = cells;
  facts["flipped"] = flipped;
  facts["bounds"] =
      bounds ? Json::list({bounds->min.x, bounds->min.y, bounds->max.x, bounds->max.y}) : Json();
  facts["x_sum"] = sums.x;
  facts["y_sum"] = sums.y;
  facts["value_sum"] = sums.z;
  if (layer.encoding.empty()) {
    facts["drawn_tiles"] = layer.drawn_tiles;
  } else {
    facts["encoding"] = layer.encoding;
  }
  if (layer.kind != Layer::Kind::int_grid) return;
  Json& values = facts["values"] = Json::list();
  for (const auto& [value, count] : layer.counts) {
    values.push(Json::object({{"value", value},
                              {"name", text_or_null(elements_of(layer, value)[0].labels.type)},
                              {"cells", count}}));
  }
}

Json layer_facts(const Layer& layer, std::size_t index) {
  constexpr std::array kKinds{"tiles", "int_grid", "auto_tiles", "objects", "image"};
  Json facts = Json::object({{"name", layer.labels.name},
                             {"index", index},
                             {"kind", kKinds.at(static_cast<std::size_t>(layer.kind))},
                             {"visible", layer.visible},
                             {"offset", json_vector(layer.offset, 2)},
                             {"size", Json::list({layer.size.x, layer.size.y})},
                             {"cell_size", json_vector(layer.cell_size, 2)}});
  if (layer.has_cells()) write_cell_facts(layer, facts);
  if (layer.kind == Layer::Kind::objects) {
    ObjectTally tally;
    tally.add(layer.objects);
    tally.write(facts);
  }
  return facts;
}

/// What `settings` make of it, in a 2D scenario in pixels.
void write_world_facts(const LevelFile& file, const Level& level, const LevelSettings& settings,
                       Json& of_level) {
  WorldDefinition world{.dims = 2};
  // If the level is unclear, what the labels alone say is shown beside the question.
  Roles roles(settings.rules, settings.slopes);
  Json facts = Json::object();
  try {
    roles = add_level(file, level, settings, world);
  } catch (const Error& error) {
    const bool is_unclear = dynamic_cast<const UnclearLevel*>(&error) != nullptr;
    // Selectors that pick nothing are the caller's mistake, not a fact of the file.
    if (!is_unclear && !(settings.rules.empty() && settings.slopes.empty())) throw;
    facts["unclear"] = error.what();
  }
  std::map<std::string, std::int64_t> solids;
  std::map<std::string, std::int64_t> one_way;
  std::map<std::string, std::int64_t> triggers;
  for (const SolidDefinition& solid : world.solids)
    ++(solid.one_way ? one_way : solids)[solid.tags.back()];
  for (const TriggerDefinition& trigger : world.triggers) ++triggers[trigger.name];
  facts["solid"] = tally_object(solids);
  facts["one_way"] = tally_object(one_way);
  facts["triggers"] = tally_object(triggers);
  of_level["cell_size"] = json_vector(solid_cell_size(level, roles), 2);
  of_level["by_default"] = std::move(facts);
  of_level["taken"] = summarise_roles(level, roles);
  of_level["unused"] = summarise_unused(level, roles);
}

Json marker_facts(const Level& level) {
  Json markers = Json::list();
  for (const Marker& marker : markers_in_pixels(level)) {
    markers.push(
        Json::object({{"name", marker.name}, {"position", json_vector(marker.position, 2)}}));
  }
  return markers;
}

Json one_level_facts(const LevelFile& file, const Level& level, const LevelSettings& settings) {
  Json facts = Json::object({{"name", level.name},
                             {"world", text_or_null(level.world)},
                             {"source", text_or_null(level.source)},
                             {"position", json_vector(level.position, 2)},
                             {"size", json_vector(level.size, 2)},
                             {"infinite", level.infinite},
                             {"layers", Json::list()},
                             {"other_layers", Json::list()},
                             {"markers", marker_facts(level)}});
  for (std::size_t i = 0; i < level.layers.size(); ++i) {
    const Layer& layer = level.layers[i];
    facts[layer.has_cells() ? "layers" : "other_layers"].push(layer_facts(layer, i));
  }
  write_world_facts(file, level, settings, facts);
  return facts;
}

}  // namespace

Json level_facts(const LevelFile& file, const LevelSettings& settings) {
  Json facts = Json::object({{"format", file.format},
                             {"version", text_or_null(file.version)},
                             {"orientation", file.orientation},
                             {"world_layout", text_or_null(file.world_layout)},
                             {"tile_size", json_vector(file.tile_size, 2)},
                             {"tilesets", Json::list()}});
  for (const TilesetUse& use : file.tilesets) facts["tilesets"].push(tileset_facts(use));
  if (file.default_grid != 0) facts["default_grid"] = file.default_grid;
  for (const Level& level : file.levels) {
    if (settings.name.text.empty() || &level == &find_level(file, settings.name))
      facts["levels"].push(one_level_facts(file, level, settings));
  }
  return facts;
}

}  // namespace feelbench::levels
