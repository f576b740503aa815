#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/kernel/system.hpp"

namespace feelbench {

struct Model;
struct ModelSource;
struct OtherInput;

/// A scenario's `game`, and the actor that it plays.
struct GameSettings {
  /// Fails if they are not valid. The document must have `game`.
  static GameSettings read(const Json& document);

  [[nodiscard]] const SourceText& folder() const { return unity.text.empty() ? godot : unity; }

  SourceText godot;
  SourceText unity;
  SourceText scene;
  bool alone = false;
  bool arena = false;
  double timeout = 10;

  std::string actor;
  SourceText node;
};

/// The actor that has `node`; else the only one with no machine, mover or recording; else "hero".
std::string game_actor_of(const Json& document);

/// Declares the keys `game` and `node`.
class GameKeys final : public System {
 public:
  void declare_actor(const std::string& name, Fields& actor) override;
  void declare(Fields& scenario) override;

 private:
  std::optional<Place> first_node_;
};

/// What a scenario needs of the layer above, which starts engines. Each method may start one.
class GameBinder {
 public:
  virtual ~GameBinder() = default;

  /// The game's own name for a parameter; empty if it has none such.
  [[nodiscard]] virtual std::string find_parameter(const Json& document, const SourceText& name,
                                                   FileStore& files) const = 0;
  [[nodiscard]] virtual std::vector<std::string> parameter_names(const Json& document,
                                                                 FileStore& files) const = 0;
  /// Plays the game, and compiles the scenario around its rows.
  [[nodiscard]] virtual std::shared_ptr<const Model> bind(ModelSource& source) const = 0;
  /// The same, but the game gets the input of `bound` as `other` edits it. Null if the game ends
  /// that run.
  [[nodiscard]] virtual std::shared_ptr<const Model> bind_again(ModelSource& source,
                                                                const Model& bound,
                                                                const OtherInput& other) const = 0;
};

/// Until a program calls this, no scenario can start a game in it. `binder` must outlive them all.
void set_game_binder(const GameBinder& binder);
/// Null if the document has no `game`. Fails if it may not be started, as when the scenario came
/// with its files rather than from the user's disk.
const GameBinder* game_binder_for(const Json& document, const FileStore& files);

/// Whether it has `Assets` or, as a package of assets does, Unity's scenes or prefabs.
bool is_unity_project(const std::string& folder);
/// Whether a run can depend on a file of this name in a Unity project.
bool is_unity_file(std::string_view name);

/// The scenario that a project's folder, or its project file, stands for: its player stands still
/// for two seconds. Nothing if `path` is another file.
std::optional<Json> scenario_for_project(const std::string& path);

}  // namespace feelbench
