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
    for (const MeasureName& measure : window.measure_names())
      measured[window.name()][measure.name.substr(window.name().size() + 1)] =
          result.measure(measure.name);
  }
  return measured;
}

}  // namespace feelbench
