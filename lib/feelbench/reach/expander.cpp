#include "feelbench/reach/expander.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "feelbench/reach/choices.hpp"
#include "feelbench/reach/playhead.hpp"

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

/// Brent's test of whether a sequence has begun to repeat.
class Repetition {
 public:
  bool shown_by(std::uint64_t value) {
    const bool repeats = value == kept_ || value == last_;
    last_ = value;
    if (std::has_single_bit(++count_)) kept_ = value;
    return repeats;
  }

 private:
  std::uint64_t kept_ = 0;
  std::uint64_t last_ = 0;
  std::uint64_t count_ = 0;
};

class Expander {
 public:
  Expander(const Pass& pass, Harvest& harvest)
      : pass_(pass),
        subject_(pass.subject),
        harvest_(harvest),
        patience_(patience_for(subject_)),
        head_(pass, harvest),
        chooser_(subject_, pass.survey, pass.cells, pass.seen, head_.packer()),
        outcomes_(subject_.actions.size()) {}

  void expand(const Node& node) {
    head_.open(node);
    if (pass_.resolution.selective) {
      const std::uint32_t held = node.way.link.stretch.action;
      const bool is_brisk = node.is_detail && !pass_.target;
      bool waits = false;
      for (const Choice& choice : chooser_.choose(held, head_.in_the_air(), is_brisk)) {
        waits = waits || choice.action == 0;
        if (!node.is_in_leap || choice.action != held || choice.lead) follow(node, choice);
      }
      // Only with every button let go does it wait for long.
      if (!waits && node.stands && node.kind == Node::Kind::best) follow(node, {0});
      harvest_.frames += std::exchange(chooser_.frames, 0);
      return;
    }
    const bool thrifty =
        head_.in_the_air() && pass_.resolution.hold > 1 && node.kind != Node::Kind::brink;
    for (std::uint32_t action = 0; action < subject_.actions.size(); ++action) {
      if (!thrifty || !has_idle_button(subject_.chords[action])) follow(node, {action});
    }
  }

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

  [[nodiscard]] bool is_in_range(const Node& node, const Shortfall& shortfall) const {
    const Box pos{head_.pos(), head_.pos()};
    const auto has_it = [&](const Box& window) { return window.contains(pos); };
    if (!pass_.windows.empty() && std::ranges::none_of(pass_.windows, has_it)) return false;
    return pass_.survey.bounds.contains(pos) || shortfall < node.shortfall;
  }

  [[nodiscard]] bool is_leap(const Node& node, const Choice& choice) const {
    if (node.kind == Node::Kind::brink) return true;
    if (head_.in_the_air()) return false;
    if (!pass_.resolution.selective) return true;
    // In 3D, each of the many other directions has a node that runs that way already.
    const auto stick = [&](std::uint32_t action) { return subject_.chords[action].bare; };
    return node.kind == Node::Kind::best &&
           (subject_.model().dims == 2 ||
            stick(choice.action) == stick(node.way.link.stretch.action));
  }

  /// Holds an action until it leads somewhere new, or is seen not to. A leap, which is an action
  /// held from the ground on, is followed until it lands: a weaker one may have taken its cells.
  void follow(const Node& node, const Choice& choice) {
    head_.begin(choice);
    const bool leaps = is_leap(node, choice);
    Successor& outcome = outcomes_[choice.action] = {};
    const double began = head_.time();
    Repetition repetition;
    while (head_.advance(pass_.resolution.hold)) {
      const Shortfall shortfall = head_.measure();
      if (!is_in_range(node, shortfall)) break;
      const Signature signature = head_.signature();
      if (outcome.cell == 0) outcome = {head_.pos(), head_.vel(), signature.cell};
      const bool is_new = pass_.seen.is_new(signature);
      if (is_new) head_.keep(Node::Kind::best, signature, shortfall);
      const double held = head_.time() - began;
      if (leaps && head_.in_the_air() && held < kLongestCoast) {
        if (is_new) harvest_.children.back().node.is_in_leap = true;
        continue;
      }
      if (is_new || signature.cell != node.cell) break;
      const bool rests = repetition.shown_by(pass_.cells.pulse(head_.state()));
      if (rests ? held >= patience_ : choice.action != 0 && held >= kLongestPush) break;
    }
    if (const std::optional<std::uint32_t> brink = head_.brink()) keep_brink(choice, *brink);
  }

  /// The longest leaps start on the last frame that allows one, at an edge or a little past it.
  /// Holds would seldom hit that frame.
  void keep_brink(const Choice& choice, std::uint32_t frames) {
    head_.wind(choice, frames);
    const Signature signature = pass_.cells.at_brink(head_.signature(), head_.state());
    if (!pass_.seen.is_new(signature)) return;
    // Actions with one control in use come first, and a jump is nearly always one of those.
    std::size_t tried = 1;
    for (const Control& control : subject_.controls) tried += control.values.size() - 1;
    if (!pass_.resolution.selective) tried = subject_.actions.size();
    std::uint32_t jump = 0;
    while (jump < tried && !head_.launches(jump)) ++jump;
    if (jump == tried) return;

    // A jump that still works after so long is made in the air, and needs no edge.
    const double end = head_.time() + kLongestGrace;
    std::uint32_t last = frames;
    while (head_.play_on() && head_.launches(jump) && head_.time() < end) ++last;
    head_.wind(choice, head_.time() >= end ? frames : last);
    head_.keep(Node::Kind::brink, signature, head_.measure());
  }

  const Pass& pass_;
  const Subject& subject_;
  Harvest& harvest_;
  double patience_;
  Playhead head_;
  Chooser chooser_;
  std::vector<Successor> outcomes_;  ///< By action, from the present node.
};

}  // namespace

Harvest expand(const Pass& pass, std::span<const Node> nodes) {
  Harvest harvest{Findings(pass.chart.findings.ground.scale())};
  Expander expander(pass, harvest);
  for (const Node& node : nodes) expander.expand(node);
  return harvest;
}

Harvest replay(const Pass& pass, const Node& node, const Stretch& stretch) {
  Harvest harvest{Findings(pass.chart.findings.ground.scale())};
  Playhead head(pass, harvest);
  head.open(node);
  head.begin({stretch.action});
  for (std::uint32_t left = stretch.frames; left > 0; --left) {
    if (!head.play_on()) return harvest;
  }
  head.keep(Node::Kind::best, head.signature(), head.measure());
  return harvest;
}

}  // namespace feelbench::reach
