#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/error.hpp"

namespace feelbench {

/// A parsed XML file that knows the line of each node.
class XmlFile {
 public:
  XmlFile(std::string_view text, const std::string& path);

  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }
  [[nodiscard]] Place place_of(pugi::xml_node node) const { return place_at(node.offset_debug()); }

 private:
  [[nodiscard]] Place place_at(std::ptrdiff_t offset) const;

  Place file_;
  std::vector<std::ptrdiff_t> line_starts_;
  pugi::xml_document document_;
};

}  // namespace feelbench
