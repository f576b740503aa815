#pragma once

#include <map>
#include <string>
#include <vector>

#include "feelbench/game/game.hpp"
#include "feelbench/game/godot/holders.hpp"

namespace feelbench::godot {

/// A game's parameters: which there are, how each is changed, and how to tell that a change acts.
/// A change is an edit of the file in which the value takes effect, so a run with it is a run of
/// the game as its maker would have it after that edit.
class Parameters {
 public:
  Parameters(const Project& project, const std::vector<Holder>& holders, int dims);

  [[nodiscard]] const std::vector<GameParameter>& all() const { return all_; }

  /// Those that differ from today's. Fails on one that its parameter cannot hold.
  [[nodiscard]] GameValues changes_among(const GameValues& values) const;
  [[nodiscard]] FileEdits edits(const GameValues& changes) const;
  /// Puts the `settings` and `checks` of these changes into a job.
  void add_to_job(const GameValues& changes, Json& job) const;
  /// Fails unless the job's result shows each change in force.
  void check_result(const GameValues& changes, const Json& result) const;

  /// Whether the scripts leave it open that a change acts. Only two surveys can then tell.
  [[nodiscard]] bool is_doubtful(const std::string& name) const;
  /// Fails unless something differs between the snapshots of a survey without and one with a
  /// change.
  void check_snapshots(const std::string& name, const Json& before, const Json& after) const;
  /// Each one's name, value and site, and the members of holders that take it.
  [[nodiscard]] Json describe() const;

 private:
  struct Source {
    std::vector<std::string> holders{};
    std::string member{};
    std::size_t part = 0;
    std::string setting{};  ///< If it is the project's.
    bool is_built_in = false;
    bool is_read_in_play = true;  ///< By a function, and not just for another's first value.
    std::string doubt{};          ///< Why a change might not act.
  };
  class Finder;

  [[nodiscard]] std::size_t index_of(const std::string& name) const;
  [[noreturn]] void refuse(std::size_t index, const std::string& cause) const;

  const Project& project_;
  std::vector<GameParameter> all_;
  std::vector<Source> sources_;
};

}  // namespace feelbench::godot
