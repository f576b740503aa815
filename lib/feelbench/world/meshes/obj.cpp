// tinyobjloader reads the statements. It takes a malformed number for 0 and rounds by the
// platform's `pow`, so the coordinates are read again here.

#include <tiny_obj_loader.h>

#include <algorithm>
#include <istream>
#include <span>
#include <streambuf>
#include <string_view>
#include <utility>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/base/utf8.hpp"
#include "feelbench/world/meshes/scene.hpp"

namespace feelbench::meshes {
namespace {

/// A text to read from, which knows the line that was read last.
class ObjText : public std::streambuf {
 public:
  explicit ObjText(std::string text) : text_(std::move(text)) {
    setg(text_.data(), text_.data(), text_.data() + text_.size());
  }

  [[nodiscard]] std::string_view line() const {
    const std::string_view so_far = trim({eback(), gptr()});
    return trim(so_far.substr(so_far.find_last_of("\r\n") + 1));
  }
  [[nodiscard]] int line_number() const {
    const char* start = line().data();
    return 1 + static_cast<int>(std::max(std::count(text_.data(), start, '\n'),
                                         std::count(text_.data(), start, '\r')));
  }

 private:
  std::string text_;
};

/// Takes the first word off `text`.
std::string_view next_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trim(text.substr(word.size()));
  return word;
}

/// Far quicker than reading the faces. Each corner after a face's second adds a triangle.
std::int64_t count_triangles(std::string_view text) {
  std::int64_t triangles = 0;
  int words = 0;
  bool in_word = false;
  bool in_face = false;
  for (const char letter : text) {
    if (letter == '\n' || letter == '\r') words = 0;
    const bool was_in_word = std::exchange(in_word, static_cast<unsigned char>(letter) > ' ');
    if (!in_word || was_in_word) continue;
    in_face = ++words == 1 ? letter == 'f' : in_face && letter != '#';
    if (in_face && words > 3) ++triangles;
  }
  return triangles;
}

/// Cuts off one ear after another, so that a face need not be convex.
void triangulate(std::vector<std::uint32_t>& face, Mesh& mesh) {
  const std::vector<Vec3>& at = mesh.vertices;
  Vec3 normal;
  for (std::size_t i = 2; i < face.size(); ++i) {
    normal += cross(at[face[i - 1]] - at[face[0]], at[face[i]] - at[face[0]]);
  }
  const auto turn = [&](Vec3 a, Vec3 b, Vec3 c) { return dot(cross(b - a, c - a), normal); };
  std::size_t misses = 0;
  for (std::size_t tip = 1; face.size() > 2; tip %= face.size()) {
    const Mesh::Triangle ear{face[(tip + face.size() - 1) % face.size()], face[tip],
                             face[(tip + 1) % face.size()]};
    const Vec3 a = at[ear[0]];
    const Vec3 b = at[ear[1]];
    const Vec3 c = at[ear[2]];
    const auto is_within = [&](std::uint32_t corner) {
      const Vec3 point = at[corner];
      return point != a && point != b && point != c && turn(a, b, point) >= 0 &&
             turn(b, c, point) >= 0 && turn(c, a, point) >= 0;
    };
    // A face that crosses itself may have no ear, and the rest of it then becomes a fan.
    if (misses < face.size() &&
        (turn(a, b, c) < 0 || std::any_of(face.begin(), face.end(), is_within))) {
      ++misses;
      ++tip;
      continue;
    }
    if (misses < face.size()) misses = 0;
    mesh.triangles.push_back(ear);
    face.erase(face.begin() + static_cast<std::ptrdiff_t>(tip));
  }
}

class ObjReader {
 public:
  ObjReader(const std::string& path, std::string text) : path_(path), text_(std::move(text)) {}

  Scene read() {
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* self, auto...) { of(self).add_vertex(); };
    callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
      of(self).add_face({corners, static_cast<std::size_t>(count)});
    };
    callbacks.object_cb = [](void* self, const char* /*name*/) { of(self).begin_node(false); };
    callbacks.group_cb = [](void* self, const char** /*names*/, int) { of(self).begin_node(true); };
    std::istream stream(&text_);
    tinyobj::LoadObjWithCallback(stream, callbacks, this);
    return std::move(scene_);
  }

 private:
  /// Which vertex of which node a vertex of the file became last.
  struct Use {
    std::size_t node = SIZE_MAX;
    std::uint32_t vertex = 0;
  };

  static ObjReader& of(void* self) { return *static_cast<ObjReader*>(self); }
  [[nodiscard]] Place place() const { return Place::in(path_, text_.line_number(), 1); }

  /// A group belongs to the object before it.
  void begin_node(bool is_group) {
    std::string name(trim(text_.line().substr(1)));
    // The format has no encoding, and names become text in messages.
    for (std::size_t at = 0; (at = find_non_utf8(name)) != std::string::npos;) name[at] = '?';
    if (std::ssize(scene_) >= limits::kLevelShapes) {
      fail(place(), "the file has more than the limit of {} objects", limits::kLevelShapes);
    }
    if (!is_group) object_ = scene_.size();
    const bool within = is_group && object_;
    scene_.push_back({.name = std::move(name),
                      .mesh_name = within ? scene_[*object_].name : "",
                      .parent = within ? object_ : std::nullopt});
  }

  void add_vertex() {
    std::string_view rest = text_.line();
    next_word(rest);
    Vec3& vertex = vertices_.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<double> number = parse_number(next_word(rest));
      if (!number)
        fail(place(), "a vertex needs three finite numbers, with points as decimal marks");
      vertex[axis] = *number;
    }
    uses_.emplace_back();
    if (std::ssize(vertices_) > 3 * limits::kTriangles) {
      fail(place(), "the file has more than the limit of {} vertices", 3 * limits::kTriangles);
    }
  }

  void add_face(std::span<const tinyobj::index_t> corners) {
    // The library takes the words of a comment at the end for further corners.
    std::string_view rest = trim(text_.line().substr(0, text_.line().find('#')).substr(1));
    std::size_t count = 0;
    while (!next_word(rest).empty()) ++count;
    if (count < 3 || count > corners.size() || count > limits::kPolygonPoints) {
      fail(place(), "a face needs from 3 to {} corners, but this has {}", limits::kPolygonPoints,
           count);
    }
    if (scene_.empty()) scene_.emplace_back();
    face_.clear();
    for (const tinyobj::index_t& corner : corners.first(count))
      face_.push_back(vertex_of(corner.vertex_index));
    triangulate(face_, scene_.back().mesh);
  }

  /// A negative number counts back from the latest vertex.
  std::uint32_t vertex_of(std::int64_t number) {
    const std::int64_t index = number < 0 ? std::ssize(vertices_) + number : number - 1;
    if (index < 0 || index >= std::ssize(vertices_)) {
      fail(place(), "a face uses vertex {}, but {} come before it, counted from 1", number,
           vertices_.size());
    }
    Use& use = uses_[index];
    if (std::vector<Vec3>& own = scene_.back().mesh.vertices; use.node != scene_.size()) {
      use = {scene_.size(), static_cast<std::uint32_t>(own.size())};
      own.push_back(vertices_[index]);
    }
    return use.vertex;
  }

  const std::string& path_;
  ObjText text_;
  Scene scene_;
  std::optional<std::size_t> object_;
  std::vector<Vec3> vertices_;
  std::vector<Use> uses_;
  std::vector<std::uint32_t> face_;
};

}  // namespace

Scene read_obj(const SourceText& path, FileStore& files) {
  const std::string& text = files.text(path.text, path.place);
  if (const std::int64_t triangles = count_triangles(text); triangles > limits::kTriangles) {
    fail(Place::in(path.text), "the file has {} triangles, over the limit of {}", triangles,
         limits::kTriangles);
  }
  return ObjReader(path.text, text).read();
}

}  // namespace feelbench::meshes
