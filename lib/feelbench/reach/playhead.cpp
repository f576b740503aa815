#include "feelbench/reach/playhead.hpp"

#include <bit>
#include <tuple>
#include <utility>

#include "feelbench/kernel/step.hpp"

namespace feelbench::reach {

Playhead::Playhead(const Pass& pass, Harvest& harvest)
    : pass_(pass),
      subject_(pass.subject),
      body_(subject_.actor->body),
      harvest_(harvest),
      packer_(subject_.setup),
      state_(subject_.setup.start) {}

void Playhead::open(const Node& node) {
  node_ = &node;
  packer_.open(node.state);
  packer_.restore(state_);
}

void Playhead::begin(const Choice& choice) {
  packer_.restore(state_);
  way_ = node_->way;
  way_.turns += choice.action != way_.link.stretch.action || choice.lead ? 1 : 0;
  way_.link = {node_->id, {}, {choice.action, 0}};
  from_ = node_->from;
  stands_ = node_->stands;
  ended_ = false;
  if (pass_.chart.is_map) {
    footing_ = harvest_.findings.ground.footing(subject_, state_);
    triggers_ = subject_.landmarks.find(state_, met_);
  }
  if (choice.lead) {
    way_.link.lead.action = *choice.lead;
    while (play_frame(way_.link.lead) && subject_.model().clock.fixed_hz() &&
           state_.moment.fixed_due == 0) {
    }
  }
  brink_.reset();
}

void Playhead::wind(const Choice& choice, std::uint32_t frames) {
  begin(choice);
  while (way_.link.stretch.frames < frames && play_on()) {
  }
}

bool Playhead::play_on() { return play_frame(way_.link.stretch); }

bool Playhead::play_frame(Stretch& stretch) {
  if (ended_ || state_.moment.frame >= subject_.model().clock.frames()) return false;
  if (stretch.frames++ == 0) subject_.hold(stretch.action, state_);
  const bool stood = !in_the_air();
  step(subject_.model(), state_);
  ++harvest_.frames;
  way_.frame = state_.moment.frame;
  if (!pass_.chart.is_map && subject_.arrives(state_)) {
    if (!harvest_.arrival || way_.frame < harvest_.arrival->frame)
      harvest_.arrival = {{}, way_.frame, pos(), way_.link};
    ended_ = true;
    return false;
  }
  ended_ = subject_.ends_route(state_);
  if (stood && !brink_ && (ended_ || in_the_air()) && vel().y <= 0) brink_ = stretch.frames - 1;
  if (!ended_ && pass_.chart.is_map) note_findings();
  return !ended_;
}

void Playhead::note_findings() {
  Findings& findings = harvest_.findings;
  triggers_ = subject_.landmarks.find(state_, met_);
  if (!subject_.model().clock.fixed_hz() || state_.moment.fixed_due > 0) {
    const auto before = std::exchange(footing_, findings.ground.footing(subject_, state_));
    const bool stood = stands_;
    stands_ = before && footing_ && findings.ground.is_steady(*before, *footing_) &&
              pass_.survey.bounds.contains({pos(), pos()});
    if (stands_ && before && footing_) {
      if (!stood) findings.ground.add(before->key, {{before->feet, before->feet}, way_});
      findings.ground.add(footing_->key, {{footing_->feet, footing_->feet}, way_});
      const Spot here{footing_->key, pass_.cells.keys(state_)};
      const bool is_hop =
          stood || (from_.place && pass_.chart.findings.ground.joins(*from_.place, footing_->key));
      if (!is_hop || here.keys != from_.keys) findings.add_flight(from_, here, way_);
      from_ = here;
      way_.takeoff = way_.frame;
      way_.turns = 0;
    }
  }
  for (const std::uint32_t landmark : met_) findings.add_visit(landmark, from_, way_);
}

bool Playhead::advance(int hold) {
  bool stepped = !subject_.model().clock.fixed_hz();
  for (int left = hold; left > 0 || !stepped; --left) {
    const auto before = std::tuple(stands_, state_.flag(body_.on_wall), triggers_, vel().y > 0);
    if (!play_on()) return false;
    stepped = stepped || state_.moment.fixed_due > 0;
    const auto& [stood, touched, triggers, rose] = before;
    const bool meets = (stands_ && !stood) || (state_.flag(body_.on_wall) && !touched) ||
                       (triggers_ & ~triggers) != 0 || (rose && vel().y <= 0 && in_the_air());
    if (pass_.resolution.selective && meets && stepped) break;
  }
  return true;
}

bool Playhead::launches(std::uint32_t action) {
  trial_ = state_;
  subject_.hold(action, trial_);
  harvest_.frames += play_step(subject_.model(), trial_);
  return trial_.get(body_.vel).y > 0;
}

Signature Playhead::signature() const {
  Signature found = pass_.cells.signature(state_, triggers_);
  // A first touch of the ground must not take the cell of the stand that follows.
  if (footing_ && !stands_) found.cell = std::rotl(found.cell, 1);
  return found;
}

Shortfall Playhead::measure() {
  const Shortfall shortfall = pass_.shortfall(state_);
  if (shortfall < harvest_.nearest.shortfall)
    harvest_.nearest = {shortfall, way_.frame, pos(), way_.link};
  return shortfall;
}

void Playhead::keep(Node::Kind kind, const Signature& signature, Shortfall shortfall) {
  Node node{.way = way_,
            .from = from_,
            .stands = stands_,
            .pos = pos(),
            .kind = kind,
            .cell = signature.cell,
            .merits = signature.merits,
            .shortfall = shortfall,
            .state = packer_.pack(state_)};
  harvest_.children.push_back({std::move(node), signature, vel()});
}

}  // namespace feelbench::reach
