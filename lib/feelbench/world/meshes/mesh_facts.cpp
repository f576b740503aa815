#include "feelbench/world/meshes/mesh_facts.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/base/text.hpp"
#include "feelbench/settings/json_vector.hpp"
#include "feelbench/world/meshes/mesh_level.hpp"

namespace feelbench::meshes {
namespace {

/// One side of a level has this many times the area of another before that is remarked on.
constexpr double kLopsided = 3;

Json node_facts(const NodeUse& use) {
  using levels::RuleKind;
  const bool used = use.kind != RuleKind::ignore;
  const char* role = use.kind == RuleKind::trigger   ? "trigger"
                     : use.kind == RuleKind::one_way ? "one_way"
                                                     : "ground";
  return Json::object({{"name", use.name},
                       {"triangles", static_cast<double>(use.triangles)},
                       {"taken_as", used ? Json(role) : Json()},
                       {"shape", used ? Json(use.convex ? "convex" : "mesh") : Json()},
                       {"left_out_as", used ? Json() : Json(std::string(use.left_out_as))}});
}

/// Neither format says for sure which way is up, but most of a level is floor.
Json doubts_about(const WorldDefinition& world, const levels::LevelSettings& settings) {
  double up = 0;
  double down = 0;
  double towards_file_z = 0;
  for (const SolidDefinition& solid : world.solids) {
    if (!solid.outline.mesh) continue;
    const std::vector<Vec3>& at = solid.outline.mesh->vertices;
    for (const auto& [a, b, c] : solid.outline.mesh->triangles) {
      const Vec3 area = cross(at[b] - at[a], at[c] - at[a]);
      up += std::max(area.y, 0.0);
      down += std::max(-area.y, 0.0);
      towards_file_z += std::max(-area.z, 0.0);
    }
  }
  Json doubts = Json::list();
  if (!settings.z_up && towards_file_z > kLopsided * std::max(up, down)) {
    doubts.push("Most of it faces along the file's z. If it was saved with z up, add --z-up.");
  } else if (!settings.two_sided && down > kLopsided * up) {
    doubts.push("Most of it faces down, and bodies would fall through. --two-sided stops them.");
  }
  return doubts;
}

}  // namespace

Json mesh_facts(const levels::LevelSettings& settings, FileStore& files) {
  WorldDefinition world;
  Json facts = Json::object({{"format", extension_of(settings.file.text).substr(1)}});
  for (const NodeUse& use : add_mesh_level(settings, 1, files, world))
    facts["nodes"].push(node_facts(use));
  Box bounds{Vec3{1, 1, 1} * kInfinity, Vec3{1, 1, 1} * -kInfinity};
  for (const SolidDefinition& solid : world.solids) {
    const Outline& outline = solid.outline;
    bounds = bounds.joined(outline.mesh ? outline.box : bounds_of_points(outline.points));
  }
  facts["bounds"] =
      Json::object({{"min", json_vector(bounds.min, 3)}, {"max", json_vector(bounds.max, 3)}});
  facts["markers"] = Json::list();
  for (const Marker& marker : world.markers) {
    facts["markers"].push(
        Json::object({{"name", marker.name}, {"position", json_vector(marker.position, 3)}}));
  }
  facts["doubts"] = doubts_about(world, settings);
  return facts;
}

}  // namespace feelbench::meshes
