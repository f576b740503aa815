#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/settings/document.hpp"

namespace feelbench {

/// Where in a document a parameter's value is written. Each layer hides those before it.
struct ParameterPath {
  enum class Layer : std::uint8_t { machine, scenario, actor };

  Layer layer = Layer::scenario;
  std::string actor;
  std::string name;
};

/// Nothing if the path is of anything else, even of a parameter's bounds.
std::optional<ParameterPath> parameter_at(const KeyPath& path);

/// Who would notice a change to the parameter of some name that actors share: the scenario's, or
/// their machines'. A parameter that is computed from it passes the change on.
struct ParameterReaders {
  /// `document` has its machines inlined. A text that only might be a formula counts as one.
  /// `world` is the document's, if that is kept apart.
  ParameterReaders(const Json& document, const std::string& name, const Json* world = nullptr);

  /// Whether actors' own values leave the shared one with no effect on what happens.
  [[nodiscard]] bool hidden() const { return !owners.empty() && !shared_acts; }

  std::vector<std::string> owners;  ///< The actors with a value of their own.
  bool shared_acts = false;         ///< Whether a setting, or any other actor, reads it.
  bool shared_measured = false;     ///< Whether a measure, an expectation or a goal does.
};

/// Whether anything reads the parameter `name` as `actor` has it.
bool reads_own_parameter(const Json& document, const std::string& actor, const std::string& name);

}  // namespace feelbench
