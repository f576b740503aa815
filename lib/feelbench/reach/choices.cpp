#include "feelbench/reach/choices.hpp"

#include <algorithm>
#include <map>

namespace feelbench::reach {

Chooser::Chooser(const Subject& subject, const Survey& survey, const Cells& cells, const Seen& seen,
                 const Packer& from)
    : subject_(subject),
      survey_(survey),
      cells_(cells),
      seen_(seen),
      from_(from),
      trial_(subject.setup.start) {
  for (const Lever& lever : subject.levers) order_.push_back(&lever);
  // Up and down come last, since they may do no more than aim a dash.
  std::ranges::stable_sort(order_, {}, [&](const Lever* lever) {
    return steers(*lever) ? 0 : subject.controls[lever->control].is_button ? 1 : 2;
  });
}

bool Chooser::steers(const Lever& lever) const {
  return !subject_.controls[lever.control].is_button &&
         (lever.axis == 0 || survey_.floats || subject_.model().dims == 3);
}

Chooser::Outcome Chooser::probe(const Choice& choice) {
  from_.restore(trial_);
  if (choice.lead) {
    subject_.hold(*choice.lead, trial_);
    frames += play_step(subject_.model(), trial_);
  }
  subject_.hold(choice.action, trial_);
  frames += play_step(subject_.model(), trial_);
  return {trial_.get(subject_.actor->body.pos), trial_.get(subject_.actor->body.vel)};
}

void Chooser::consider(const Choice& choice, const Outcome& outcome) {
  choices_.push_back(choice);
  outcomes_.push_back(outcome);
}

void Chooser::steer(const Lever& lever, bool is_brisk) {
  // A way that is blocked now may be open a moment later, so each is kept.
  for (std::size_t i = 0, known = choices_.size(); i < known; ++i) {
    for (const std::uint32_t action : lever.others[choices_[i].action]) {
      const bool lets_go = subject_.actions[action][lever.control] == Vec3{};
      if (!is_brisk || !lets_go) consider({action}, probe({action}));
    }
  }
}

void Chooser::toggle(const Lever& lever, bool in_air) {
  // In the air, letting go only weakens a move, so it is not tried with every direction.
  const std::size_t known = in_air && is_down(lever, choices_[0]) ? 1 : choices_.size();
  for (std::size_t i = 0; i < known; ++i) {
    if (choices_[i].lead) continue;
    for (const std::uint32_t action : lever.others[choices_[i].action]) {
      const Outcome outcome = probe({action});
      if (outcome != outcomes_[i]) {
        consider({action}, outcome);
      } else if (i == 0 && seen_.has_new_mark(
                               cells_.signature(trial_, subject_.landmarks.find(trial_, met_)))) {
        hidden_.push_back({action});
      }
    }
  }
}

void Chooser::tilt(const Lever& lever) {
  // Whether it acts is taken to depend on the buttons alone.
  std::map<std::pair<std::uint32_t, double>, bool> acts;
  for (std::size_t i = 0, known = choices_.size(); i < known; ++i) {
    const Choice choice = choices_[i];
    if (choice.lead) continue;
    for (const std::uint32_t action : lever.others[choice.action]) {
      const auto [entry, is_new] = acts.try_emplace(
          {buttons_of(action), subject_.actions[action][lever.control][lever.axis]}, false);
      if (is_new) entry->second = probe({action}) != outcomes_[i];
      if (entry->second) consider({action}, outcomes_[i]);
    }
  }
}

std::uint32_t Chooser::buttons_of(std::uint32_t action) const {
  std::uint32_t bits = 0;
  for (std::size_t i = 0; i < subject_.controls.size(); ++i) {
    if (subject_.controls[i].is_button && subject_.actions[action][i] != Vec3{})
      bits |= 1U << (i % 32);
  }
  return bits;
}

bool Chooser::is_down(const Lever& lever, const Choice& choice) const {
  return !choice.lead && subject_.actions[choice.action][lever.control] != Vec3{};
}

void Chooser::press_anew(const Lever& lever) {
  if (!is_down(lever, choices_[0])) return;
  const std::uint32_t released = lever.others[choices_[0].action].at(0);
  const Outcome pressed = probe({choices_[0].action, released});
  if (pressed == probe({released, released})) return;
  // A button that acts for as long as it is down gains nothing by a new press.
  const Outcome kept = probe({choices_[0].action, choices_[0].action});
  if (length(pressed.vel - kept.vel) < survey_.speed / 4) return;
  const std::size_t known = choices_.size();
  for (std::size_t i = 0; i < known; ++i) {
    const Choice choice = choices_[i];
    if (is_down(lever, choice))
      consider({choice.action, lever.others[choice.action].at(0)}, pressed);
  }
}

const std::vector<Choice>& Chooser::choose(std::uint32_t held, bool in_air, bool is_brisk) {
  choices_.clear();
  outcomes_.clear();
  hidden_.clear();
  consider({held}, probe({held}));
  for (const Lever* lever : order_) {
    if (steers(*lever)) {
      steer(*lever, is_brisk);
    } else if (subject_.controls[lever->control].is_button) {
      toggle(*lever, in_air);
      press_anew(*lever);
    } else {
      tilt(*lever);
    }
  }
  choices_.insert(choices_.end(), hidden_.begin(), hidden_.end());
  return choices_;
}

}  // namespace feelbench::reach
