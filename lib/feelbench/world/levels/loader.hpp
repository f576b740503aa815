#pragma once

#include <string_view>

#include "feelbench/settings/document.hpp"
#include "feelbench/world/levels/level.hpp"

// What the readers of the level formats share.

namespace feelbench::levels {

/// Opens one level file and all that it refers to, within a budget of memory.
class Loader {
 public:
  explicit Loader(FileStore& files) : files_(files) {}

  /// A JSON file, or one of Tiled's XML files rewritten as its JSON would be. Lists of
  /// levels, cells, tiles and objects are left empty, for `for_each_item`.
  [[nodiscard]] Json document(const SourceText& path) const;
  /// Whether `path` can be read.
  [[nodiscard]] bool exists(const std::string& path) const;
  /// Visits the items of a list in a document, if `list` is not null. An item lasts for its visit.
  void for_each_item(const Json* list, FunctionRef<void(const Json&)> visit) const;
  /// Call before unpacking or copying anything, so that a small file cannot fill the memory.
  void reserve(std::int64_t bytes, const Place& place, std::string_view what);

 private:
  FileStore& files_;
  std::int64_t bytes_ = 0;
};

/// The file that a path in a level file means.
SourceText named_file(const Json& path);

// Editors leave out, or set to null, whatever has its default value.
std::string text_or_empty(const Json& object, std::string_view key);
bool flag_or(const Json& object, std::string_view key, bool fallback);
const std::vector<Json>& list_or_empty(const Json& object, std::string_view key);
/// Two coordinates, each 0 if absent.
Vec3 pair_of(const Json& object, std::string_view x, std::string_view y);

/// These fail on a number that no editor writes, and that arithmetic could overflow on.
double coordinate(const Json& value);
int whole_number(const Json& value, int least);
std::uint32_t cell_value(const Json& value);

/// A block of cells in any of Tiled's encodings, of which LDtk uses the plain list.
struct EncodedCells {
  const Json& data;
  std::string_view layer;
  Cell size;
  std::string_view compression{};
  bool base64 = false;
};
std::vector<std::uint32_t> decode_cells(const EncodedCells& cells, Loader& loader);

/// Sets the properties that a JSON value holds: one for a flag, a number or a text, one for each
/// such item of a list, and an object's members under their own names.
void set_json_property(Labels& labels, const std::string& name, const Json& value);

Json tiled_xml_to_json(std::string_view text, const std::string& path);
LevelFile read_tiled(const Json& map, Loader& loader);
LevelFile read_ldtk(const Json& project, Loader& loader);

}  // namespace feelbench::levels
