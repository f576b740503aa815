#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/base/files.hpp"
#include "feelbench/geometry/forms.hpp"

namespace feelbench::meshes {

/// A node of a glTF scene or an object of an OBJ file, where it stands in the file's own axes.
struct Node {
  std::string name{};
  std::string mesh_name{};
  std::optional<std::size_t> parent{};  ///< It comes earlier in the scene.
  Vec3 position{};
  Mesh mesh{};            ///< Its triangles run anticlockwise when seen from the front.
  bool is_empty = false;  ///< It has no mesh, camera, light or children.
};

using Scene = std::vector<Node>;

/// A `.gltf` or a `.glb`, with the buffers that it names.
Scene read_gltf(const SourceText& path, FileStore& files);
Scene read_obj(const SourceText& path, FileStore& files);

}  // namespace feelbench::meshes
