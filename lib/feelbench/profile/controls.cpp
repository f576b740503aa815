#include "feelbench/profile/controls.hpp"

#include <algorithm>
#include <cctype>

#include "feelbench/base/text.hpp"
#include "feelbench/base/thread_pool.hpp"
#include "feelbench/kernel/model.hpp"

namespace feelbench::profiling {
namespace {

/// In seconds: a cut-scene that holds the player still, and the wait for it to come to rest.
constexpr double kLongestOpening = 10;
constexpr double kLongestSettling = kLongestOpening + 2;
/// The seconds by which the trials are put off, if the first press came a little too early.
constexpr double kLaterStart = 2;

/// The words of "MoveLeft", "move_left" or "key:left", in lower case.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  char before = 0;
  for (const char letter : name) {
    const auto code = static_cast<unsigned char>(letter);
    const bool hump =
        std::isupper(code) != 0 && std::islower(static_cast<unsigned char>(before)) != 0;
    if (hump || std::isalpha(code) == 0) words.emplace_back();
    if (std::isalpha(code) != 0) words.back() += static_cast<char>(std::tolower(code));
    before = letter;
  }
  return words;
}

/// How strongly a control's name suggests a role; 0 if not at all. Names decide only what is tried
/// first, and which way is forward in 3D, where the camera can point anywhere.
int suggestion(const Control& control, Role role) {
  const std::vector<std::string> words = words_of(control.input);
  const auto has = [&](std::initializer_list<std::string_view> any) {
    return std::find_first_of(words.begin(), words.end(), any.begin(), any.end()) != words.end();
  };
  if (has({"look", "aim", "camera", "cam", "menu", "dash", "dodge", "roll", "turn", "rotate"}))
    return 0;
  const int plain = has({"ui"}) ? 1 : 2;
  const bool negative = control.value.is_number() && control.value.number() < 0;
  if (role == Role::jump) {
    if (negative || control.value.is_list()) return 0;
    return has({"jump"}) ? 3 : has({"space", "accept"}) ? 1 : 0;
  }
  const bool across = role == Role::right || role == Role::left;
  const bool positive = role == Role::right || role == Role::up || role == Role::forward;
  if (control.value.is_list()) {
    const double push = control.value.items()[across ? 0 : 1].number();
    return push == (positive ? 1 : -1) ? (has({"move", "movement"}) ? 3 : 1) : 0;
  }
  if (across ? has({"horizontal"}) : has({"vertical"})) return negative != positive ? plain : 0;
  if (negative) return 0;
  if (across) return (positive ? has({"right", "d"}) : has({"left", "a"})) ? plain : 0;
  return (positive ? has({"forward", "forwards", "front", "up", "w"})
                   : has({"back", "backward", "backwards", "down", "s"}))
             ? plain
             : 0;
}

/// What holding one control does to an actor at rest.
struct Effect {
  Control control;
  Vec3 walk{};      ///< The lasting velocity that it gives, if any.
  Vec3 start{};     ///< Its velocity as it sets off.
  double jump = 0;  ///< The height of the jump that it gives, if any.
  bool on_release = false;
  std::string error{};
};

class ControlFinder {
 public:
  ControlFinder(Arena& arena, int threads, const Staging& staging, double least_wait)
      : arena_(arena), pool_(threads), untried_(arena.controls()), hold_(arena.frames(1)) {
    found_.staging = staging;
    settle(least_wait);
  }

  /// Only the third round tries the controls whose names suggest nothing.
  Controls find(int rounds) {
    const bool in_3d = arena_.model().dims == 3;
    std::vector<Role> roles{Role::right, Role::left};
    if (in_3d) roles = {Role::forward, Role::back, Role::right, Role::left};
    if (!found_.staging.has_floor) roles.insert(roles.end(), {Role::up, Role::down});
    if (found_.staging.has_floor) roles.push_back(Role::jump);

    // A game's trials are dear, and its other inputs may pause it or quit.
    for (int round = 0; round < rounds && !untried_.empty(); ++round) {
      std::vector<Role> open = roles;
      std::erase_if(open, [&](Role role) { return found_[role].has_value(); });
      if (open.empty()) break;
      try_all(round < 2 ? take_suggested(open) : std::exchange(untried_, {}));
      found_.by_role = {};
      for (const Role role : roles) choose(role);
      if (!in_3d) try_ways_back();
    }
    choose_run();
    for (const Effect& effect : effects_) {
      if (!effect.error.empty())
        found_.notes.push_back(
            fmt::format("Trying {} ended in an error: {}", effect.control.text(), effect.error));
    }
    return found_;
  }

  /// Of those that trying an input ended in; empty if none did.
  [[nodiscard]] std::string first_error() const {
    const auto failed = std::find_if(effects_.begin(), effects_.end(),
                                     [](const Effect& effect) { return !effect.error.empty(); });
    return failed == effects_.end() ? "" : failed->error;
  }

 private:
  void settle(double least_wait) {
    for (double seconds = 1 + least_wait; seconds <= kLongestSettling; seconds *= 2) {
      const Track& idle = arena_.play({.frames = arena_.frames(seconds)}, found_.staging);
      const auto differs = [&](Frame row) {
        return std::abs(idle.y(row) - idle.y(idle.last())) > height_tolerance(idle);
      };
      Frame still = idle.last();
      while (still > 0 && !differs(still - 1)) --still;
      const Frame quarter = arena_.frames(0.25);
      found_.wait = std::max((still / quarter + 2) * quarter, arena_.frames(least_wait));
      if (found_.wait + 8 > idle.last()) continue;
      align_wait(idle);
      // One step with no ground at its end is the game putting it back on the screen.
      found_.falls = still > (idle.at(idle.last()).grounded ? 0 : 1);
      found_.staging.has_floor =
          found_.falls || arena_.model().dims == 3 || idle.at(idle.last()).grounded;
      const Vec3 drifted = idle.at(idle.last()).pos - idle.at(idle.last() - quarter).pos;
      drift_ = along({1, 0, 1}, drifted) / arena_.seconds(quarter);
      return;
    }
    fail(arena_.model().find_actor(arena_.actor())->place,
         "{} has no profile, as it does not come to rest on a flat floor: left alone, it keeps "
         "rising or falling",
         arena_.actor());
  }

  /// A tap can be lost in a frame without a fixed step, so presses are made in one that has it.
  void align_wait(const Track& idle) {
    for (const Frame needed : {2, 1}) {
      for (Frame frame = found_.wait; frame < found_.wait + 6; ++frame) {
        if (idle.at(frame + 1).fixed_steps > 0 && idle.at(frame + needed).fixed_steps > 0) {
          found_.wait = frame;
          return;
        }
      }
    }
  }

  /// For each role, the untried control whose name suggests it most.
  std::vector<Control> take_suggested(const std::vector<Role>& roles) {
    std::vector<Control> taken;
    for (const Role role : roles) {
      const auto best = std::max_element(
          untried_.begin(), untried_.end(),
          [&](const auto& a, const auto& b) { return suggestion(a, role) < suggestion(b, role); });
      if (best == untried_.end() || suggestion(*best, role) == 0) continue;
      taken.push_back(*best);
      untried_.erase(best);
    }
    return taken;
  }

  void try_all(const std::vector<Control>& controls) {
    pool_.map<Effect>(
        std::ssize(controls),
        [&](std::int64_t i) {
          const Control& control = controls[static_cast<std::size_t>(i)];
          try {
            return effect_of(control);
          } catch (const Error& error) {
            return Effect{.control = control, .error = error.what()};
          }
        },
        [&](std::int64_t /*index*/, Effect& effect) {
          effects_.push_back(std::move(effect));
          return true;
        });
  }

  /// A game that keeps its player on the screen stops it at the origin, which is a corner of that.
  void try_ways_back() {
    for (const auto& [there, back] :
         {std::pair{Role::right, Role::left}, std::pair{Role::down, Role::up}}) {
      const std::optional<Control> lead = found_[there];
      if (!lead || found_[back]) continue;
      for (Effect& effect : effects_) {
        if (effect.error.empty() && effect.walk == Vec3{} && suggestion(effect.control, back) > 0)
          effect.walk = effect_of(effect.control, *lead).walk;
      }
      choose(back);
    }
  }

  /// If `lead` has an input, that is held first, for as long.
  Effect effect_of(const Control& control, const Control& lead = {}) {
    const Frame press = found_.wait + (lead.input.empty() ? 0 : hold_);
    const Frame release = press + hold_;
    const auto play = [&](double watched) -> const Track& {
      return arena_.play(Trial{.frames = release + arena_.frames(watched)}
                             .hold(lead, found_.wait, press)
                             .hold(control, press, release),
                         found_.staging);
    };
    const Track& track = play(0.25);
    Effect effect{control};

    // A dash or a lunge is over, or slowing down, by the time that a walk is at its fastest.
    const auto velocity = [&](Frame from, Frame to) {
      return along(found_.ground_axes(), track.at(to).pos - track.at(from).pos) /
                 arena_.seconds(to - from) -
             drift_;
    };
    const Frame part = std::max<Frame>(hold_ / 4, 1);
    const Vec3 late = velocity(release - part, release);
    const Vec3 early = velocity(press, release - part);
    const Vec3 before_late = velocity(release - 2 * part, release - part);
    if (length(late) > 0.02 * arena_.size() && length(late) > 0.7 * length(early) &&
        length(before_late) > 0.3 * length(late))
      effect.walk = late;
    if (const Vec3 start = velocity(press, press + part); length(start) > 0.02 * arena_.size())
      effect.start = start;
    if (!found_.staging.has_floor) return effect;

    const double least = 0.02 * arena_.size();
    const auto lift_off =
        track.first(press, [&](Frame row) { return track.y(row) > track.y(press) + least; });
    if (!lift_off) return effect;
    const auto came_down = [&](const Track& arc) {
      const Frame top = arc.highest(press, arc.last());
      const auto lower = [&](Frame row) { return arc.y(row) < arc.y(top) - least; };
      return arc.first(top, lower) ? arc.y(top) - arc.y(press) : 0;
    };
    effect.jump = came_down(track);
    if (effect.jump == 0) effect.jump = came_down(play(4));
    effect.on_release = *lift_off > release;
    // One that carries the actor farther than it lifts it is a dash or a roll.
    const Frame top = track.highest(press, track.last());
    const double carried =
        top > press ? length(velocity(press, top)) * arena_.seconds(top - press) : 0;
    if (carried > 2 * effect.jump && suggestion(control, Role::jump) < 3) effect.jump = 0;
    return effect;
  }

  /// The direction that a role should walk in, given the roles that have been filled.
  [[nodiscard]] Vec3 direction_of(Role role) const {
    if (arena_.model().dims == 2) {
      return role == Role::right  ? Vec3{1, 0, 0}
             : role == Role::left ? Vec3{-1, 0, 0}
                                  : Vec3{0, role == Role::up ? 1.0 : -1.0, 0};
    }
    const Vec3 right{ahead_.z, 0, -ahead_.x};
    return role == Role::forward ? ahead_
           : role == Role::back  ? -ahead_
           : role == Role::right ? right
                                 : -right;
  }

  /// A camera that follows can bend a walk, or even reverse it, so here names count for more.
  [[nodiscard]] bool walks_in_3d(const Effect& effect, Role role) const {
    const auto leads_there = [&](Vec3 way) {
      return dot(normalize(way), direction_of(role)) > 0.7;
    };
    if (suggestion(effect.control, role) > 0)
      return effect.walk != Vec3{} || (role != Role::forward && leads_there(effect.start));
    return leads_there(effect.walk) && (effect.start == Vec3{} || leads_there(effect.start));
  }

  void choose(Role role) {
    if (role == Role::forward) ahead_ = {0, 0, 1};
    const Effect* best = nullptr;
    std::pair<int, double> best_merit;
    for (const Effect& effect : effects_) {
      if (std::count(found_.by_role.begin(), found_.by_role.end(), effect.control) > 0) continue;
      const int named = suggestion(effect.control, role);
      const double aligned = dot(normalize(effect.walk), direction_of(role));
      const bool serves = role == Role::jump         ? effect.jump > 0
                          : arena_.model().dims == 3 ? walks_in_3d(effect, role)
                                                     : aligned > 0.7;
      const std::pair merit{named, role == Role::jump ? effect.jump : aligned};
      if (!serves || (best != nullptr && merit <= best_merit)) continue;
      best = &effect;
      best_merit = merit;
    }
    if (best == nullptr) return;
    found_[role] = best->control;
    if (role == Role::forward) ahead_ = normalize(best->walk);
    if (role == Role::jump) found_.charge = best->on_release ? hold_ : 0;
  }

  void choose_run() {
    constexpr std::array<std::pair<Role, Role>, 6> kPairs{{{Role::forward, Role::back},
                                                           {Role::right, Role::left},
                                                           {Role::up, Role::down},
                                                           {Role::left, Role::right},
                                                           {Role::back, Role::forward},
                                                           {Role::down, Role::up}}};
    if (length(drift_) > 0.1 * arena_.size()) {
      found_.run = Control{};
      found_.notes.emplace_back("It runs by itself.");
      return;
    }
    for (const auto& [run, reverse] : kPairs) {
      if (found_.run || !found_[run]) continue;
      found_.run = found_[run];
      found_.reverse = found_[reverse];
    }
  }

  Arena& arena_;
  ThreadPool pool_;
  std::vector<Control> untried_;
  Frame hold_;
  Controls found_;
  std::vector<Effect> effects_;
  Vec3 drift_;  ///< Its velocity with no input.
  Vec3 ahead_{0, 0, 1};
};

/// Whether a walk starts sooner after a later press, as when the game begins with a fade.
bool is_too_early(Arena& arena, const Controls& found) {
  if (!found.run || found.run->input.empty()) return false;
  const auto delay = [&](Frame press) {
    const Frame release = press + arena.frames(1);
    const Track& track =
        arena.play(Trial{.frames = release + arena.frames(0.25)}.hold(*found.run, press, release),
                   found.staging);
    const auto has_moved = [&](Frame row) {
      return length(along(found.ground_axes(), track.at(row).pos - track.at(press).pos)) >
             1e-5 * arena.size();
    };
    return track.first(press, has_moved).value_or(track.last()) - press;
  };
  const Frame first = delay(found.wait);
  return first > 1 && delay(found.wait + arena.frames(kLaterStart)) < first;
}

}  // namespace

Json Controls::presses() const {
  Json json = Json::object();
  for (std::size_t i = 0; i < kRoleNames.size(); ++i) {
    if (const std::optional<Control>& control = by_role.at(i))
      json[kRoleNames.at(i)] = Json::object({{control->input, control->value}});
  }
  return json;
}

Controls find_controls(Arena& arena, int threads) {
  std::string first_error;
  const auto attempt = [&](const Staging& staging, double least_wait, int rounds = 3) {
    ControlFinder finder(arena, threads, staging, least_wait);
    Controls found = finder.find(rounds);
    if (first_error.empty()) first_error = finder.first_error();
    return found;
  };
  const auto moves = [](const Controls& found) { return found.run || found[Role::jump]; };
  const auto in_good_time = [&](const Controls& found) {
    return is_too_early(arena, found)
               ? attempt(found.staging, arena.seconds(found.wait) + kLaterStart)
               : found;
  };

  // At the origin the figures do not depend on the level. But some actors keep to a part of the
  // world, and some heed no input at first.
  const Vec3 start = arena.own_start();
  const Vec3 own_place{std::round(start.x), std::floor(start.y), std::round(start.z)};
  try {
    const Controls found = attempt({}, 0.5);
    if (moves(found) || arena.controls().empty()) return in_good_time(found);
  } catch (const Error&) {
    if (own_place == Vec3{}) throw;
  }
  Controls found = attempt({.origin = own_place}, 4);
  if (moves(found)) return in_good_time(found);

  try {
    if (moves(attempt({}, kLongestOpening, 1))) {
      found = attempt({}, kLongestOpening);
      found.notes.emplace_back("It heeds no input for its first seconds, so each trial waits.");
      return found;
    }
  } catch (const Error& error) {
    if (first_error.empty()) first_error = error.what();
  }

  // Others wait for a press, as on a title card.
  for (const Control& wake : arena.controls()) {
    if (wake.value != Json(true) && wake.value != Json(1)) continue;
    try {
      if (!moves(attempt({.wake = wake}, 0.5, 1))) continue;
      found = attempt({.wake = wake}, 0.5);
      found.notes.push_back(fmt::format(
          "It moves only after a press of {}, so each trial begins with one.", wake.input));
      return found;
    } catch (const Error& error) {
      if (first_error.empty()) first_error = error.what();
    }
  }
  if (!first_error.empty()) throw Error(first_error);
  return found;
}

}  // namespace feelbench::profiling
