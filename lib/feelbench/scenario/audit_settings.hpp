#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/kernel/system.hpp"
#include "feelbench/scenario/audit_kinds.hpp"

namespace feelbench {

/// The `audit` keys of a scenario and its actors. They change no run.
class AuditSettings final : public System {
 public:
  void declare_actor(const std::string& name, Fields& actor) override;
  void declare(Fields& scenario) override;

  /// The reason, which may be empty, if the scenario or the actor of that name accepts the flaw.
  [[nodiscard]] std::optional<std::string> accepts(Flaw flaw, const std::string& subject) const;

  std::vector<double> rates{30, 60, 144, 240};  ///< In rising order.
  double jitter = 0.25;
  double hitch = 0.1;
  double tolerance = 0.02;
  double near_miss = 0.1;
  bool trials = true;

 private:
  void declare_accepted(const std::string& owner, Fields& audit);

  /// By the actor's name, which is empty for the whole scenario.
  std::map<std::pair<std::string, Flaw>, std::string> accepted_;
};

}  // namespace feelbench
