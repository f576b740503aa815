#pragma once

#include <string_view>

#include "feelbench/settings/document.hpp"
#include "feelbench/world/levels/level.hpp"

// What the readers of the level formats share.

namespace feelbench::levels {

/// The reading of one level file, with all the files that it refers to.
class Reading {
 public:
  explicit Reading(FileStore& files) : files_(files) {}

  /// A JSON file, or one of Tiled's XML files in the shape of its JSON twin.
  [[nodiscard]] Json document(const SourceText& path) const;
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
std::vector<std::uint32_t> decode_cells(const EncodedCells& cells, Reading& reading);

Json tiled_xml_to_json(std::string_view text, const std::string& path);
LevelFile read_tiled(const Json& map, Reading& reading);
LevelFile read_ldtk(const Json& project, Reading& reading);

}  // namespace feelbench::levels
