#include "feelbench/reach/expander.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/kernel/step.hpp"

namespace feelbench::reach {
namespace {

constexpr double kLongestCoast = 2;
constexpr double kLongestGrace = 0.5;
/// While something still changes within a cell. Doing nothing may last longer.
constexpr double kLongestPush = 10;

/// Seconds to wait when nothing is seen to change, for clocks that a system keeps to itself.
double patience_for(const Subject& subject) {
  if (subject.model().any_system(&SystemTraits::has_hidden_timers)) return 10;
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
        state_(subject_.setup.start),
        outcomes_(subject_.actions.size()) {
    if (pass.ground != nullptr) harvest.ground.emplace(pass.ground->scale());
  }

  void expand(const Node& node) {
    packer_.open(node.state);
    if (node.kind == Node::Kind::coasting) return follow(node, node.link.stretch.action);
    packer_.restore(state_);
    const bool thrifty = in_the_air() && pass_.hold > 1 && node.kind != Node::Kind::brink;
    for (std::uint32_t action = 0; action < subject_.actions.size(); ++action) {
      const bool leaps = node.kind == Node::Kind::leaping && action == node.link.stretch.action;
      if (leaps || !thrifty || !has_idle_button(subject_.chords[action])) follow(node, action);
    }
  }

  Harvest harvest;

 private:
  /// Where holding an action first led.
  struct Successor {
    bool operator==(const Successor&) const = default;

    Vec3 pos;
    Vec3 vel;
    std::uint64_t cell = 0;
  };

  /// Whether one of the buttons did nothing by itself.
  [[nodiscard]] bool has_idle_button(const Chord& chord) const {
    return std::any_of(chord.singles.begin(), chord.singles.end(), [&](std::size_t single) {
      return outcomes_[single] == outcomes_[chord.bare];
    });
  }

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
    const bool leaps = !in_the_air() || node.kind == Node::Kind::brink ||
                       (node.kind != Node::Kind::plain && action == node.link.stretch.action);
    outcomes_[action] = {};
    const double began = state_[kTimeSlot];
    std::uint64_t pulse = 0;
    while (advance()) {
      const Shortfall shortfall = pass_.gauge.measure(state_);
      if (shortfall < harvest.nearest.shortfall) harvest.nearest = approach(shortfall);
      const Vec3 pos = state_.get(body_.pos);
      if (!pass_.survey.bounds.contains({pos, pos}) && !(shortfall < node.shortfall)) break;
      const Signature signature = pass_.cells.signature(state_);
      if (outcomes_[action].cell == 0)
        outcomes_[action] = {pos, state_.get(body_.vel), signature.cell};
      const bool flies_on = leaps && in_the_air();
      if (pass_.seen.is_new(signature)) {
        keep(flies_on ? Node::Kind::leaping : Node::Kind::plain, signature, shortfall);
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
      play_frame();
      stepped = stepped || state_.moment.fixed_due > 0;
      if (subject_.arrives(state_)) {
        if (!harvest.arrival || state_.moment.frame < harvest.arrival->frame)
          harvest.arrival = approach({});
        return false;
      }
      const bool ends = subject_.ends_route(state_);
      // The edge of a hazard is a brink too.
      if (stood && !brink_ && (ends || in_the_air()) && state_.get(body_.vel).y <= 0)
        brink_ = link_.stretch.frames - 1;
      if (ends) return false;
      const Vec3 pos = state_.get(body_.pos);
      if (harvest.ground && pass_.survey.bounds.contains({pos, pos}))
        harvest.ground->note(subject_, state_);
    }
    return true;
  }

  /// The longest leaps start on the last frame that allows one, at an edge or a little past it.
  /// Holds would seldom hit that frame.
  void keep_brink(const Node& node, std::uint32_t action, std::uint32_t frames) {
    begin(node, action);
    while (link_.stretch.frames < frames) play_frame();
    Signature signature = pass_.cells.signature(state_);
    signature.marks = {Signature::kBrink};
    if (!pass_.seen.is_new(signature)) return;
    std::uint32_t jump = 0;
    while (jump < subject_.actions.size() && !launches(jump)) ++jump;
    if (jump == subject_.actions.size()) return;

    // A jump that still works after so long is made in the air, and needs no edge.
    const double end = state_[kTimeSlot] + kLongestGrace;
    std::uint32_t last = frames;
    for (play_frame(); !subject_.ends_route(state_) && launches(jump) && state_[kTimeSlot] < end;
         play_frame())
      last = link_.stretch.frames;
    if (state_[kTimeSlot] >= end) last = frames;
    begin(node, action);
    // With no frame between, the next action must not find this one already pressed.
    if (last == 0) packer_.restore(state_);
    while (link_.stretch.frames < last) play_frame();
    keep(Node::Kind::brink, signature, pass_.gauge.measure(state_));
  }

  /// Whether the action would send the actor upwards at once.
  bool launches(std::uint32_t action) {
    trial_ = state_;
    subject_.hold(action, trial_);
    do {
      step(model_, trial_);
      ++harvest.frames;
    } while (model_.clock.fixed_hz() && trial_.moment.fixed_due == 0);
    return trial_.get(body_.vel).y > 0;
  }

  void play_frame() {
    step(model_, state_);
    ++harvest.frames;
    ++link_.stretch.frames;
  }

  void keep(Node::Kind kind, const Signature& signature, Shortfall shortfall) {
    Node node{.link = link_,
              .kind = kind,
              .frame = state_.moment.frame,
              .cell = signature.cell,
              .shortfall = shortfall,
              .state = packer_.pack(state_)};
    harvest.children.push_back({std::move(node), signature});
  }

  const Pass& pass_;
  const Subject& subject_;
  const Model& model_;
  const BodySlots& body_;
  double patience_;
  Packer packer_;
  State state_;
  State trial_;
  std::vector<Successor> outcomes_;  ///< By action, from the present node.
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
