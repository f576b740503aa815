#include "feelbench/profile/routines.hpp"

#include <algorithm>
#include <cmath>

#include "feelbench/kernel/model.hpp"
#include "feelbench/profile/falling.hpp"

namespace feelbench::profiling {
namespace {

/// Writes a trial from its start to its end, as a player would describe it.
class Choreography {
 public:
  explicit Choreography(const Subject& subject, Trial trial = {})
      : arena_(subject.arena), trial_(std::move(trial)) {
    trial_.frames = subject.controls.wait;
  }

  /// Holds a control for that long from now. Time does not pass.
  Choreography& hold(const Control& control, double seconds) {
    trial_.hold(control, trial_.frames, trial_.frames + arena_.frames(seconds));
    return *this;
  }
  Choreography& pass(double seconds) {
    trial_.frames += arena_.frames(seconds);
    return *this;
  }
  /// Presses it every other frame, so that it acts as soon as a cooldown lets it.
  Choreography& mash(const Control& control, double seconds) {
    const Frame half = arena_.frames(1.0 / 60);
    for (const Frame end = trial_.frames + arena_.frames(seconds); trial_.frames < end;
         trial_.frames += 2 * half)
      trial_.hold(control, trial_.frames, trial_.frames + half);
    return *this;
  }
  [[nodiscard]] const Trial& trial() const { return trial_; }

 private:
  const Arena& arena_;
  Trial trial_;
};

class RoutinePlanner {
 public:
  RoutinePlanner(const Subject& subject, const Profile& profile)
      : subject_(subject),
        profile_(profile),
        run_(subject.controls.run.value_or(Control{})),
        reverse_(subject.controls.reverse.value_or(Control{})),
        jump_(subject.controls[Role::jump].value_or(Control{})),
        start_(seconds_of(Figure::time_to_top_speed, 2) + 0.25),
        stop_(seconds_of(Figure::stopping_time, 1) + 0.25),
        rise_(jumps() ? seconds_of(Figure::time_to_apex, 1) : 0.25),
        flight_(jumps() ? seconds_of(Figure::air_time, 2) + 0.3 : 0.25),
        height_(subject.controls.falls ? allowed_height(subject, 100 * subject.arena.size()) : 0) {}

  std::vector<Routine> plan() {
    if (subject_.controls.run)
      add("run", "Starts, stops, turns round and walks each way.", running());
    if (jumps()) add("jump", "Long and short jumps, with steering and more presses.", jumping());
    if (height_ > 0) add("fall", "Runs off a ledge, and steers as it falls.", falling());
    if (subject_.controls.run) add("wall", "Runs into a wall, and tries to leave it.", at_wall({}));
    for (const auto& [figure, trial] : profile_.last_chances)
      add(std::string(name_of(figure).name), "Presses jump in the last frame that counts.", trial);
    const std::vector<Control> others = other_controls();
    for (const Control& other : others) {
      routines_.push_back(
          {file_name("with_", other),
           fmt::format("Uses {} at rest, on the move and over again.", other.text()), trying(other),
           trying({})});
    }
    for (const Control& other : others) {
      routines_.push_back({file_name("wall_with_", other),
                           fmt::format("Holds {} at a wall.", other.text()), at_wall(other),
                           at_wall({}), true});
    }
    return std::move(routines_);
  }

 private:
  [[nodiscard]] bool jumps() const { return !jump_.input.empty(); }
  [[nodiscard]] double seconds_of(Figure figure, double otherwise) const {
    return std::isnan(profile_[figure]) ? otherwise : std::min(profile_[figure], 4.0);
  }
  void add(std::string name, std::string description, Trial trial) {
    routines_.push_back({std::move(name), std::move(description), std::move(trial)});
  }
  static std::string file_name(std::string_view prefix, const Control& control) {
    return fmt::format("{}{}{}", prefix, control.input, control.value == Json(-1) ? "_back" : "");
  }

  [[nodiscard]] std::vector<Control> other_controls() const {
    std::vector<Control> others = subject_.arena.controls();
    const auto& roles = subject_.controls.by_role;
    std::erase_if(others, [&](const Control& control) {
      return std::count(roles.begin(), roles.end(), control) > 0;
    });
    others.push_back({"mouse_motion", Json::list({6, 1})});
    return others;
  }

  [[nodiscard]] Trial running() const {
    Choreography play(subject_);
    play.hold(run_, start_ + 1).pass(start_ + 1).pass(stop_);
    play.hold(run_, start_).pass(start_).hold(reverse_, 2 * start_).pass(2 * start_);
    for (const Role role : {Role::up, Role::down, Role::right, Role::left}) {
      const std::optional<Control>& side = subject_.controls[role];
      if (side && *side != run_ && *side != reverse_)
        play.hold(*side, 0.8).pass(0.4).hold(run_, 0.4).pass(0.4);
    }
    return play.pass(0.25).trial();
  }

  /// Presses jump, and passes the time in which one that must be charged is.
  Choreography& leap(Choreography& play, double seconds) const {
    const double charge = subject_.arena.seconds(subject_.controls.charge);
    return charge > 0 ? play.hold(jump_, charge).pass(charge) : play.hold(jump_, seconds);
  }

  [[nodiscard]] Trial jumping() const {
    Choreography play(subject_);
    leap(play, flight_ - 0.3).pass(flight_);
    play.hold(jump_, 0).pass(flight_).hold(jump_, rise_ / 3).pass(flight_);
    leap(play.hold(run_, start_ + rise_ / 2).pass(start_), rise_).pass(rise_);
    play.hold(reverse_, flight_ - rise_).pass(flight_ - rise_);
    const double air_jumps = profile_[Figure::air_jumps];
    const int presses = 2 + (std::isnan(air_jumps) ? 0 : static_cast<int>(air_jumps));
    play.hold(run_, presses * (rise_ + 0.1));
    for (int press = 0; press < presses; ++press) leap(play, rise_).pass(rise_ + 0.1);
    return play.pass(flight_).trial();
  }

  [[nodiscard]] Trial on_ledge() const {
    return {.height = height_, .ledge = height_ > 0 ? std::ceil(subject_.arena.size()) : 0};
  }

  /// How long it takes to run that many body heights from rest, or a little more.
  [[nodiscard]] double time_to_run(double bodies) const {
    const double speed = profile_[Figure::top_speed];
    return start_ + (speed > 0 ? std::min(bodies * subject_.arena.size() / speed, 4.0) : 1);
  }

  [[nodiscard]] Trial falling() const {
    Choreography play(subject_, on_ledge());
    play.hold(run_, time_to_run(2) + 0.5).pass(time_to_run(2) + 2);
    return play.hold(jump_, 1).pass(0.5).hold(reverse_, 0.25).pass(1).trial();
  }

  [[nodiscard]] Trial at_wall(const Control& other) const {
    Trial walled = on_ledge();
    walled.walls = std::ceil(4 * subject_.arena.size());
    Choreography play(subject_, walled);
    const double slide = time_to_run(4) + 1;
    play.hold(other, slide + 2 * flight_).hold(run_, slide + 2 * flight_).pass(slide);
    leap(play, rise_).pass(2 * flight_).hold(reverse_, 0.5).pass(0.5);
    return play.trial();
  }

  [[nodiscard]] Trial trying(const Control& other) const {
    Choreography play(subject_);
    play.hold(other, 0.1).pass(1);
    play.hold(run_, 1.5 + start_).pass(0.25).hold(other, 1 + start_).pass(1.5 + start_);
    if (jumps()) {
      leap(play.hold(run_, 2 * flight_), rise_)
          .pass(rise_)
          .hold(other, flight_)
          .pass(flight_ + 0.25);
      leap(play.hold(other, rise_ + 0.1).pass(0.1), rise_).pass(flight_);
    }
    return play.hold(run_, 2.5).mash(other, 2.5).trial();
  }

  const Subject& subject_;
  const Profile& profile_;
  Control run_;
  Control reverse_;
  Control jump_;
  // Seconds that are enough to reach top speed, to stop, to rise and to land again.
  double start_;
  double stop_;
  double rise_;
  double flight_;
  double height_;  ///< Of a ledge; 0 if it does not fall.
  std::vector<Routine> routines_;
};

}  // namespace

std::vector<Routine> plan_routines(const Subject& subject, const Profile& profile) {
  return RoutinePlanner(subject, profile).plan();
}

}  // namespace feelbench::profiling
