#include "feelbench/game/godot/text_resource.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"

namespace feelbench::godot {
namespace {

/// The first of `stops` from `at` on that is in no string and no bracket; else the text's end.
std::size_t find_outside_values(std::string_view text, std::size_t at, std::string_view stops) {
  for (int depth = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (depth == 0 && stops.find(letter) != std::string_view::npos) return at;
    if (letter == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (letter == '(' || letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ')' || letter == ']' || letter == '}') {
      depth = std::max(depth - 1, 0);
    }
  }
  return text.size();
}

TextResource::Section read_heading(std::string_view heading) {
  TextResource::Section section{.heading = heading};
  const std::string_view inside = heading.substr(1, heading.size() - 2);
  std::size_t at = std::min(inside.find(' '), inside.size());
  section.tag = inside.substr(0, at);
  for (std::size_t equals = 0; (equals = inside.find('=', at)) != std::string_view::npos;) {
    const std::size_t begin = std::min(inside.find_first_not_of(' ', equals + 1), inside.size());
    const std::size_t end = find_outside_values(inside, begin, " ");
    section.attributes.push_back(
        {trim(inside.substr(at, equals - at)), inside.substr(begin, end - begin)});
    at = end;
  }
  return section;
}

}  // namespace

TextResource::TextResource(std::string_view whole) : text(whole), sections(1) {
  std::size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  while ((at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos) {
    if (text[at] == ';') {
      at = text.find('\n', at);
    } else if (text[at] == '[') {
      const std::size_t end = find_outside_values(text, at + 1, "]") + 1;
      sections.push_back(read_heading(text.substr(at, end - at)));
      at = end;
    } else {
      const std::size_t equals = find_outside_values(text, at, "=\n");
      const std::size_t end = find_outside_values(text, equals, ";\n");
      if (end > equals) {
        sections.back().properties.push_back(
            {trim(text.substr(at, equals - at)), trim(text.substr(equals + 1, end - equals - 1))});
      }
      at = end;
    }
  }
}

const TextResource::Property* TextResource::Section::find(std::string_view key) const {
  const auto found = std::find_if(properties.rbegin(), properties.rend(),
                                  [&](const Property& property) { return property.key == key; });
  return found == properties.rend() ? nullptr : &*found;
}

std::string TextResource::Section::text_of(std::string_view key) const {
  const Property* property = find(key);
  return property == nullptr ? attribute(key) : unquoted(property->value);
}

std::string TextResource::Section::attribute(std::string_view key) const {
  for (const Property& attribute : attributes) {
    if (attribute.key == key) return unquoted(attribute.value);
  }
  return {};
}

const TextResource::Section* TextResource::find(std::string_view tag, std::string_view id) const {
  const auto found = std::find_if(sections.rbegin(), sections.rend(), [&](const Section& section) {
    return section.tag == tag && (id.empty() || section.attribute("id") == id);
  });
  return found == sections.rend() ? nullptr : &*found;
}

const TextResource::Section* TextResource::find_node(std::string_view path) const {
  for (const Section& section : sections) {
    if (section.tag != "node") continue;
    const std::string parent = section.attribute("parent");
    const std::string name = section.attribute("name");
    if (path == (parent.empty() ? "." : parent == "." ? name : parent + "/" + name))
      return &section;
  }
  return nullptr;
}

std::string unquoted(std::string_view value) {
  std::size_t at = value.find('"');
  if (at == std::string_view::npos) return std::string(value);
  std::string text;
  for (++at; at < value.size() && value[at] != '"'; ++at) {
    if (value[at] == '\\' && at + 1 < value.size()) ++at;
    text += value[at];
  }
  return text;
}

int line_at(std::string_view text, std::size_t offset) {
  text = text.substr(0, offset);
  return 1 + static_cast<int>(std::count(text.begin(), text.end(), '\n'));
}

}  // namespace feelbench::godot
