#include "feelbench/analysis/reach/expander.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/sim/step.hpp"

namespace feelbench::reach {
namespace {

constexpr double kLongestCoast = 2;
/// While something still changes within a cell. Doing nothing may last longer.
constexpr double kLongestPush = 10;

/// Seconds to wait when nothing is seen to change, for clocks that a system keeps to itself.
double patience_for(const Subject& subject) {
  if (subject.model().interaction->active()) return 10;
  const bool shaped = std::any_of(subject.inputs.begin(), subject.inputs.end(),
                                  [](const InputChannel* input) { return input->shaper; });
  return subject.on_grid() || shaped ? 0.5 : 0;
}

class Expander {
 public:
  explicit Expander(const Pass& pass)
      : pass_(pass),
        subject_(pass.subject),
        model_(subject_.model()),
        body_(subject_.actor->body),
        patience_(patience_for(subject_)),
        packer_(subject_.setup),
        state_(subject_.setup.start) {
    if (pass.ground != nullptr) harvest.ground.emplace(pass.ground->scale());
  }

  void expand(const Node& node) {
    packer_.open(node.state);
    if (node.kind == Node::Kind::coasting) return follow(node, node.link.stretch.action);
    for (std::uint32_t action = 0; action < subject_.actions.size(); ++action) follow(node, action);
  }

  Harvest harvest;

 private:
  void begin(const Node& node, std::uint32_t action) {
    packer_.restore(state_);
    subject_.hold(action, state_);
    link_ = {node.id, {action, 0}};
  }

  [[nodiscard]] bool in_the_air() const {
    return !pass_.survey.floats && !state_.flag(body_.grounded);
  }

  [[nodiscard]] Approach approach(Shortfall shortfall) const {
    return {shortfall, state_.moment.frame, state_.get(body_.pos), link_};
  }

  /// Holds an action until it leads somewhere new, or is seen not to.
  void follow(const Node& node, std::uint32_t action) {
    begin(node, action);
    brink_.reset();
    const bool committed =
        node.kind == Node::Kind::brink || (in_the_air() && action == node.link.stretch.action);
    const double began = state_[kTimeSlot];
    std::uint64_t pulse = 0;
    while (advance()) {
      const Shortfall shortfall = pass_.gauge.measure(state_);
      if (shortfall < harvest.nearest.shortfall) harvest.nearest = approach(shortfall);
      const Vec3 pos = state_.get(body_.pos);
      if (!pass_.survey.bounds.contains({pos, pos}) && !(shortfall < node.shortfall)) break;
      const Signature signature = pass_.cells.signature(state_);
      const bool flies_on = committed && in_the_air();
      if (pass_.seen.is_new(signature)) {
        keep(Node::Kind::plain, signature, shortfall, flies_on);
        break;
      }
      const double held = state_[kTimeSlot] - began;
      if (signature.cell != node.cell) {
        if (flies_on && held < kLongestCoast) continue;
        break;
      }
      const std::uint64_t before = std::exchange(pulse, pass_.cells.pulse(state_));
      if (pulse == before ? held >= patience_ : action != 0 && held >= kLongestPush) break;
    }
    if (brink_) keep_brink(node, action, *brink_);
  }

  /// Plays one hold, and on to a fixed step. False if play ends there.
  bool advance() {
    bool stepped = !model_.clock.fixed_hz();
    for (int left = pass_.hold; left > 0 || !stepped; --left) {
      if (state_.moment.frame >= model_.clock.frames()) return false;
      const bool stood = !in_the_air();
      step(model_, state_);
      ++harvest.frames;
      stepped = stepped || state_.moment.fixed_due > 0;
      if (stood && in_the_air() && !brink_ && state_.get(body_.vel).y <= 0)
        brink_ = link_.stretch.frames;
      ++link_.stretch.frames;
      if (harvest.ground) {
        const Vec3 pos = state_.get(body_.pos);
        if (pass_.survey.bounds.contains({pos, pos})) harvest.ground->note(subject_, state_);
      } else if (subject_.goal->holds.holds(state_)) {
        if (!harvest.arrival || state_.moment.frame < harvest.arrival->frame)
          harvest.arrival = approach({});
        return false;
      }
    }
    return true;
  }

  /// The longest leaps start on the very last frame, which holds would seldom hit.
  void keep_brink(const Node& node, std::uint32_t action, std::uint32_t frames) {
    begin(node, action);
    for (; link_.stretch.frames < frames; ++link_.stretch.frames) step(model_, state_);
    harvest.frames += frames;
    // With no frame between, the next action must not find this one already pressed.
    if (frames == 0) packer_.restore(state_);
    Signature signature = pass_.cells.signature(state_);
    signature.marks[0] |= Signature::kBrink;
    if (pass_.seen.is_new(signature))
      keep(Node::Kind::brink, signature, pass_.gauge.measure(state_), false);
  }

  void keep(Node::Kind kind, const Signature& signature, Shortfall shortfall, bool committed) {
    Node node{.link = link_,
              .kind = kind,
              .frame = state_.moment.frame,
              .cell = signature.cell,
              .shortfall = shortfall,
              .state = packer_.pack(state_)};
    harvest.children.push_back({std::move(node), signature, committed});
  }

  const Pass& pass_;
  const Subject& subject_;
  const Model& model_;
  const BodySlots& body_;
  double patience_;
  Packer packer_;
  State state_;
  Link link_;
  std::optional<std::uint32_t> brink_;  ///< Frames after which it walked off an edge.
};

}  // namespace

Harvest expand(const Pass& pass, std::span<const Node> nodes) {
  Expander expander(pass);
  for (const Node& node : nodes) expander.expand(node);
  return std::move(expander.harvest);
}

}  // namespace feelbench::reach
