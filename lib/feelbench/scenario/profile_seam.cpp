#include "feelbench/scenario/profile_seam.hpp"

#include <atomic>
#include <future>

#include "feelbench/kernel/model.hpp"
#include "feelbench/measures/measures.hpp"
#include "feelbench/settings/document.hpp"

namespace feelbench {
namespace {

std::atomic<ProfilerMaker>& profiler_maker() {
  static std::atomic<ProfilerMaker> maker = nullptr;
  return maker;
}

}  // namespace

void set_profiler_maker(ProfilerMaker maker) { profiler_maker() = maker; }

std::unique_ptr<Profiler> new_profiler() {
  const ProfilerMaker maker = profiler_maker();
  if (maker == nullptr) throw std::logic_error("install_services has not been called");
  return maker();
}

Spec with_profile_measures(const Spec& spec, const std::vector<std::string>& patterns) {
  const Json* own = find_given(spec.document(), "profile");
  Json asked = own != nullptr && own->is_list() ? *own : Json::list();
  const std::size_t known = asked.items().size();
  for (std::string pattern : patterns) {
    const std::size_t at = pattern.find(kProfileInfix);
    if (at != std::string::npos) asked.push(pattern.replace(at, kProfileInfix.size(), "."));
  }
  return asked.items().size() == known ? spec : spec.with({{"profile", asked}});
}

void defer_profile(Setup& setup, const Spec& spec, const std::vector<Override>& overrides) {
  if (setup.model->system<Measures>().profiled.empty()) return;
  const std::shared_ptr<const Model> model = setup.model;
  const std::shared_future<std::vector<double>> values =
      std::async(std::launch::deferred, [model, spec, overrides] {
        // Runs with other values are those of sweeps and searches, which keep every core busy.
        return spec.profiler().measure(spec, overrides, model->system<Measures>().profiled,
                                       overrides.empty() ? 0 : 1);
      });
  setup.add_profile = [model, values](State& state) {
    const std::vector<Slot>& slots = model->system<Measures>().profiled_slots;
    for (std::size_t i = 0; i < slots.size(); ++i) state[slots[i]] = values.get()[i];
  };
}

}  // namespace feelbench
