#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "feelbench/audit/audit.hpp"
#include "feelbench/game/binding.hpp"
#include "feelbench/game/progress.hpp"
#include "feelbench/kernel/model.hpp"

namespace feelbench::auditing {

/// Up to this many actors are no crowd.
inline constexpr std::size_t kFew = 8;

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
  std::optional<double> fixed_hz{};  ///< By default, the scenario's.
};

/// One scenario under audit: the user's own, an excerpt of it, or a trial. All add to one report.
class AuditContext {
 public:
  AuditContext(const Spec& spec, Observer* onlooker);
  /// An excerpt of `whole` or, with a label such as "in a trial at a ledge", a trial. What a trial
  /// shows is mere advice if it `advises`.
  AuditContext(const AuditContext& whole, const Spec& part, std::string trial = {},
               bool advises = false);

  [[nodiscard]] const Spec& spec() const { return spec_; }
  [[nodiscard]] const Variation& written() const { return written_; }
  [[nodiscard]] const Model& model() const { return written_.model(); }
  [[nodiscard]] const AuditSettings& settings() const;
  /// The real game that moves one of the actors; null if there is none.
  [[nodiscard]] const Game* game() const { return game_of(model()); }
  [[nodiscard]] bool is_trial() const { return !trial_.empty(); }
  /// Whether the user's own scenario is a crowd, whose actors are tried in excerpts.
  [[nodiscard]] bool is_crowd() const { return shared_->is_crowd; }
  /// Call before each run of a game, since those add up to a long wait.
  void count_run() const;
  /// The length of the long frame that is tried, in seconds. A game sees none beyond its `max_dt`.
  [[nodiscard]] double hitch() const;
  [[nodiscard]] double seconds() const;
  /// The scenario on its own clock, with other settings.
  [[nodiscard]] Variation with(const std::vector<Override>& overrides) const;
  /// `more` overrides come last.
  [[nodiscard]] Variation vary(std::string label, const OtherClock& clock,
                               const std::vector<Override>& more = {}) const;
  /// A clock with `factor` times as many frames and fixed steps.
  [[nodiscard]] OtherClock faster(double factor) const;
  /// An actor's `input`, in order, for that clock.
  [[nodiscard]] Json retimed_input(const Actor& actor, const OtherClock& clock) const;

  /// Keeps the first finding of each kind, subject and `detail`.
  void add(Finding finding, const std::string& variation = {}, const std::string& detail = {});
  /// The same, for what some games want on purpose.
  void advise(Finding finding, const std::string& detail = {});
  /// Says what could not be tried. A trial is an extra, and says nothing.
  void note(std::string text);
  [[nodiscard]] bool has_found(Flaw kind) const;
  [[nodiscard]] bool has_found(Flaw kind, const std::string& subject) const;
  [[nodiscard]] AuditReport& report() { return shared_->report; }

 private:
  struct Shared {
    AuditReport report;
    std::set<std::tuple<Flaw, std::string, std::string>> found;
    Progress progress{"auditing"};
    int runs = 0;
    bool is_crowd = false;
  };

  void keep(Finding finding, const std::string& detail, bool is_advice);

  std::shared_ptr<Shared> shared_;
  Spec spec_;
  Variation written_;
  std::string trial_;
  bool advises_ = false;
};

/// Whether an actor moves alike whatever the clock and the input, as a recording does.
bool is_recorded(const Model& model, const Actor& actor);
/// The name of the state that a game's player is in; empty if it has none.
std::string state_in_game(const Model& model, const Actor& actor, const State& state);
/// What the network says of each replica: its `name`, `of`, `actor`, `model` and so on.
std::vector<Json> replicas_of(const Model& model);
/// "at 144 Hz".
std::string rate_label(double hz);
/// A distance too small for a player to see.
double unseen_distance(const Model& model, const Actor& actor);
/// The height of its body or, for a point, a metre.
double size_of(const Model& model, const Actor& actor);
/// The same by name, where a replica counts as a point.
double size_of(const Model& model, const std::string& name);

}  // namespace feelbench::auditing
