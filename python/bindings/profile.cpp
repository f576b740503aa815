#include <atomic>
#include <future>

#include "bindings.hpp"
#include "feelbench/base/thread_pool.hpp"
#include "feelbench/profile/report.hpp"
#include "feelbench/scenario/profile_seam.hpp"

namespace feelbench::python {
namespace {

/// The trials run on other threads, so that this one can hear Ctrl-C.
ProfileReport interruptible_report(const Spec& spec, const Spec* after, ProfileOptions options) {
  const py::gil_scoped_release release;
  std::atomic<bool> stopping = false;
  options.on_trial = [&] {
    if (stopping) throw std::runtime_error("stopped");
  };
  auto report =
      std::async(std::launch::async, [&] { return ProfileReport::of(spec, after, options); });
  try {
    while (report.wait_for(Interrupter::kInterval) != std::future_status::ready) check_signals();
  } catch (...) {
    stopping = true;
    throw;
  }
  return report.get();
}

/// For each set of values, the measures or else the error's message.
py::list measure_profiles(const Spec& spec, const std::vector<py::dict>& sets,
                          const std::vector<std::string>& names, std::int64_t threads) {
  std::vector<std::string> actors;
  for (const Json::Member& actor : spec.document().at("actors").members()) {
    if (!actor.value.is_null()) actors.push_back(actor.key);
  }
  std::vector<ProfileMeasure> measures;
  measures.reserve(names.size());
  for (const std::string& name : names)
    measures.push_back(match_profile_measures({name, {}}, actors).front());
  std::vector<std::vector<Override>> overrides;
  overrides.reserve(sets.size());
  for (const py::dict& values : sets) overrides.push_back(to_overrides(values));

  Json results = Json::list();
  {
    const py::gil_scoped_release release;
    ThreadPool pool(threads);
    pool.while_waiting = check_signals;
    const int threads_each = sets.size() == 1 ? pool.threads() : 1;
    pool.map<Json>(
        std::ssize(sets),
        [&](std::int64_t i) -> Json {
          try {
            Json row = Json::list();
            for (const double value : spec.profiler().measure(
                     spec, overrides[static_cast<std::size_t>(i)], measures, threads_each))
              row.push(value);
            return row;
          } catch (const Error& error) {
            return error.what();
          }
        },
        [&](std::int64_t /*index*/, Json& row) {
          results.push(std::move(row));
          check_signals();
          return true;
        });
  }
  return to_python(results);
}

}  // namespace

void bind_profile(py::module_& module) {
  module.def("profile",
             [](const Spec& spec, const Spec* after, const std::string& actor, int threads) {
               const ProfileReport report =
                   interruptible_report(spec, after, {.actor = actor, .threads = threads});
               return py::make_tuple(to_python(report.to_json()), to_str(report.to_text()));
             });
  module.def("measure_profiles", measure_profiles);
  module.def("profile_units", [] {
    py::dict units;
    for (const FigureName& figure : kFigures) units[to_str(figure.name)] = to_str(figure.unit);
    return units;
  });
}

}  // namespace feelbench::python
