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
      chosen_ |= rule.kind == levels::RuleKind::solid;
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

  void add_to(WorldDefinition& world) const {
    const std::size_t solids_before = world.solids.size();
    std::map<std::string, int> counts;
    for (std::size_t index = 0; index < scene_.size(); ++index) {
      const Node& node = scene_[index];
      const Fate& fate = fates_[index];
      if (fate.name.hint == Hint::dropped) continue;
      if (node.is_empty && !node.name.empty()) {
        const int count = ++counts[node.name];
        world.markers.push_back({count == 1 ? node.name : fmt::format("{}_{}", node.name, count),
                                 placed(node.position, node)});
      }
      if (!node.mesh.triangles.empty()) add_shape(node, fate, world);
    }
    if (world.solids.size() == solids_before)
      fail(place_, "this file has no triangles to collide with");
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

  [[nodiscard]] bool collides_by_name(const HintedName& name) const {
    if (name.hint == Hint::none) return !marked_ && !replaced_.contains(name.bare);
    return name.hint != Hint::unseen;
  }

  void add_shape(const Node& node, const Fate& fate, WorldDefinition& world) const {
    using levels::RuleKind;
    const RuleKind usual =
        !chosen_ && collides_by_name(fate.name) ? RuleKind::solid : RuleKind::ignore;
    const RuleKind kind = fate.rule != nullptr ? fate.rule->kind : usual;
    if (kind == RuleKind::ignore) return;
    if (kind == RuleKind::trigger) {
      std::optional<Outline> hull = hull_of(node);
      if (!hull) fail(place_, "node '{}' is flat, so it cannot be a trigger", node.name);
      const std::string& given = fate.rule->trigger_name;
      world.triggers.push_back(
          {.name = given.empty() ? fate.picked : given, .outline = std::move(*hull)});
      return;
    }
    const bool convex = fate.name.hint == Hint::hull || fate.name.hint == Hint::stand_in;
    std::optional<Outline> hull = convex ? hull_of(node) : std::nullopt;
    world.solids.push_back({.outline = hull ? std::move(*hull) : surface_of(node),
                            .one_way = kind == RuleKind::one_way});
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

void add_mesh_level(const levels::LevelSettings& settings, double metre, FileStore& files,
                    WorldDefinition& world) {
  const SourceText& path = settings.file;
  if (world.dims != 3) fail(path.place, "{} is a 3D level: set \"dims\": 3", path.text);
  const std::shared_ptr<const Scene> scene = files.cached<Scene>("meshes:" + path.text, [&] {
    return extension_of(path.text) == ".obj" ? read_obj(path, files) : read_gltf(path, files);
  });
  MeshLevel(*scene, settings, metre).add_to(world);
}

}  // namespace feelbench::meshes
