#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/game/game.hpp"
#include "feelbench/kernel/system.hpp"
#include "feelbench/replay/recorded_actor.hpp"

namespace feelbench {

/// Moves an actor, and a camera, through the rows that a game has given. Past the last they stay.
class PlayedGame final : public System {
 public:
  PlayedGame(std::shared_ptr<const Game> game, std::shared_ptr<const GameRows> rows,
             std::string actor, std::string camera);

  void allocate(Builder& builder) override;
  void link(Builder& builder) override;
  void finish(Builder& builder) override;

  [[nodiscard]] const Game& game() const { return *game_; }
  [[nodiscard]] const std::string& actor() const { return actor_; }

 private:
  void mark_parameters(Model& model) const;
  void add_variables(Layout& layout);
  void fill_variables(State& state) const;
  [[nodiscard]] const GameRow& row_at(const State& state) const;

  std::shared_ptr<const Game> game_;
  std::shared_ptr<const GameRows> rows_;
  std::string actor_;
  std::string camera_;
  RecordingSource source_;
  std::optional<RecordedActor> player_;
  std::vector<std::pair<std::size_t, Slot>> variable_slots_;  ///< By column of a row's variables.
};

}  // namespace feelbench
