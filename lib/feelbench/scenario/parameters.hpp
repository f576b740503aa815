#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "feelbench/kernel/model.hpp"
#include "feelbench/settings/settings.hpp"

namespace feelbench {

/// Values by a parameter's full name.
using ParameterValues = std::map<std::string, double>;

/// The key `params` of a scenario, an actor or a machine. `Parameters` reads the values.
void declare_parameters(Fields& fields, std::string_view meaning);

/// A scenario's parameters while it is read: a machine's, under the scenario's, under an actor's
/// own. It notes which of them settings are computed from.
class Parameters {
 public:
  /// `document` has its machines inlined. `forced` takes the place of the written values.
  Parameters(const Json& document, ParameterValues forced);

  /// An expression over parameters, as `actor` sees them; as the scenario does if that is empty.
  double evaluate(const SourceText& expression, const std::string& actor);
  [[nodiscard]] bool has(const std::string& name) const { return entries_.contains(name); }
  /// One parameter's value, for a setting.
  double use(const std::string& name);
  /// The parameters that were used since this was last called, and their values.
  ParameterValues take_used();

  /// All of them, checked against their bounds, in name order.
  std::vector<Parameter> finish();

 private:
  struct Entry {
    Json written;
    std::string actor{};  ///< If it is that actor's own.
    Parameter parameter{};
    ParameterValues sources{};  ///< What its value was computed from.
    bool reading = false;
    bool read = false;
  };

  /// Which parameters are computed from which.
  class Dependents {
   public:
    void add(const std::string& name, const Json& written);
    /// `names`, and all that is computed from them, however indirectly.
    [[nodiscard]] std::set<std::string> closure(std::set<std::string> names) const;

   private:
    std::multimap<std::string, std::string> by_source_;
  };

  void add_machines(const Json& document);
  void add_own(const std::string& actor, const Json& written, const Dependents& dependents);
  Entry& resolve(const std::string& name);

  std::map<std::string, Entry> entries_;
  std::vector<std::string> shared_names_;
  ParameterValues forced_;
  ParameterValues used_;
  int depth_ = 0;
};

}  // namespace feelbench
