#include <pybind11/numpy.h>

#include "bindings.hpp"
#include "feelbench/learning/environments.hpp"

namespace feelbench::python {
namespace {

using learning::Environments;
using ActionArray = py::array_t<double, py::array::c_style | py::array::forcecast>;

/// Fresh for each call, since agents keep what they are given.
struct StepArrays {
  explicit StepArrays(const Environments& all)
      : observations({all.count(), all.observation_size()}),
        info({all.count(), all.info_size()}),
        rewards(static_cast<py::ssize_t>(all.count())),
        terminated(static_cast<py::ssize_t>(all.count())),
        truncated(static_cast<py::ssize_t>(all.count())),
        output{observations.mutable_data(), info.mutable_data(), rewards.mutable_data(),
               terminated.mutable_data(), truncated.mutable_data()} {}

  py::array_t<float> observations;
  py::array_t<double> info;
  py::array_t<double> rewards;
  py::array_t<bool> terminated;
  py::array_t<bool> truncated;
  Environments::Output output;
};

py::tuple reset_environments(Environments& all,
                             const std::vector<std::optional<std::uint64_t>>& seeds,
                             const std::vector<bool>& wanted) {
  std::vector<Environments::Restart> restarts;
  restarts.reserve(seeds.size());
  for (std::size_t i = 0; i < seeds.size(); ++i) restarts.push_back({wanted.at(i), seeds[i]});
  const StepArrays arrays(all);
  {
    const py::gil_scoped_release release;
    all.reset(restarts, arrays.output);
  }
  return py::make_tuple(arrays.observations, arrays.info);
}

py::tuple step_environments(Environments& all, const ActionArray& actions, bool restarts) {
  const auto count = static_cast<py::ssize_t>(all.count());
  const auto size = static_cast<py::ssize_t>(all.action_size());
  if (actions.ndim() == 0 || actions.shape(0) != count || actions.size() != count * size) {
    fail({}, "expected {} of {} numbers, but the shape is {}",
         count == 1 ? "an action" : fmt::format("{} actions", count), size,
         py::str(actions.attr("shape")).cast<std::string>());
  }
  const StepArrays arrays(all);
  {
    const std::span numbers(actions.data(), static_cast<std::size_t>(actions.size()));
    const py::gil_scoped_release release;
    all.step(numbers, restarts, arrays.output);
  }
  return py::make_tuple(arrays.observations, arrays.rewards, arrays.terminated, arrays.truncated,
                        arrays.info);
}

}  // namespace

void bind_learning(py::module_& module) {
  py::class_<Environments>(module, "Environments")
      .def(
          py::init([](const Spec& spec, py::handle task, std::int64_t count, std::int64_t threads) {
            const Json settings = to_json(task, Place::in("the environment"));
            const py::gil_scoped_release release;
            return std::make_unique<Environments>(spec, settings, count, threads);
          }))
      .def("description", [](const Environments& all) { return to_python(all.description()); })
      .def("reset", reset_environments)
      .def("step", step_environments)
      .def("draw", &Environments::draw, py::call_guard<py::gil_scoped_release>());
}

}  // namespace feelbench::python
