#pragma once

// The installed API. Every other header is private. Bad input throws `std::runtime_error`, with the
// file, the place and the cause as its message.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace feelbench {

/// As "major.minor.patch".
const char* version();

/// What a whole run gives.
struct Outcome {
  struct Expectation {
    std::string text;
    bool passed = false;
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
/// copy back rewinds.
class Simulation {
 public:
  /// A numeric channel, looked up once. It serves every simulation of the same scenario.
  struct Channel {
    std::uint32_t index = 0;
  };

  explicit Simulation(const Scenario& scenario);
  Simulation(const Simulation& other);
  Simulation& operator=(const Simulation& other);
  ~Simulation();

  /// Advances one frame, also past the clock's end. Never allocates.
  void step();
  [[nodiscard]] std::int64_t frame() const;
  /// Whether the scenario's clock has run out.
  [[nodiscard]] bool finished() const;

  /// Holds a button or axis, or a 2-vector, until this or the timeline changes it.
  void set_input(std::string_view actor, std::string_view name, double x, double y = 0);

  [[nodiscard]] std::vector<std::string> channels() const;
  [[nodiscard]] Channel channel(std::string_view name) const;
  [[nodiscard]] double read(Channel channel) const;
  [[nodiscard]] double read(std::string_view name) const { return read(channel(name)); }
  /// A text channel, such as "hero.state".
  [[nodiscard]] std::string read_text(std::string_view name) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace feelbench
