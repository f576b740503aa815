#pragma once

#include <memory>
#include <string>
#include <vector>

#include "feelbench/measures/profile_figures.hpp"
#include "feelbench/scenario/spec.hpp"

// A profile is made of further scenarios, so it lies above this folder, and is reached from here.

namespace feelbench {

/// Works out figures of one scenario's actors, for any values of its parameters. It finds an
/// actor's controls once. Any number of threads may share it.
class Profiler {
 public:
  virtual ~Profiler() = default;
  /// A value for each measure, null where the actor cannot do it.
  virtual std::vector<double> measure(const Spec& spec, const std::vector<Override>& overrides,
                                      const std::vector<ProfileMeasure>& measures, int threads) = 0;
  /// What plays each role, as {role: {input: value}}.
  virtual Json controls(const Spec& spec, const std::string& actor) = 0;
};

using ProfilerMaker = std::unique_ptr<Profiler> (*)();
void set_profiler_maker(ProfilerMaker maker);
/// Fails unless `install_services` has been called.
std::unique_ptr<Profiler> new_profiler();

/// The scenario, also reporting the figures that these names or patterns of measures ask for, such
/// as "hero.profile.*". Other names are passed over.
Spec with_profile_measures(const Spec& spec, const std::vector<std::string>& patterns);

/// Makes a run of `setup` work out the figures that its scenario names, at most once.
void defer_profile(Setup& setup, const Spec& spec, const std::vector<Override>& overrides);

}  // namespace feelbench
