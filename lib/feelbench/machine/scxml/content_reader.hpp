#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "feelbench/machine/scxml/data_model.hpp"
#include "feelbench/machine/scxml/document.hpp"

namespace feelbench::scxml {

/// Turns a document's data, expressions and executable content into variables and script lines.
class ContentReader {
 public:
  explicit ContentReader(const Document& document);

  /// The root's `datamodel`, or "ecmascript" if that goes without saying.
  [[nodiscard]] const std::string& data_model_name() const { return data_model_name_; }
  /// The element's `cond`.
  [[nodiscard]] std::string condition(Element element) const;
  /// Appends the actions among the element's children to `owner[key]`. Our other elements in a
  /// `<transition>` become keys of `owner`.
  void read_actions(Element element, Json& owner, std::string_view key, int depth) const;
  /// Adds the variables of a `<datamodel>` to `vars`, and to `lines` what must run to give them
  /// their values. With `late`, the lines are for a state's `enter`, and act on its first entry
  /// only.
  void read_data(Element element, bool late, Json& vars, std::vector<Json>& lines) const;

 private:
  /// Gives a failure in `read` the element's place, and names the attribute.
  template <class Read>
  auto explained(Element element, std::string_view attribute, std::string_view text,
                 Read read) const;
  void infer_types();
  void require_ecmascript(Element element) const;
  [[nodiscard]] std::string_view value_text(Element element) const;
  [[nodiscard]] std::optional<std::string> saved_spelling(Element element,
                                                          std::string_view text) const;
  [[nodiscard]] std::string name_attribute(Element element, const std::string& attribute) const;
  [[nodiscard]] std::string assign_line(Element element) const;
  [[nodiscard]] std::string send_line(Element element) const;
  [[nodiscard]] Json simple_action(Element element) const;
  void read_action(Element element, std::vector<Json>& lines, int depth) const;
  void read_if(Element element, std::vector<Json>& lines, int depth) const;
  void refuse_stray_text(Element element) const;

  const Document& document_;
  std::string data_model_name_;
  DataModel model_;
};

}  // namespace feelbench::scxml
