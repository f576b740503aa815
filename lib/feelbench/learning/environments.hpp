#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "feelbench/base/thread_pool.hpp"
#include "feelbench/learning/hands.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench::learning {

/// Copies of one scenario that agents play, stepped together. What a copy does depends on its own
/// seed and actions alone. Threads that share the whole take turns.
class Environments {
 public:
  /// The caller's arrays, each with a row for each copy.
  struct Output {
    float* observations = nullptr;
    double* info = nullptr;  ///< The entries of `info`, and then the values drawn.
    double* rewards = nullptr;
    bool* terminated = nullptr;
    bool* truncated = nullptr;
  };
  /// What `reset` does with one copy.
  struct Restart {
    bool wanted = true;
    /// The scenario's seed in this episode, from which later ones follow. If absent, the next.
    std::optional<std::uint64_t> seed{};
  };

  /// `task` has the keys of `TaskSettings`.
  Environments(const Spec& spec, const Json& task, std::int64_t count, std::int64_t threads);

  [[nodiscard]] std::size_t count() const { return copies_.size(); }
  [[nodiscard]] std::size_t action_size() const { return actions_.size(); }
  [[nodiscard]] std::size_t observation_size() const { return observation_size_; }
  [[nodiscard]] std::size_t info_size() const {
    return settings_.info.size() + settings_.draws.size();
  }
  /// `actor`; `actions`, a list of {`name`, `values`}; `observation`; and `info`, a list of names.
  [[nodiscard]] const Json& description() const { return description_; }

  /// Writes only observations and info, also for the copies that go on.
  void reset(std::span<const Restart> restarts, const Output& out);
  /// With `restarts`, a copy whose episode is over starts another in place of this step. A bad
  /// action changes no copy. After any other error they must be reset.
  void step(std::span<const double> actions, bool restarts, const Output& out);
  /// One copy's present frame, as a `Drawing` writes it.
  [[nodiscard]] std::string draw(std::size_t copy, bool level);

 private:
  struct Copy {
    Setup setup;                 ///< Its `start` is the present row.
    const Task* task = nullptr;  ///< Null until it is reset, and after an error.
    Random episodes;
    std::vector<double> drawn;
    Hands hands;
    bool over = false;
  };

  Spec prepare(const Spec& spec, const Json& task);
  void check_draws() const;
  void check_started() const;
  void each_copy(FunctionRef<void(std::size_t)> work);
  void begin_episode(Copy& copy, std::optional<std::uint64_t> seed) const;
  void play(std::size_t index, const Output& out);
  void show(std::size_t index, const Output& out);

  TaskSettings settings_;
  std::vector<Action> actions_;
  Spec spec_;
  std::size_t observation_size_ = 0;
  Json description_;
  std::vector<Copy> copies_;
  std::vector<double> values_;  ///< Of the present step's actions.
  std::mutex mutex_;
  ThreadPool pool_;
};

}  // namespace feelbench::learning
