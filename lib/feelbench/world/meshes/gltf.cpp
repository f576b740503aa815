// tinygltf parses the file and loads its buffers. It checks few of the indices, so each is checked
// here before it is used.

#include <tiny_gltf.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/settings/json.hpp"
#include "feelbench/world/meshes/scene.hpp"

namespace feelbench::meshes {
namespace {

constexpr std::size_t kGlbHeader = 20;
/// Without these a file's geometry cannot be had, or would be incomplete.
constexpr auto kUnreadExtensions =
    std::to_array<std::string_view>({"KHR_draco_mesh_compression", "EXT_meshopt_compression",
                                     "KHR_meshopt_compression", "EXT_mesh_gpu_instancing"});
constexpr auto kImageExtensions = std::to_array<std::string_view>(
    {".png", ".jpg", ".jpeg", ".webp", ".ktx2", ".dds", ".avif", ".tga", ".bmp"});

template <class Number>
Number number_at(const void* bytes) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

std::string_view json_of_glb(std::string_view bytes, const Place& place) {
  if (bytes.size() < kGlbHeader) fail(place, "this GLB file is cut short within its header");
  if (const auto version = number_at<std::uint32_t>(&bytes[4]); version != 2) {
    fail(place, "this is glTF {}; only glTF 2 can be read", version);
  }
  const std::size_t whole = number_at<std::uint32_t>(&bytes[8]);
  if (whole > bytes.size()) {
    fail(place, "this GLB file is cut short: it has {} of its {} bytes", bytes.size(), whole);
  }
  const std::size_t json = number_at<std::uint32_t>(&bytes[12]);
  const std::size_t binary = kGlbHeader + json + 8;
  if (kGlbHeader + json > whole ||
      (binary <= whole && binary + number_at<std::uint32_t>(&bytes[binary - 8]) > whole)) {
    fail(place, "a chunk of this GLB file runs past its end");
  }
  return bytes.substr(kGlbHeader, json);
}

/// Our own parser names the line of a mistake, and keeps to the limits on nesting and size.
void check_document(std::string_view text, const std::string& path) {
  const Json document = Json::parse(text, path);
  const Json* asset = document.is_object() ? document.find("asset") : nullptr;
  if (asset == nullptr) fail(Place::in(path), "this is not a glTF file: it has no \"asset\"");
  if (const Json& version = asset->at("version"); !version.text().starts_with("2.")) {
    fail(version.place, "this is glTF {}; only glTF 2 can be read", version.text());
  }
  const auto refuse_among = [&](std::string_view list, std::size_t first) {
    const Json* names = document.find(list);
    if (names == nullptr) return;
    for (const Json& name : names->items()) {
      if (std::count(kUnreadExtensions.begin() + first, kUnreadExtensions.end(), name.text()) > 0) {
        fail(name.place, "{} cannot be read; export the file without it", name.text());
      }
    }
  };
  // Compression that is not required comes with plain data to fall back on.
  refuse_among("extensionsRequired", 0);
  refuse_among("extensionsUsed", kUnreadExtensions.size() - 1);
}

/// Gives tinygltf the buffers from the scenario's own store, and no images.
struct BufferFiles {
  static bool exists(const std::string& name, void* /*self*/) {
    return std::count(kImageExtensions.begin(), kImageExtensions.end(), extension_of(name)) == 0;
  }
  static std::string expand(const std::string& name, void* /*self*/) { return name; }
  static bool read(std::vector<unsigned char>* out, std::string* /*error*/, const std::string& name,
                   void* self) {
    auto& own = *static_cast<BufferFiles*>(self);
    const std::string& bytes = own.files.bytes(resolve_path(own.path, name), Place::in(own.path));
    own.bytes_read += std::ssize(bytes);
    if (own.bytes_read > limits::kFileBytes) {
      fail(Place::in(own.path), "its buffers pass the limit of {} MiB", limits::kFileBytes >> 20);
    }
    out->assign(bytes.begin(), bytes.end());
    return true;
  }

  const std::string& path;
  FileStore& files;
  std::int64_t bytes_read = 0;
};

tinygltf::Model load_model(const SourceText& path, FileStore& files) {
  const Place place = Place::in(path.text);
  std::string_view bytes = files.bytes(path.text, path.place);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  const bool binary = bytes.starts_with("glTF");
  if (!binary && !trim(bytes).starts_with('{')) {
    fail(place, "this is not a glTF file: it starts with neither \"glTF\" nor UTF-8 JSON");
  }
  check_document(binary ? json_of_glb(bytes, place) : bytes, path.text);

  BufferFiles buffers{path.text, files};
  tinygltf::TinyGLTF loader;
  tinygltf::FsCallbacks callbacks{};
  callbacks.FileExists = BufferFiles::exists;
  callbacks.ExpandFilePath = BufferFiles::expand;
  callbacks.ReadWholeFile = BufferFiles::read;
  callbacks.user_data = &buffers;
  loader.SetFsCallbacks(callbacks);
  loader.SetImageLoader([](auto...) { return true; }, nullptr);
  tinygltf::Model model;
  std::string error;
  std::string warning;
  const auto size = static_cast<unsigned>(bytes.size());
  bool loaded = false;
  try {
    loaded = binary ? loader.LoadBinaryFromMemory(
                          &model, &error, &warning,
                          reinterpret_cast<const unsigned char*>(bytes.data()), size)
                    : loader.LoadASCIIFromString(&model, &error, &warning, bytes.data(), size, "");
  } catch (const std::out_of_range&) {
    error = "a buffer is empty";
  }
  if (!loaded) fail(place, "this glTF file is broken: {}", trim(error).substr(0, 300));
  return model;
}

/// Where a node puts the three axes and the origin.
struct Placing {
  [[nodiscard]] Vec3 along(Vec3 v) const { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }
  [[nodiscard]] Vec3 at(Vec3 point) const { return origin + along(point); }
  [[nodiscard]] Placing then(const Placing& inner) const {
    return {{along(inner.axes[0]), along(inner.axes[1]), along(inner.axes[2])}, at(inner.origin)};
  }
  [[nodiscard]] bool mirrors() const { return dot(cross(axes[0], axes[1]), axes[2]) < 0; }

  std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vec3 origin{};
};

/// The elements of an accessor, which all lie within its buffer.
struct Elements {
  [[nodiscard]] double at(std::size_t element, std::size_t part = 0) const {
    const unsigned char* bytes = first + element * stride;
    const auto whole = [&](auto zero, double largest) {
      const double value = number_at<decltype(zero)>(bytes + part * sizeof zero);
      return normalized ? std::max(-1.0, value / largest) : value;
    };
    switch (type) {
      case TINYGLTF_COMPONENT_TYPE_BYTE:
        return whole(std::int8_t{}, INT8_MAX);
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
        return whole(std::uint8_t{}, UINT8_MAX);
      case TINYGLTF_COMPONENT_TYPE_SHORT:
        return whole(std::int16_t{}, INT16_MAX);
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
        return whole(std::uint16_t{}, UINT16_MAX);
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
        return whole(std::uint32_t{}, UINT32_MAX);
      default:
        return number_at<float>(bytes + part * sizeof(float));
    }
  }

  const unsigned char* first = nullptr;
  std::size_t count = 0;
  std::size_t stride = 0;
  int type = 0;
  bool normalized = false;
};

class SceneReader {
 public:
  SceneReader(const tinygltf::Model& model, Place place)
      : model_(model), place_(std::move(place)) {}

  Scene read() {
    walk();
    // Counting comes first, since a small file can repeat a large mesh many times.
    for (const Visit& visit : visits_) {
      each_primitive(visit, [&](const tinygltf::Primitive& primitive) { count(primitive); });
    }
    for (std::size_t index = 0; index < visits_.size(); ++index) {
      each_primitive(visits_[index], [&](const tinygltf::Primitive& primitive) {
        add(primitive, visits_[index].placing, scene_[index]);
      });
    }
    return std::move(scene_);
  }

 private:
  struct Visit {
    int node = 0;
    std::optional<std::size_t> parent{};
    Placing placing{};
  };

  template <class Item>
  [[nodiscard]] const Item& item(const std::vector<Item>& items, int index,
                                 std::string_view kind) const {
    if (index < 0 || index >= std::ssize(items)) {
      fail(place_, "it refers to {} {}, but has {}, counted from 0", kind, index, items.size());
    }
    return items[index];
  }

  [[nodiscard]] std::vector<int> roots() const {
    if (!model_.scenes.empty()) {
      return item(model_.scenes, std::max(model_.defaultScene, 0), "scene").nodes;
    }
    std::vector<int> all(model_.nodes.size());
    for (int node = 0; node < std::ssize(all); ++node) all[node] = node;
    for (const tinygltf::Node& node : model_.nodes) {
      for (const int child : node.children)
        all[&item(model_.nodes, child, "node") - model_.nodes.data()] = -1;
    }
    std::erase(all, -1);
    return all;
  }

  void walk() {
    std::vector<bool> seen(model_.nodes.size());
    for (const int root : roots()) visits_.push_back({root});
    for (std::size_t index = 0; index < visits_.size(); ++index) {
      const int id = visits_[index].node;
      const tinygltf::Node& node = item(model_.nodes, id, "node");
      if (seen[id])
        fail(place_, "node {} ('{}') is its own ancestor, or has two parents", id, node.name);
      seen[id] = true;
      const Placing placing = visits_[index].placing.then(placing_of(node));
      visits_[index].placing = placing;
      scene_.push_back(
          {.name = node.name,
           .mesh_name = node.mesh < 0 ? "" : item(model_.meshes, node.mesh, "mesh").name,
           .parent = visits_[index].parent,
           .position = placing.origin,
           .is_empty = node.mesh < 0 && node.camera < 0 && node.children.empty() &&
                       !node.extensions.contains("KHR_lights_punctual")});
      for (const int child : node.children) visits_.push_back({child, index, placing});
    }
  }

  [[nodiscard]] Placing placing_of(const tinygltf::Node& node) const {
    const auto given = [&](const std::vector<double>& numbers, std::size_t size, const char* key) {
      if (!numbers.empty() && numbers.size() != size) {
        fail(place_, "the {} of node '{}' needs {} numbers", key, node.name, size);
      }
      return !numbers.empty();
    };
    const auto three = [](const std::vector<double>& numbers, std::size_t first) {
      return Vec3{numbers[first], numbers[first + 1], numbers[first + 2]};
    };
    if (const std::vector<double>& matrix = node.matrix; given(matrix, 16, "matrix")) {
      return {{three(matrix, 0), three(matrix, 4), three(matrix, 8)}, three(matrix, 12)};
    }
    Placing placing;
    if (given(node.translation, 3, "translation")) placing.origin = three(node.translation, 0);
    for (std::size_t index = 0; index < 3; ++index) {
      Vec3& axis = placing.axes.at(index);
      if (given(node.scale, 3, "scale")) axis *= node.scale[index];
      if (!given(node.rotation, 4, "rotation")) continue;
      const Vec3 turn = three(node.rotation, 0);
      const double w = node.rotation[3];
      axis += cross(turn, cross(turn, axis) + axis * w) * (2 / (length_squared(turn) + w * w));
    }
    return placing;
  }

  /// Points and lines are left out, as nothing collides with them.
  void each_primitive(const Visit& visit, FunctionRef<void(const tinygltf::Primitive&)> use) const {
    const int mesh = model_.nodes[visit.node].mesh;
    if (mesh < 0) return;
    for (const tinygltf::Primitive& primitive : model_.meshes[mesh].primitives) {
      if (primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION"))
        use(primitive);
    }
  }

  [[nodiscard]] Elements elements(int index, int shape) const {
    const tinygltf::Accessor& accessor = item(model_.accessors, index, "accessor");
    if (accessor.sparse.isSparse)
      fail(place_, "accessor {} is sparse; export the file without that", index);
    const int type = accessor.componentType;
    const bool is_index = type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
                          type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
                          type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    const bool is_position =
        type <= TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT || type == TINYGLTF_COMPONENT_TYPE_FLOAT;
    const bool of_indices = shape == TINYGLTF_TYPE_SCALAR;
    if (accessor.type != shape || !(of_indices ? is_index && !accessor.normalized : is_position)) {
      fail(place_, "accessor {} is of the wrong type for {}", index,
           of_indices ? "indices" : "positions");
    }
    const tinygltf::BufferView& view = item(model_.bufferViews, accessor.bufferView, "buffer view");
    const std::vector<unsigned char>& data = item(model_.buffers, view.buffer, "buffer").data;
    const auto size =
        static_cast<std::size_t>(tinygltf::GetComponentSizeInBytes(type)) * (of_indices ? 1 : 3);
    const std::size_t stride = view.byteStride != 0 ? view.byteStride : size;
    const bool fits = view.byteOffset <= data.size() &&
                      view.byteLength <= data.size() - view.byteOffset && size <= view.byteLength &&
                      accessor.byteOffset <= view.byteLength - size &&
                      accessor.count <= (view.byteLength - size - accessor.byteOffset) / stride + 1;
    if (!fits) fail(place_, "accessor {} runs past the end of its data", index);
    return {&data[view.byteOffset + accessor.byteOffset], accessor.count, stride, type,
            accessor.normalized};
  }

  void count(const tinygltf::Primitive& primitive) {
    const std::size_t vertices =
        elements(primitive.attributes.at("POSITION"), TINYGLTF_TYPE_VEC3).count;
    const std::size_t corners =
        primitive.indices < 0 ? vertices : elements(primitive.indices, TINYGLTF_TYPE_SCALAR).count;
    vertices_ += std::max<std::size_t>(vertices, 1);
    triangles_ += primitive.mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : corners;
    if (triangles_ > limits::kTriangles || vertices_ > 3 * limits::kTriangles) {
      fail(place_, "the scene passes the limit of {} triangles, or of {} vertices",
           limits::kTriangles, 3 * limits::kTriangles);
    }
  }

  void add(const tinygltf::Primitive& primitive, const Placing& placing, Node& node) const {
    Mesh& mesh = node.mesh;
    const std::size_t base = mesh.vertices.size();
    const Elements positions = elements(primitive.attributes.at("POSITION"), TINYGLTF_TYPE_VEC3);
    for (std::size_t index = 0; index < positions.count; ++index) {
      mesh.vertices.push_back(
          placing.at({positions.at(index, 0), positions.at(index, 1), positions.at(index, 2)}));
    }
    const bool indexed = primitive.indices >= 0;
    const Elements indices =
        indexed ? elements(primitive.indices, TINYGLTF_TYPE_SCALAR) : positions;
    const auto corner = [&](std::size_t index) {
      const std::size_t vertex = indexed ? static_cast<std::size_t>(indices.at(index)) : index;
      if (vertex >= positions.count) {
        fail(place_, "a triangle of node '{}' uses vertex {}, but there are {}, counted from 0",
             node.name, vertex, positions.count);
      }
      return static_cast<std::uint32_t>(base + vertex);
    };
    const bool listed = primitive.mode == TINYGLTF_MODE_TRIANGLES;
    if (listed && indices.count % 3 != 0) {
      fail(place_, "node '{}' has {} corners, which make no whole number of triangles", node.name,
           indices.count);
    }
    for (std::size_t first = 0; first + 2 < indices.count; first += listed ? 3 : 1) {
      Mesh::Triangle triangle{corner(primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : first),
                              corner(first + 1), corner(first + 2)};
      const bool reversed = primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP && first % 2 == 1;
      if (reversed != placing.mirrors()) std::swap(triangle[1], triangle[2]);
      mesh.triangles.push_back(triangle);
    }
  }

  const tinygltf::Model& model_;
  Place place_;
  std::vector<Visit> visits_;
  Scene scene_;  ///< A node for each visit.
  std::size_t vertices_ = 0;
  std::size_t triangles_ = 0;
};

}  // namespace

Scene read_gltf(const SourceText& path, FileStore& files) {
  return SceneReader(load_model(path, files), Place::in(path.text)).read();
}

}  // namespace feelbench::meshes
