#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "feelbench/base/maths.hpp"
#include "feelbench/kernel/meter.hpp"
#include "feelbench/measures/presses.hpp"

namespace feelbench {

class Clock;
struct Model;
struct Setup;

/// What the trials of a window found. `Window::measures` says what each means.
struct WindowResult {
  double frames = 0;
  double seconds = 0;
  double early = kNull;
  double late = kNull;
  double opens = kNull;
  double closes = kNull;
  double coyote_time = kNull;
  double jump_buffer = kNull;
  double success_rate = kNull;
};

/// One entry of `windows`: the frames on which a press of the timeline still reaches a goal.
class Window {
 public:
  /// Runs the whole scenario with the press that many frames later, and says whether the goal was
  /// reached.
  using Trial = FunctionRef<bool(std::int64_t)>;

  explicit Window(SourceText name) : name_(std::move(name)) {}
  [[nodiscard]] const std::string& name() const { return name_.text; }
  void declare(Fields& window);
  /// Finds the press, and draws the players' errors.
  void link(Builder& builder);
  static const MeasureList<WindowResult>& measures();
  /// With no `shift`, the press is left out.
  [[nodiscard]] MovedPress moved(std::optional<std::int64_t> shift) const {
    return {*presses_, press_, shift};
  }
  /// This window in another model of its scenario.
  [[nodiscard]] const Window& in(const Model& model) const;
  /// Writes the measures into the `outputs` of a state at row 0.
  void measure(const Setup& setup, State& start, Trial trial) const;

  SourceText goal_text;
  script::Expression goal;
  std::vector<Slot> goal_uses;  ///< The results of measures that it reads.
  std::vector<std::pair<const Measure<WindowResult>*, Slot>> outputs;

 private:
  enum class Aim : std::uint8_t { press, middle };
  class Trials;

  void find_press(Builder& builder);
  /// One for each player, in rising order.
  [[nodiscard]] std::vector<Ticks> timing_errors(std::uint64_t seed) const;
  [[nodiscard]] double success_rate(const Clock& clock, Ticks aim, std::uint64_t seed,
                                    Trials& trials) const;
  [[nodiscard]] std::vector<bool> grounded_rows(const Setup& setup, std::int64_t last) const;

  SourceText name_;
  SourceText actor_name_;
  SourceText input_;
  int nth_ = 1;
  double range_ = 1;
  std::optional<double> timing_error_;
  int players_ = 10'000;
  Aim aim_ = Aim::press;

  const Actor* actor_ = nullptr;
  std::optional<Presses> presses_;
  std::size_t press_ = 0;
};

}  // namespace feelbench
