#pragma once

// What feelbench asks of an engine that plays a real game. Vectors are in feelbench's axes and the
// game's units.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/base/error.hpp"
#include "feelbench/base/vec.hpp"
#include "feelbench/cameras/view.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench {

/// Where in a project's files a value takes effect.
struct ValueSite {
  enum class Kind : std::uint8_t { script, scene, instance_override, resource, project };

  Kind kind = Kind::script;
  std::string file{};  ///< From the project's folder.
  int line = 0;
  std::string section{};  ///< The heading above it, in a file that has those.
  /// The value's bytes. If the file leaves it at its default, they are none, at the place to add
  /// it.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// What a value that is added needs around it.
  std::string before{};
  std::string after{};
  bool is_formula = false;  ///< Whether the bytes compute the value, and are no plain number.
};

struct GameParameter {
  enum class Type : std::uint8_t { real, integer, flag };

  std::string name{};  ///< The shortest end of a full name that stands for it alone.
  std::vector<std::string> full_names{};  ///< One for each of the objects that take this value.
  /// Of those that share a name, the lowest has it: the player's, the rest's, then the engine's.
  int rank = 0;
  double value = 0;
  Type type = Type::real;  ///< As it is today. Most integers may be given a fraction.
  bool must_be_whole = false;
  bool is_state = false;  ///< Whether the game assigns it, so that this is only its first value.
  bool is_read = true;    ///< Whether any function reads it, or a value made from it.
  ValueSite site{};
  /// If it is no parameter but could be taken for one: where it comes from, and why.
  std::string refusal{};
};

/// One of the player's own values, which every row holds.
struct GameVariable {
  std::string name;
  int size = 1;  ///< 0 for text.
};

struct GameInput {
  std::string name;  ///< As a channel can spell it.
  bool is_axis = false;
  bool is_used = true;  ///< If not, the engine has it, but no script names it.
  int size = 1;
  bool is_analogue = false;  ///< Whether a gamepad's stick is bound to it.
};

struct GameInfo {
  std::string engine;  ///< Its key in `game`.
  std::string folder;
  std::string scene;
  std::string node;
  /// Of all the files that the game's behaviour can depend on.
  std::uint64_t fingerprint = 0;
  int dims = 2;
  bool pixels = false;
  double hz = 60;
  double fixed_hz = 60;
  Vec3 body_size;
  bool top_down = false;
  bool interpolates = false;  ///< Whether it draws between physics steps, which rows do not show.
  std::vector<GameInput> inputs;
  std::vector<GameParameter> parameters;
  std::vector<GameVariable> variables;
  std::optional<CameraView> view;  ///< Its camera's at the start, as in a `GameRow`.
  std::vector<std::string> warnings;
  std::vector<std::string> inert;  ///< What the game has, but a stand-in for its engine leaves out.
};

/// A statement of the player's scripts. What the engine names is in feelbench's words: `vel.y`,
/// `pos`, `facing`, `dt`, `input`, `pressed` and so on.
struct GameStatement {
  Place place;
  std::vector<std::string> writes{};
  std::vector<std::string> reads{};  ///< With the functions that it calls.
  bool per_frame = false;            ///< Whether it runs in frames, and not in physics steps.
};

/// New values by the parameters' names.
using GameValues = std::map<std::string, double>;

/// One run, as asked of a game.
struct GamePlay {
  struct Change {
    std::int64_t frame = 0;
    std::string input;
    Vec3 value;
    bool operator==(const Change&) const = default;
  };
  struct Solid {
    Vec3 min;
    Vec3 max;
    bool one_way = false;
    bool operator==(const Solid&) const = default;
  };
  bool operator==(const GamePlay&) const = default;

  double hz = 60;
  double fixed_hz = 60;
  std::int64_t frames = 0;
  std::uint64_t seed = 0;
  GameValues values{};
  std::vector<Change> input{};
  std::optional<std::vector<Solid>> arena{};  ///< Stands in the place of the level.
  std::optional<Vec3> position{};
  std::optional<Vec3> velocity{};
  bool may_end = false;  ///< If the game ends the run, the rows stop there, with no error.
};

struct GameRow {
  Vec3 pos;  ///< The feet.
  Vec3 vel;
  bool grounded = false;
  bool on_wall = false;
  bool on_ceiling = false;
  /// In perspective, `half` is at a depth of 1, and `spread` is 1.
  std::optional<CameraView> view{};
  /// The parts of each of the game's variables. Text is an index in `GameRows::texts`.
  std::vector<double> variables{};
};

struct GameRows {
  std::vector<GameRow> rows{};
  std::vector<std::string> texts{};
  std::vector<std::string> warnings{};
};

/// The game has ended a run by its own rules, as when the player dies.
class GameOver : public Error {
 public:
  using Error::Error;
};

/// A scene of a project and its player, as the project's files were when it was opened. Safe to use
/// from several threads.
class Game {
 public:
  virtual ~Game() = default;

  [[nodiscard]] virtual const GameInfo& info() const = 0;
  /// Fails, with the game's file and line, unless the player lasts to the end and every value acts.
  [[nodiscard]] virtual GameRows play(const GamePlay& play) const = 0;
  /// The whole text of each file that the values change, by its path from the project's folder.
  [[nodiscard]] virtual std::map<std::string, std::string> files_with(
      const GameValues& values) const = 0;
  /// The same of every script, scene and resource, as it was read.
  [[nodiscard]] virtual const std::map<std::string, std::string>& files() const = 0;
  [[nodiscard]] virtual std::vector<GameStatement> statements() const = 0;
  /// All that a twin is made from: the objects after start-up, and the level. `request` has the
  /// `words` whose values are wanted, and the `frames` for which to watch the level.
  [[nodiscard]] virtual Json anatomy(const Json& /*request*/) const {
    fail(Place::in(info().folder), "a {} game has no twin: only GDScript is translated",
         info().engine == "unity" ? "Unity" : info().engine);
  }
};

}  // namespace feelbench
