#include "feelbench/machine/scxml/document.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/machine/scxml/words.hpp"

namespace feelbench::scxml {
namespace {

/// Each state takes two levels of JSON, and the scenario round the machine a few more.
constexpr int kDeepestElement = limits::kNesting / 2 - 8;

/// Whether an element of another namespace inside it can only be an annotation.
bool is_structure(std::string_view element) {
  constexpr std::array kStructure{"scxml",   "state",   "parallel", "final",
                                  "history", "initial", "datamodel"};
  return std::find(kStructure.begin(), kStructure.end(), element) != kStructure.end();
}

std::vector<Element> elements_of(Element element) {
  std::vector<Element> elements;
  for (const Element child : element.children()) {
    if (child.type() == pugi::node_element) elements.push_back(child);
  }
  return elements;
}

bool is_prefixed(std::string_view attribute) {
  return attribute.find(':') != std::string_view::npos && !attribute.starts_with("xmlns:") &&
         !attribute.starts_with("xml:");
}

}  // namespace

Document::Document(std::string_view text, const std::string& file) : xml_(text, file) {
  if (const QualifiedName name = name_of(root());
      name.space != Namespace::standard || name.local != "scxml")
    fail(place_of(root()), "expected SCXML's <scxml> element, but found <{}>", root().name());
  survey(root(), 0);
}

void Document::survey(Element element, int depth) {
  // States may nest as deeply as the limit allows, and so may the <if>s inside them.
  check_depth(element, depth / 3);
  standard_elements_.push_back(element);
  const bool structural = is_structure(name_of(element).local);
  for (const pugi::xml_attribute attribute : element.attributes()) {
    declares_own_ = declares_own_ || std::string_view(attribute.value()) == kOwnNamespace;
    if (is_prefixed(attribute.name()))
      editors_namespaces_.insert(resolve(attribute.name(), element).uri);
  }
  for (const Element child : elements_of(element)) {
    const QualifiedName name = name_of(child);
    if (name.space == Namespace::standard) survey(child, depth + 1);
    if (name.space == Namespace::own) declares_own_ = true;
    if (name.space == Namespace::foreign && structural) editors_namespaces_.insert(name.uri);
  }
}

Json Document::placed(Json value, Element element) const {
  value.place = place_of(element);
  return value;
}

QualifiedName Document::resolve(std::string_view name, Element element) const {
  const std::size_t colon = name.find(':');
  const bool prefixed = colon != std::string_view::npos;
  const std::string_view local = prefixed ? name.substr(colon + 1) : name;
  const std::string binding = prefixed ? fmt::format("xmlns:{}", name.substr(0, colon)) : "xmlns";
  for (Element outer = element; !outer.empty(); outer = outer.parent()) {
    const std::string_view uri = outer.attribute(binding.c_str()).value();
    if (uri == kStandardNamespace) return {Namespace::standard, local, uri};
    if (uri == kOwnNamespace) return {Namespace::own, local, uri};
    if (uri.starts_with("urn:feelbench"))
      fail(place_of(outer), "this release reads the namespace {}, not {}", kOwnNamespace, uri);
    if (!uri.empty()) return {Namespace::foreign, local, uri};
  }
  if (prefixed) fail(place_of(element), "'{}' needs the attribute {}", name, binding);
  return {Namespace::standard, local};
}

std::vector<Element> Document::all(std::string_view name) const {
  std::vector<Element> found = standard_elements_;
  std::erase_if(found, [&](Element element) { return name_of(element).local != name; });
  return found;
}

/// Among actions, an element of another namespace may also be a game's custom action, and skipping
/// that would change what the machine does.
bool Document::is_annotation(Element element) const {
  const QualifiedName name = name_of(element);
  if (name.space != Namespace::foreign) return false;
  constexpr std::array kTelling{"editor",   "meta", "layout",  "diagram",
                                "geometry", "note", "comment", "descri"};
  const std::string words = lower_case(fmt::format("{} {}", name.uri, name.local));
  return editors_namespaces_.contains(name.uri) ||
         std::any_of(kTelling.begin(), kTelling.end(),
                     [&](const char* word) { return words.find(word) != std::string::npos; });
}

std::vector<Element> Document::children_of(Element element) const {
  std::vector<Element> children = elements_of(element);
  std::erase_if(children, [&](Element child) { return is_annotation(child); });
  return children;
}

void Document::each_attribute(
    Element element, Json& object,
    FunctionRef<void(std::string_view, std::string_view)> read_plain) const {
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const std::string_view full = attribute.name();
    if (is_prefixed(full)) {
      if (const QualifiedName name = resolve(full, element); name.space == Namespace::own)
        set_member(object, name.local, read_spelled(attribute.value(), place_of(element)));
    } else if (full != "xmlns" && full.find(':') == std::string_view::npos &&
               (!trim(attribute.value()).empty() || name_of(element).space == Namespace::own)) {
      read_plain(full, attribute.value());
    }
  }
}

void Document::expect_attributes(Element element,
                                 std::initializer_list<std::string_view> attributes) const {
  Json own = Json::object();
  each_attribute(element, own, [&](std::string_view name, std::string_view) {
    if (std::find(attributes.begin(), attributes.end(), name) == attributes.end())
      refuse(element, name);
  });
}

void Document::expect_leaf(Element element,
                           std::initializer_list<std::string_view> attributes) const {
  expect_attributes(element, attributes);
  for (const Element child : children_of(element)) refuse(child);
}

std::optional<Json> Document::own_attribute(Element element, std::string_view name) const {
  Json own = Json::object();
  each_attribute(element, own, [](std::string_view, std::string_view) {});
  const Json* value = own.find(name);
  return value != nullptr ? std::optional(*value) : std::nullopt;
}

Json Document::read_value(Element element, int depth) const {
  check_depth(element, depth);
  Json value = placed(Json::object(), element);
  each_attribute(element, value, [&](std::string_view name, std::string_view text) {
    set_member(value, name, read_spelled(text, place_of(element)));
  });
  value.erase("entry-key");
  const std::vector<Element> children = elements_of(element);
  if (children.empty() && value.members().empty() && !element.text().empty()) {
    std::string text;
    for (const Element part : element.children()) text += part.value();
    return read_spelled(text, place_of(element));
  }
  for (const Element child : children) {
    const QualifiedName name = name_of(child);
    if (name.space != Namespace::own) refuse(child);
    if (name.local != "item" && name.local != "line") {
      read_member(child, value, depth);
      continue;
    }
    if (value.is_object() && value.members().empty()) value = placed(Json::list(), element);
    value.push(read_value(child, depth + 1));
  }
  return value;
}

void Document::read_member(Element element, Json& object, int depth) const {
  std::string key(name_of(element).local);
  if (const pugi::xml_attribute given = element.attribute("entry-key"))
    key = read_spelled(given.value(), place_of(element)).text();
  set_member(object, key, read_value(element, depth + 1));
}

void Document::refuse(Element element) const {
  const QualifiedName name = name_of(element);
  fail(place_of(element), "the element <{}> is not supported inside <{}>",
       name.space == Namespace::foreign ? element.name() : name.local,
       name_of(element.parent()).local);
}

void Document::refuse(Element element, std::string_view attribute) const {
  fail(place_of(element), "the attribute '{}' of <{}> is not supported", attribute,
       name_of(element).local);
}

void Document::check_depth(Element element, int depth) const {
  if (depth > kDeepestElement)
    fail(place_of(element), "nesting is past the limit of {}", kDeepestElement);
}

void set_member(Json& object, std::string_view key, Json value) {
  if (object.find(key) != nullptr) fail(value.place, "'{}' is given twice", key);
  append_member(object, key, std::move(value));
}

void append_member(Json& object, std::string_view key, Json value) {
  const Place place = value.place;
  if (object.is_null()) (object = Json::object()).place = place;
  object.members().push_back({std::string(key), std::move(value), place});
}

}  // namespace feelbench::scxml
