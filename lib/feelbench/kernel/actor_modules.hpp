#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "feelbench/kernel/system.hpp"
#include "feelbench/script/module.hpp"

namespace feelbench {

/// Each actor's `script`.
class ActorModules final : public System {
 public:
  void declare_actor(const std::string& name, Fields& actor) override;
  void allocate(Builder& builder) override;
  void link(Builder& builder) override;
  [[nodiscard]] SystemTraits traits() const override;
  void before_actors(State& state) const override;

  /// Of that actor's `script`; none if it has none.
  [[nodiscard]] std::vector<SourceText> lines_of(const std::string& actor) const {
    const auto found = written_.find(actor);
    return found == written_.end() ? std::vector<SourceText>() : found->second.lines;
  }

 private:
  struct Written {
    SourceText file;
    std::vector<SourceText> lines;
  };

  std::map<std::string, Written> written_;
  std::deque<script::Module> modules_;
  /// Each with the slot that says whether its actor is frozen.
  std::vector<std::pair<Slot, Slot>> timers_;
};

}  // namespace feelbench
