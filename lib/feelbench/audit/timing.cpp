#include "feelbench/audit/timing.hpp"

#include "feelbench/kernel/model.hpp"
#include "feelbench/measures/measures.hpp"

namespace feelbench {

Json timing_windows(const Spec& spec, const Json& asked, const std::vector<Observer*>& observers) {
  const Setup setup = asked.is_null() ? spec.bind() : spec.bind({{"windows.window", asked}});
  const std::vector<Window>& windows = setup.model->system<Measures>().windows;
  if (windows.empty())
    fail(Place::in(spec.name()), "it declares no `windows`, so give a press and a goal");
  const RunResult result = run(setup, observers);
  Json measured = Json::object();
  for (const Window& window : windows) {
    if (!asked.is_null() && window.name() != "window") continue;
    for (const auto& measure : Window::measures()) {
      const std::string name(measure.info.name);
      measured[window.name()][name] = result.measure(window.name() + "." + name);
    }
  }
  return measured;
}

}  // namespace feelbench
