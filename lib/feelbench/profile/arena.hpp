#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "feelbench/profile/track.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench::profiling {

/// What an arena is like for one actor.
struct Staging {
  Vec3 origin{};          ///< The middle of the floor's top.
  bool has_floor = true;  ///< False for a 2D game seen from above, where a floor is a wall.
  Control wake{};         ///< If it has an input, it is tapped early in each trial.
};

/// The scenario with no length, which it need not have, and which a real game would have to play.
Setup bind_without_frames(const Spec& spec);

/// Plays trials of one actor, each as an ordinary scenario: the actor's own, with another world,
/// start, clock and timeline. Any number of threads may share it.
class Arena {
 public:
  /// `setup` tells of the clock, the body and the inputs, as `bind_without_frames` gives it.
  /// `on_trial` is called before each trial that has not been played yet, on the thread that asks.
  Arena(Spec spec, Setup setup, std::string actor, std::function<void()> on_trial = {});

  /// A trial is played once, however often it is asked for.
  const Track& play(const Trial& trial, const Staging& staging);
  /// The keys that put the actor into a trial, for a scenario that is otherwise the actor's own.
  [[nodiscard]] Json changes_for(const Trial& trial, const Staging& staging) const;

  /// The scenario that such changes give. The actor is alone in it, unless its scripts name others.
  [[nodiscard]] Spec scenario_for(const Json& changes) const;

  [[nodiscard]] const std::string& actor() const { return actor_; }
  [[nodiscard]] const Model& model() const { return *setup_.model; }
  /// Every way of holding each input that the actor reads, bar the mouse.
  [[nodiscard]] std::vector<Control> controls() const;
  /// Where its own scenario starts it.
  [[nodiscard]] Vec3 own_start() const;
  /// Null if it is a mere point.
  [[nodiscard]] double body_height() const { return body_height_; }
  /// The body's height or, for a point, a usual one.
  [[nodiscard]] double size() const;
  /// How far the floor reaches each way.
  [[nodiscard]] double reach() const;
  [[nodiscard]] Frame frames(double seconds) const;
  [[nodiscard]] double seconds(Frame frames) const;
  /// The tags that the floor takes from the solid over which the actor starts.
  [[nodiscard]] const std::vector<std::string>& floor_tags() const { return floor_tags_; }
  /// Likewise its `friction` and `bounciness`, if the mover feels them.
  [[nodiscard]] const Json& floor_material() const { return floor_material_; }

 private:
  [[nodiscard]] Json world_for(const Trial& trial, const Staging& staging) const;
  [[nodiscard]] Json document_for(const Json& changes, bool with_company) const;
  [[nodiscard]] Track record(const Json& changes) const;

  Spec spec_;
  Setup setup_;
  std::string actor_;
  std::function<void()> on_trial_;
  double body_height_;
  double sole_ = 0;  ///< The height of the body's bottom over its position.
  std::vector<std::string> floor_tags_;
  Json floor_material_ = Json::object();
  std::uint32_t floor_layers_ = 1;

  std::mutex mutex_;
  std::map<std::string, std::shared_future<Track>> played_;
};

}  // namespace feelbench::profiling
