#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "feelbench/scenario/spec.hpp"

namespace feelbench {

/// A hash of each thing that a scenario's results depend on: this release, its settings, its game,
/// and every file that it has read. Moving or copying the whole folder changes none of them.
class Fingerprint {
 public:
  explicit Fingerprint(const Spec& spec);

  /// An object of hashes by name.
  [[nodiscard]] Json to_json() const;
  /// The name of something that is not as it was when `earlier` was taken.
  [[nodiscard]] std::optional<std::string> changed_since(const Json& earlier) const;

 private:
  [[nodiscard]] std::string name_of(const std::string& path) const;
  void add(std::string name, std::string_view contents);

  std::string folder_;  ///< The scenario's.
  std::map<std::string, std::string> hashes_;
};

}  // namespace feelbench
