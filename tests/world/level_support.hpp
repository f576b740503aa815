#pragma once

#include <fmt/core.h>

#include "feelbench/world/levels/level_world.hpp"
#include "support/support.hpp"

namespace feelbench::test {

/// A map of 4 by 3 cells of 10 px.
inline std::string tmx(std::string_view contents,
                       std::string_view attributes = R"(orientation="orthogonal")") {
  return fmt::format("<map width='4' height='3' tilewidth='10' tileheight='10' {}>\n{}\n</map>",
                     attributes, contents);
}

inline std::string csv_layer(std::string_view name, std::string_view cells) {
  return fmt::format("<layer name='{}' width='4' height='3'><data encoding='csv'>{}</data></layer>",
                     name, cells);
}

inline std::string object_layer(std::string_view name, std::string_view objects) {
  return fmt::format("<objectgroup name='{}'>{}</objectgroup>", name, objects);
}

/// The world that `world.level` makes of the file "map" among `texts`. `keys` are its other keys.
inline WorldDefinition world_of(std::map<std::string, std::string> texts,
                                std::string_view keys = "",
                                SettingsContext context = {.dims = 2, .unit = LengthUnit::px}) {
  FileStore files(std::move(texts));
  const Json value = Json::parse(
      keys.empty() ? R"("map")" : fmt::format(R"({{"file": "map", {}}})", keys), "scenario.json");
  WorldDefinition world{.dims = context.dims};
  levels::declare_level(Setting(value, context, "level"), files, world);
  return world;
}

inline WorldDefinition world_of_map(const std::string& map, std::string_view keys = "",
                                    SettingsContext context = {.dims = 2, .unit = LengthUnit::px}) {
  return world_of({{"map", map}}, keys, std::move(context));
}

inline std::vector<Box> boxes_of(const WorldDefinition& world, bool one_way = false) {
  std::vector<Box> boxes;
  for (const SolidDefinition& solid : world.solids) {
    if (solid.outline.points.empty() && solid.one_way == one_way)
      boxes.push_back(solid.outline.box);
  }
  return boxes;
}

inline std::vector<Box> just(Vec3 min, Vec3 max) { return {{min, max}}; }

inline double area_of(const levels::Polygon& polygon) {
  double twice = 0;
  for (std::size_t i = 0; i < polygon.size(); ++i)
    twice += cross(polygon[i], polygon[(i + 1) % polygon.size()]).z;
  return std::abs(twice) / 2;
}

}  // namespace feelbench::test
