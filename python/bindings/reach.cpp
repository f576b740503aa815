#include "feelbench/reach/reach.hpp"

#include "bindings.hpp"
#include "feelbench/base/text.hpp"

namespace feelbench::python {
namespace {

/// Ctrl-C stops the search, and `progress`, unless it is None, hears of it.
ReachOptions interruptible(std::int64_t threads, py::handle progress) {
  return {threads, [progress, checked = std::chrono::steady_clock::time_point()](
                       int hold, std::int64_t frames) mutable {
            const auto now = std::chrono::steady_clock::now();
            if (now < checked + Interrupter::kInterval) return;
            checked = now;
            check_signals();
            const py::gil_scoped_acquire acquire;
            if (!progress.is_none()) progress(hold, frames);
          }};
}

}  // namespace

void bind_reach(py::module_& module) {
  module.def("reach_goal",
             [](const Spec& spec, py::handle request, std::int64_t threads, py::handle progress) {
               const Json asked = to_json(request, Place::in(spec.name()));
               ReachAnswer answer;
               {
                 const py::gil_scoped_release release;
                 answer = reach_goal(spec, asked, interruptible(threads, progress));
               }
               return py::make_tuple(to_python(answer.report), to_python(answer.solution));
             });
  module.def("map_ground", [](const Spec& spec, const Spec* after, py::handle request,
                              const std::string& title, std::int64_t threads, py::handle progress) {
    const Json asked = to_json(request, Place::in(spec.name()));
    Json saved;
    {
      const py::gil_scoped_release release;
      const Json report = map_ground(spec, after, asked, interruptible(threads, progress));
      saved = saved_map(report, after != nullptr ? *after : spec, title);
    }
    return to_python(saved);
  });
  module.def("changed_for_comparison",
             [](const Spec& spec, const py::dict& values, py::handle request) {
               return changed_for_comparison(spec, to_overrides(values),
                                             to_json(request, Place::in(spec.name())));
             });
  module.def("describe_reach", [](py::handle report) {
    return to_str(join(describe_reach(to_json(report, {})), "\n"));
  });
  module.def("write_solution", [](py::handle solution, const std::string& path) {
    write_solution(to_json(solution, {}), path);
  });
}

}  // namespace feelbench::python
