#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "feelbench/kernel/system.hpp"

namespace feelbench {

class Collider;
struct Actor;
struct InputChannel;

/// What a twin's `files` hold for a file as it is now; empty if it cannot be read.
std::string digest_of_file(const std::string& path);

/// A scenario's `twin`: where a translated game came from, how it ends, and its common inputs.
class Twin final : public System {
 public:
  /// What `ACTOR.stopped` holds once a twin that `freezes` has stopped.
  static constexpr int kGameOver = 1;
  static constexpr int kUntranslated = 2;

  void declare(Fields& scenario) override;
  void allocate(Builder& builder) override;
  void link(Builder& builder) override;
  [[nodiscard]] SystemTraits traits() const override;
  void before_actors(State& state) const override;

  /// Empty if the scenario is no twin.
  [[nodiscard]] const std::string& actor() const { return actor_.text; }
  /// Whether a search gains nothing from this input, as another one stands for it.
  [[nodiscard]] bool is_spare(std::string_view input) const;

 private:
  /// One way of pushing a common input or a key, and an action of the game's that it presses.
  struct Press {
    SourceText source;
    SourceText action;
    Slot from = 0;
    double sign = 1;
    const InputChannel* to = nullptr;
    Slot last = 0;
  };

  void define_functions(Builder& builder, const Actor& actor) const;
  void warn_of_changes(Builder& builder) const;

  Place place_;
  SourceText actor_;
  SourceText project_;
  std::string fault_;
  bool faithful_ = false;
  bool freezes_ = false;
  std::vector<std::pair<std::string, std::string>> files_;
  const Collider* collider_ = nullptr;
  std::vector<Press> presses_;
  std::vector<SourceText> idle_inputs_;
};

}  // namespace feelbench
