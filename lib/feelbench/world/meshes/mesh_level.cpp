#include "feelbench/world/meshes/mesh_level.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <set>
#include <tuple>
#include <utility>

#include "feelbench/base/text.hpp"
#include "feelbench/world/meshes/scene.hpp"
#include "feelbench/world/outline_reader.hpp"

namespace feelbench::meshes {
namespace {

using levels::RuleKind;

/// What a node's name asks for.
enum class Hint : std::uint8_t { none, triangles, hull, stand_in, unseen, dropped };

struct HintedName {
  Hint hint = Hint::none;
  std::string bare;
};

/// Godot's import suffixes.
constexpr auto kSuffixes =
    std::to_array<std::pair<std::string_view, Hint>>({{"col", Hint::triangles},
                                                      {"colonly", Hint::triangles},
                                                      {"convcol", Hint::hull},
                                                      {"convcolonly", Hint::hull},
                                                      {"navmesh", Hint::unseen},
                                                      {"occonly", Hint::unseen},
                                                      {"noimp", Hint::dropped}});
/// Unreal's, for a convex shape that collides in place of the mesh that it names.
constexpr auto kStandInPrefixes = std::to_array<std::string_view>({"UCX_", "UBX_", "USP_", "UCP_"});

/// Less the number that editors add to a copy, as in "Wall-col.001".
std::string_view without_number(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789._ ") + 1);
}

HintedName read_hint(const std::string& name) {
  for (const std::string_view prefix : kStandInPrefixes) {
    if (name.starts_with(prefix)) return {Hint::stand_in, name.substr(prefix.size())};
  }
  const std::string stem = lower_case(without_number(name));
  const std::size_t mark = stem.find_last_of("-_$");
  for (const auto& [suffix, hint] : kSuffixes) {
    if (mark != std::string::npos && stem.substr(mark + 1) == suffix)
      return {hint, name.substr(0, mark)};
  }
  return {Hint::none, name};
}

/// What becomes of one node.
struct Fate {
  HintedName name;
  const levels::RoleRule* rule = nullptr;  ///< The one that picks it, or its nearest ancestor.
  std::string picked;                      ///< The name of the node that the rule picks.
};

class MeshLevel {
 public:
  MeshLevel(const Scene& scene, const levels::LevelSettings& settings, double metre)
      : scene_(scene),
        settings_(settings),
        scale_(settings.scale.value_or(metre)),
        place_(Place::in(settings.file.text)) {
    for (const Node& node : scene) fates_.push_back(fate_of(node));
    for (const levels::RoleRule& rule : settings.rules) {
      for (const levels::Selector& selector : rule.selectors) check_picks(selector.source);
      chosen_ |= rule.kind == RuleKind::solid;
    }
    for (std::size_t index = 0; index < scene.size(); ++index) {
      const auto& [hint, bare] = fates_[index].name;
      if (scene[index].mesh.triangles.empty()) continue;
      marked_ |= hint == Hint::triangles || hint == Hint::hull;
      if (hint != Hint::stand_in) continue;
      replaced_.insert(bare);
      const std::size_t end = bare.find_last_not_of("0123456789");
      if (end != std::string::npos && (bare[end] == '_' || bare[end] == '.'))
        replaced_.insert(bare.substr(0, end));
    }
  }

  std::vector<NodeUse> add_to(WorldDefinition& world) const {
    const std::size_t solids_before = world.solids.size();
    std::vector<NodeUse> uses;
    std::map<std::string, int> counts;
    for (std::size_t index = 0; index < scene_.size(); ++index) {
      const Node& node = scene_[index];
      const Fate& fate = fates_[index];
      if (node.is_empty && !node.name.empty() && fate.name.hint != Hint::dropped) {
        const int count = ++counts[node.name];
        world.markers.push_back({count == 1 ? node.name : fmt::format("{}_{}", node.name, count),
                                 placed(node.position, node)});
      }
      if (!node.mesh.triangles.empty()) uses.push_back(add_shape(node, fate, world));
    }
    if (world.solids.size() == solids_before) {
      fail(place_, "this file has no triangles to collide with{}",
           uses.empty() || uses[0].left_out_as.empty()
               ? ""
               : fmt::format(": '{}' is left out, as {}", uses[0].name, uses[0].left_out_as));
    }
    return uses;
  }

 private:
  static bool picks(const SourceText& pattern, const Node& node, const HintedName& name) {
    return matches_pattern(node.name, pattern.text) || matches_pattern(name.bare, pattern.text);
  }

  [[nodiscard]] Fate fate_of(const Node& node) const {
    Fate fate = node.parent ? fates_[*node.parent] : Fate{};
    const bool dropped = fate.name.hint == Hint::dropped;
    fate.name = read_hint(node.name);
    if (fate.name.hint == Hint::none && read_hint(node.mesh_name).hint != Hint::none) {
      fate.name.hint = read_hint(node.mesh_name).hint;
    }
    if (dropped) fate.name.hint = Hint::dropped;
    for (const levels::RoleRule& rule : settings_.rules) {
      for (const levels::Selector& selector : rule.selectors) {
        if (!picks(selector.source, node, fate.name)) continue;
        fate.rule = &rule;
        fate.picked = fate.name.bare;
      }
    }
    return fate;
  }

  void check_picks(const SourceText& pattern) const {
    std::vector<std::string> names;
    for (std::size_t index = 0; index < scene_.size(); ++index) {
      if (picks(pattern, scene_[index], fates_[index].name)) return;
      names.push_back(scene_[index].name);
    }
    fail(pattern.place, "{} has no node '{}'{}", settings_.file.text, pattern.text,
         suggest(pattern.text, names));
  }

  /// The files are right-handed, and the world is not.
  [[nodiscard]] Vec3 placed(Vec3 point, const Node& node) const {
    const Vec3 turned =
        settings_.z_up ? Vec3{point.x, point.z, point.y} : Vec3{point.x, point.y, -point.z};
    const Vec3 result = settings_.origin + turned * scale_;
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(result[axis]) <= kCoordinate.max) continue;
      fail(place_, "node '{}' has a coordinate of {}, which is not within the limit of {}",
           node.name, result[axis], kCoordinate.max);
    }
    return result;
  }

  [[nodiscard]] Outline surface_of(const Node& node) const {
    Mesh mesh = node.mesh;
    for (Vec3& vertex : mesh.vertices) vertex = placed(vertex, node);
    for (Mesh::Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
    mesh.two_sided = settings_.two_sided;
    return {.box = mesh.bounds(),
            .place = place_,
            .mesh = std::make_shared<const Mesh>(std::move(mesh))};
  }

  /// Absent if the node is flat.
  [[nodiscard]] std::optional<Outline> hull_of(const Node& node) const {
    std::vector<Vec3> points;
    for (const Mesh::Triangle& triangle : node.mesh.triangles) {
      for (const std::uint32_t corner : triangle)
        points.push_back(placed(node.mesh.vertices[corner], node));
    }
    std::sort(points.begin(), points.end(),
              [](Vec3 a, Vec3 b) { return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z); });
    points.erase(std::unique(points.begin(), points.end()), points.end());
    if (points.size() > kMostHullPoints) {
      fail(place_,
           "node '{}' is to be a convex shape, but has {} points, over the limit of {}; simplify "
           "it, or end its name in -col",
           node.name, points.size(), kMostHullPoints);
    }
    if (!make_hull(points, 3)) return std::nullopt;
    return Outline{.points = std::move(points), .place = place_};
  }

  /// Empty if it is used.
  [[nodiscard]] std::string_view why_left_out(const Fate& fate) const {
    const Hint hint = fate.name.hint;
    if (hint == Hint::dropped) return "it is marked -noimp, or is under such a node";
    if (fate.rule != nullptr) return fate.rule->kind == RuleKind::ignore ? "it is ignored" : "";
    if (chosen_) return "it is not named as solid";
    if (hint == Hint::unseen) return "its suffix is not one for collision";
    if (hint != Hint::none) return "";
    if (replaced_.contains(fate.name.bare)) return "a convex shape stands in for it";
    return marked_ ? "others have a collision suffix" : "";
  }

  NodeUse add_shape(const Node& node, const Fate& fate, WorldDefinition& world) const {
    NodeUse use{node.name, node.mesh.triangles.size()};
    use.left_out_as = why_left_out(fate);
    if (!use.left_out_as.empty()) return use;
    const RuleKind kind = fate.rule != nullptr ? fate.rule->kind : RuleKind::solid;
    const Hint hint = fate.name.hint;
    const bool convex = kind == RuleKind::trigger || hint == Hint::hull || hint == Hint::stand_in;
    std::optional<Outline> outline = convex ? hull_of(node) : std::nullopt;
    use.convex = outline.has_value();
    if (kind == RuleKind::trigger) {
      if (!outline) fail(place_, "node '{}' is flat, so it cannot be a trigger", node.name);
      const std::string& given = fate.rule->trigger_name;
      world.triggers.push_back(
          {.name = given.empty() ? fate.picked : given, .outline = std::move(*outline)});
    } else {
      if (!outline) outline = surface_of(node);
      if (outline->mesh && !has_extent(*outline->mesh, 3)) {
        use.left_out_as = "it has no area";
        return use;
      }
      world.solids.push_back(
          {.outline = std::move(*outline), .one_way = kind == RuleKind::one_way});
    }
    use.kind = kind;
    return use;
  }

  const Scene& scene_;
  const levels::LevelSettings& settings_;
  double scale_;
  Place place_;
  std::vector<Fate> fates_;
  bool chosen_ = false;  ///< Whether the scenario says what is solid.
  bool marked_ = false;  ///< Whether any name has a suffix that makes it collide.
  std::set<std::string> replaced_;
};

}  // namespace

bool is_mesh_file(std::string_view path) {
  const std::string extension = extension_of(path);
  return extension == ".gltf" || extension == ".glb" || extension == ".obj";
}

std::vector<NodeUse> add_mesh_level(const levels::LevelSettings& settings, double metre,
                                    FileStore& files, WorldDefinition& world) {
  const SourceText& path = settings.file;
  if (world.dims != 3) fail(path.place, "{} is a 3D level: set \"dims\": 3", path.text);
  const std::shared_ptr<const Scene> scene = files.cached<Scene>("meshes:" + path.text, [&] {
    return extension_of(path.text) == ".obj" ? read_obj(path, files) : read_gltf(path, files);
  });
  return MeshLevel(*scene, settings, metre).add_to(world);
}

}  // namespace feelbench::meshes
