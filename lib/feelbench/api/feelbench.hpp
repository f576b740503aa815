#pragma once

// The installed API. Every other header is private. Bad input throws `std::runtime_error`, with the
// file, the place and the cause as its message.

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace feelbench {

// Private types, which only feelbench's own bindings can use.
class Spec;
class State;
struct Override;

/// As "major.minor.patch".
const char* version();

/// What a whole run gives.
struct Outcome {
  struct Expectation {
    std::string text;
    bool passed = false;
    std::string detail{};  ///< For a failure, the values that it compared.
  };

  std::int64_t frames = 0;
  std::string hash;
  /// A measure that never happened has no value.
  std::map<std::string, std::optional<double>> measures;
  std::vector<Expectation> expect;
};

/// A loaded scenario. Copies are cheap and independent.
class Scenario {
 public:
  static Scenario load(const std::string& path);
  /// Paths in the text are relative to the folder of `name`, which also appears in errors.
  static Scenario parse(std::string_view json, const std::string& name = "scenario");

  /// Changes a parameter, or the setting at a dotted path such as "clock.hz".
  void set(const std::string& name, double value);
  [[nodiscard]] Outcome run() const;

 private:
  friend class Simulation;
  struct Parts;
  explicit Scenario(std::shared_ptr<const Parts> parts);
  std::shared_ptr<const Parts> parts_;
};

/// A scenario stepped from the caller's own loop. A copy goes on independently, and assigning a
/// copy back rewinds, measures and all. Threads that share one take turns.
class Simulation {
 public:
  /// A numeric channel, looked up once. It serves every simulation of the same scenario.
  struct Channel {
    std::uint32_t index = 0;
  };

  /// A number, a vector such as "hero.pos", or a text.
  using Value = std::variant<double, std::vector<double>, std::string>;

  explicit Simulation(const Scenario& scenario);
  Simulation(const Spec& spec, const std::vector<Override>& overrides);
  Simulation(const Simulation& other);
  Simulation& operator=(const Simulation& other);
  ~Simulation();

  /// Goes back to row 0, and forgets all input, changes and measures. With a seed, that takes the
  /// place of the one it had.
  void reset(std::optional<std::uint64_t> seed = {});
  [[nodiscard]] std::uint64_t seed() const;

  /// Advances one frame, also past the clock's end. Never allocates.
  void step();
  /// Takes all of these steps or, if it throws, none. `watch` is called for the present row and for
  /// each new one. It may read the simulation, and throw to stop it.
  void advance(std::int64_t frames, const std::function<void(const State&)>& watch = {});
  [[nodiscard]] std::int64_t frame() const;
  /// Whether the scenario's clock has run out.
  [[nodiscard]] bool finished() const;

  /// Holds a button or axis, or a 2-vector, until this or the timeline changes it.
  void set_input(std::string_view actor, std::string_view name, double x, double y = 0);
  /// 1 for a button or axis, 2 for a 2-vector.
  [[nodiscard]] int input_size(std::string_view actor, std::string_view name) const;
  /// Changes a parameter from the next step on. No setting may be computed from it.
  void set_parameter(std::string_view name, double value);
  /// Assigns a channel that scripts could, or a part of one. A new `pos` is a teleport.
  void set(std::string_view name, const Value& value);

  [[nodiscard]] std::vector<std::string> channels() const;
  [[nodiscard]] Channel channel(std::string_view name) const;
  [[nodiscard]] double read(Channel channel) const;
  [[nodiscard]] double read(std::string_view name) const { return read(channel(name)); }
  /// A text channel, such as "hero.state".
  [[nodiscard]] std::string read_text(std::string_view name) const;
  [[nodiscard]] Value value(std::string_view name) const;
  /// A script's expression on the present row. The first use of each compiles the scenario again.
  [[nodiscard]] Value evaluate(std::string_view expression) const;

  /// What a run that ended at this frame would give.
  [[nodiscard]] std::map<std::string, std::optional<double>> measures() const;
  [[nodiscard]] std::vector<Outcome::Expectation> expect() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace feelbench
