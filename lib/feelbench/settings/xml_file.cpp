#include "feelbench/settings/xml_file.hpp"

#include <algorithm>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/base/utf8.hpp"

namespace feelbench {

XmlFile::XmlFile(std::string_view text, const std::string& path) : file_(Place::in(path)) {
  if (trim(text).empty()) fail(file_, "the file is empty");
  // Counted before parsing, which takes twenty times the memory of a short tag.
  const auto count = [&](char letter) { return std::count(text.begin(), text.end(), letter); };
  if (count('<') > 2 * limits::kJsonValues || count('=') > limits::kJsonValues) {
    fail(file_, "the file holds more than the limit of {} values", limits::kJsonValues);
  }
  for (const std::string_view line : split_lines(text))
    line_starts_.push_back(line.data() - text.data());

  const pugi::xml_parse_result parsed =
      document_.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_doctype);
  if (!parsed) fail(place_at(parsed.offset), "invalid XML: {}", parsed.description());
  const std::size_t stray = find_non_utf8(text);
  if (stray != std::string_view::npos && parsed.encoding == pugi::encoding_utf8)
    fail(place_at(static_cast<std::ptrdiff_t>(stray)), "this is not UTF-8 text; save it as UTF-8");
  for (const pugi::xml_node node : document_.children()) {
    if (node.type() == pugi::node_element && node != root())
      fail(place_of(node), "invalid XML: <{}> follows the end of the document", node.name());
    // The parser would leave each use of an entity as it is written.
    if (std::string_view(node.value()).find("<!ENTITY") != std::string_view::npos)
      fail(place_of(node), "XML entities of the file's own are not supported; write them out");
  }
}

Place XmlFile::place_at(std::ptrdiff_t offset) const {
  const auto next = std::upper_bound(line_starts_.begin(), line_starts_.end(), offset);
  return {file_.file, static_cast<int>(next - line_starts_.begin())};
}

}  // namespace feelbench
