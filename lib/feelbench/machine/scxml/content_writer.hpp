#pragma once

#include <pugixml.hpp>
#include <span>
#include <string>
#include <string_view>

#include "feelbench/machine/scxml/data_model.hpp"

namespace feelbench::scxml {

/// Writes variables, expressions and script lines in SCXML's own words wherever those read back
/// exactly.
class ContentWriter {
 public:
  explicit ContentWriter(std::string_view data_model) : model_(data_model) {}

  /// Sets the element's `cond`. False, with nothing written, if `script` cannot be one.
  bool write_condition(pugi::xml_node element, const std::string& script) const;
  void write_actions(pugi::xml_node block, std::span<const Json> lines) const;
  /// Writes a `<datamodel>`, and takes what that holds out of the machine's `vars` and `enter`.
  void write_data(pugi::xml_node root, Json& machine) const;

 private:
  using Read = std::string (DataModel::*)(std::string_view) const;
  bool write_expression(pugi::xml_node element, const char* attribute, const std::string& script,
                        Read read) const;
  bool write_event_call(pugi::xml_node element, std::string_view line) const;
  bool write_assignment(pugi::xml_node element, std::string_view line) const;
  /// The number of lines written, which is 0 unless they begin with an `if` and its block.
  std::size_t write_if(pugi::xml_node element, std::span<const Json> lines) const;
  [[nodiscard]] std::optional<std::string> initialiser(const std::string& name,
                                                       const Json& line) const;

  DataModel model_;
};

void set_attribute(pugi::xml_node element, const std::string& name, const std::string& value);

}  // namespace feelbench::scxml
