#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/function_ref.hpp"
#include "feelbench/settings/json.hpp"
#include "feelbench/settings/xml_file.hpp"

namespace feelbench::scxml {

using Element = pugi::xml_node;

enum class Namespace : std::uint8_t { standard, own, foreign };

struct QualifiedName {
  Namespace space = Namespace::standard;
  std::string_view local;
  std::string_view uri{};
};

/// An SCXML file that is being read: its namespaces, its places, and the values in our namespace.
class Document {
 public:
  Document(std::string_view text, const std::string& file);

  [[nodiscard]] Element root() const { return xml_.root(); }
  [[nodiscard]] Place place_of(Element element) const { return xml_.place_of(element); }
  [[nodiscard]] Json placed(Json value, Element element) const;
  [[nodiscard]] QualifiedName name_of(Element element) const {
    return resolve(element.name(), element);
  }
  /// Every element of that name in SCXML's namespace, in document order.
  [[nodiscard]] std::vector<Element> all(std::string_view name) const;
  [[nodiscard]] bool declares_own_namespace() const { return declares_own_; }

  /// Less those that editors keep for themselves.
  [[nodiscard]] std::vector<Element> children_of(Element element) const;
  /// Passes on the attributes that have no prefix and are not blank. Ours become keys of `object`,
  /// and other namespaces' are skipped.
  void each_attribute(Element element, Json& object,
                      FunctionRef<void(std::string_view, std::string_view)> read_plain) const;
  /// Refuses any child, and any attribute with no prefix but those named.
  void expect_leaf(Element element, std::initializer_list<std::string_view> attributes) const;
  void expect_attributes(Element element, std::initializer_list<std::string_view> attributes) const;
  /// Our attribute of that name.
  [[nodiscard]] std::optional<Json> own_attribute(Element element, std::string_view name) const;

  /// One of our elements: text, a list of items or lines, or an object.
  [[nodiscard]] Json read_value(Element element, int depth) const;
  void read_member(Element element, Json& object, int depth) const;

  [[noreturn]] void refuse(Element element) const;
  [[noreturn]] void refuse(Element element, std::string_view attribute) const;
  void check_depth(Element element, int depth) const;

 private:
  [[nodiscard]] QualifiedName resolve(std::string_view name, Element element) const;
  void survey(Element element, int depth);
  [[nodiscard]] bool is_annotation(Element element) const;

  XmlFile xml_;
  std::vector<Element> standard_elements_;
  /// Those of other namespaces that annotate the root or a state.
  std::set<std::string_view> editors_namespaces_;
  bool declares_own_ = false;
};

/// Fails if the object has the key already.
void set_member(Json& object, std::string_view key, Json value);
void append_member(Json& object, std::string_view key, Json value);

}  // namespace feelbench::scxml
