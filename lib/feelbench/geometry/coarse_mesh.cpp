#include "feelbench/geometry/coarse_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace feelbench {
namespace {

constexpr double kFewTriangles = 12;

/// The first vertex in each cell of a grid stands for all in that cell.
Mesh clustered(const Mesh& mesh, const Box& bounds, double cell) {
  Mesh coarse;
  std::unordered_map<std::uint64_t, std::uint32_t> cells;
  std::vector<std::uint32_t> kept;
  kept.reserve(mesh.vertices.size());
  for (const Vec3 vertex : mesh.vertices) {
    std::uint64_t key = 0;
    for (int axis = 0; axis < 3; ++axis) {
      key = (key << 20U) | static_cast<std::uint64_t>((vertex[axis] - bounds.min[axis]) / cell);
    }
    const auto [entry, is_new] = cells.try_emplace(key, static_cast<std::uint32_t>(cells.size()));
    if (is_new) coarse.vertices.push_back(vertex);
    kept.push_back(entry->second);
  }
  for (const auto& [a, b, c] : mesh.triangles) {
    Mesh::Triangle triangle{kept[a], kept[b], kept[c]};
    std::sort(triangle.begin(), triangle.end());
    const bool lasts = b == c ? triangle[0] != triangle[2]
                              : triangle[0] != triangle[1] && triangle[1] != triangle[2];
    if (lasts) coarse.triangles.push_back(triangle);
  }
  std::sort(coarse.triangles.begin(), coarse.triangles.end());
  coarse.triangles.erase(std::unique(coarse.triangles.begin(), coarse.triangles.end()),
                         coarse.triangles.end());
  return coarse;
}

}  // namespace

Mesh coarse_mesh(const Mesh& mesh, double share) {
  const auto count = [](const Mesh& of) { return static_cast<double>(of.triangles.size()); };
  const double most = std::max(kFewTriangles, share * count(mesh));
  const Box bounds = mesh.bounds();
  if (count(mesh) <= most || bounds.size() == Vec3{}) return mesh;
  double cell = length(bounds.size()) / (2 * std::sqrt(most));
  Mesh coarse = clustered(mesh, bounds, cell);
  while (count(coarse) > most) {
    cell *= std::max(1.2, std::sqrt(count(coarse) / most));
    coarse = clustered(mesh, bounds, cell);
  }
  return coarse;
}

}  // namespace feelbench
