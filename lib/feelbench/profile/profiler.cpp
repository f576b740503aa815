#include "feelbench/profile/profiler.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "feelbench/game/binding.hpp"
#include "feelbench/game/names.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/profile/profile.hpp"

namespace feelbench {
namespace {

class RememberingProfiler final : public Profiler {
 public:
  std::vector<double> measure(const Spec& spec, const std::vector<Override>& overrides,
                              const std::vector<ProfileMeasure>& measures, int threads) override {
    std::map<std::string, std::vector<Figure>> wanted;
    for (const ProfileMeasure& each : measures) wanted[each.actor].push_back(each.figure);
    const Spec changed = spec.with(overrides);
    std::map<std::string, Profile> profiles;
    for (const auto& [actor, figures] : wanted) {
      const profiling::Findings* findings = findings_for(spec, actor);
      if (findings != nullptr && !still_hold(*findings, overrides)) findings = nullptr;
      profiles[actor] = take_profile(changed, {actor, figures, threads, findings});
    }
    std::vector<double> values;
    values.reserve(measures.size());
    for (const ProfileMeasure& each : measures)
      values.push_back(profiles.at(each.actor)[each.figure]);
    return values;
  }

  Json controls(const Spec& spec, const std::string& actor) override {
    return find_how_to_play(spec, actor).controls.presses();
  }

 private:
  /// They come from the scenario as written, so that no figure depends on which run came first.
  const profiling::Findings* findings_for(const Spec& spec, const std::string& actor) {
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = found_.try_emplace(actor);
    try {
      if (is_new)
        entry->second = std::make_unique<profiling::Findings>(find_how_to_play(spec, actor));
    } catch (const Error&) {
      // With other values it may work. If not, the trials fail again, and that is reported.
      return nullptr;
    }
    return entry->second.get();
  }

  /// A setting can change the clock, the body or the machine itself. So can a parameter of one.
  static bool still_hold(const profiling::Findings& findings,
                         const std::vector<Override>& overrides) {
    const std::vector<Parameter>& parameters = findings.setup.model->parameters;
    const Game* game = game_of(*findings.setup.model);
    return std::all_of(overrides.begin(), overrides.end(), [&](const Override& change) {
      if (game != nullptr && listed_parameter(game->info(), change.name) != nullptr) return true;
      const auto parameter =
          std::find_if(parameters.begin(), parameters.end(), [&](const Parameter& each) {
            return each.name == change.name || each.name.ends_with("." + change.name);
          });
      return parameter != parameters.end() && !parameter->in_settings;
    });
  }

  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<profiling::Findings>> found_;
};

}  // namespace

std::unique_ptr<Profiler> make_profiler() { return std::make_unique<RememberingProfiler>(); }

}  // namespace feelbench
