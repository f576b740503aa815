#pragma once

#include <optional>
#include <vector>

#include "feelbench/reach/choices.hpp"
#include "feelbench/reach/expander.hpp"

namespace feelbench::reach {

/// Plays on from a node, and notes in a harvest all that it comes by.
class Playhead {
 public:
  Playhead(const Pass& pass, Harvest& harvest);

  /// Goes to a node, which must outlive the calls that follow.
  void open(const Node& node);
  /// Goes back to the node, and takes up a choice.
  void begin(const Choice& choice);
  /// Likewise, and plays it for so many frames.
  void wind(const Choice& choice, std::uint32_t frames);
  /// Plays one frame. False if play ends there.
  bool play_on();
  /// Plays one hold, and on to a fixed step. A selective pass stops early where it lands, meets a
  /// wall or a trigger, or tops a rise, since other input may act there. False if play ends.
  bool advance(int hold);
  /// Whether the action would send the actor upwards at once.
  bool launches(std::uint32_t action);
  /// Its distance from the goal, which counts as an approach.
  Shortfall measure();
  /// Offers the present state as a node.
  void keep(Node::Kind kind, const Signature& signature, Shortfall shortfall);

  [[nodiscard]] const State& state() const { return state_; }
  /// It holds the node's state.
  [[nodiscard]] const Packer& packer() const { return packer_; }
  [[nodiscard]] double time() const { return state_[kTimeSlot]; }
  [[nodiscard]] Vec3 pos() const { return state_.get(body_.pos); }
  [[nodiscard]] Vec3 vel() const { return state_.get(body_.vel); }
  [[nodiscard]] bool in_the_air() const {
    return !pass_.survey.floats && !state_.flag(body_.grounded);
  }
  [[nodiscard]] Signature signature() const;
  /// Frames after which it walked off an edge, or up to a hazard.
  [[nodiscard]] std::optional<std::uint32_t> brink() const { return brink_; }

 private:
  bool play_frame(Stretch& stretch);
  void note_findings();

  const Pass& pass_;
  const Subject& subject_;
  const BodySlots& body_;
  Harvest& harvest_;
  Packer packer_;
  State state_;
  State trial_;
  const Node* node_ = nullptr;
  Way way_;
  Spot from_;
  bool stands_ = false;
  bool ended_ = false;
  std::optional<Ground::Footing> footing_;  ///< After the last step.
  std::optional<std::uint32_t> brink_;
  std::uint64_t triggers_ = 0;
  std::vector<std::uint32_t> met_;
};

}  // namespace feelbench::reach
