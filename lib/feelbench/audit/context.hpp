#pragma once

#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "feelbench/audit/audit.hpp"
#include "feelbench/game/binding.hpp"
#include "feelbench/game/progress.hpp"
#include "feelbench/kernel/model.hpp"

namespace feelbench::auditing {

/// The scenario on some clock.
struct Variation {
  [[nodiscard]] const Model& model() const { return *setup.model; }
  [[nodiscard]] bool as_written() const { return label.empty(); }
  /// Shows every row to `see`.
  void play(FunctionRef<void(const State&)> see) const;

  std::string label;  ///< Such as "at 144 Hz".
  Setup setup;
  Observer* onlooker = nullptr;
};

/// A clock to put in place of the scenario's. Input keeps its times, even if given in frames.
struct OtherClock {
  double hz = 60;
  double jitter = 0;
  std::optional<Ticks> hitch_at{};
  std::optional<double> seconds{};
  /// If not 0, input waits for a frame whose number this divides.
  int input_every = 0;
};

/// One audit: what its checks share, and what they have found.
class AuditContext {
 public:
  AuditContext(const Spec& spec, Observer* onlooker);

  [[nodiscard]] const Spec& spec() const { return spec_; }
  [[nodiscard]] const Variation& written() const { return written_; }
  [[nodiscard]] const Model& model() const { return written_.model(); }
  [[nodiscard]] const AuditSettings& settings() const;
  /// The real game that moves one of the actors; null if there is none.
  [[nodiscard]] const Game* game() const { return game_of(model()); }
  /// Call before each run of a game, since those add up to a long wait.
  void count_run() const;
  /// The length of the long frame that is tried, in seconds. A game sees none beyond its `max_dt`.
  [[nodiscard]] double hitch() const;
  [[nodiscard]] double seconds() const;
  [[nodiscard]] Variation vary(std::string label, const OtherClock& clock) const;

  /// Keeps the first finding of each kind, subject and `detail`.
  void add(Finding finding, const std::string& variation = {}, const std::string& detail = {});
  [[nodiscard]] bool has_found(Flaw kind) const;

  AuditReport report;

 private:
  [[nodiscard]] Json retimed_input(const Actor& actor, const OtherClock& clock) const;

  Spec spec_;
  Variation written_;
  mutable Progress progress_{"auditing"};
  mutable int runs_ = 0;
  std::set<std::tuple<Flaw, std::string, std::string>> found_;
};

/// Whether an actor moves alike whatever the clock and the input, as a recording does.
bool is_recorded(const Model& model, const Actor& actor);
/// The name of the state that a game's player is in; empty if it has none.
std::string state_in_game(const Model& model, const Actor& actor, const State& state);
/// "at 144 Hz".
std::string rate_label(double hz);
/// A distance too small for a player to see.
double unseen_distance(const Model& model, const Actor& actor);

}  // namespace feelbench::auditing
