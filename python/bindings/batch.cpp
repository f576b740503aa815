#include <pybind11/numpy.h>

#include <atomic>

#include "feelbench/base/thread_pool.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/measures/selection.hpp"
#include "recorder.hpp"

namespace feelbench::python {
namespace {

/// One scenario, run once for each set of overrides.
class Batch : public Observer {
 public:
  Batch(const Spec& spec, const std::vector<py::dict>& sets, Patterns channels,
        const Patterns& measures)
      : spec_(spec), channels_(std::move(channels)), cases_(sets.size()) {
    if (measures) wanted_ = {{measures->begin(), measures->end()}, false};
    for (std::size_t i = 0; i < sets.size(); ++i) cases_[i].overrides = to_overrides(sets[i]);
  }

  void run_all(std::int64_t threads) {
    const py::gil_scoped_release release;
    ThreadPool pool(threads);
    // A short run takes less time than handing it to a thread, so a task holds several.
    const std::size_t chunk = 1 + cases_.size() / (32 * static_cast<std::size_t>(pool.threads()));
    pool.while_waiting = [this] {
      try {
        check_signals();
      } catch (...) {
        stopping_ = true;
        throw;
      }
    };
    pool.map<bool>(
        static_cast<std::int64_t>((cases_.size() + chunk - 1) / chunk),
        [&](std::int64_t task) {
          const std::size_t first = static_cast<std::size_t>(task) * chunk;
          run_cases(first, std::min(first + chunk, cases_.size()));
          return true;
        },
        [](std::int64_t /*task*/, bool /*done*/) { return true; });
  }

  /// Measures by name, whether the expectations held, errors, and traces: each in the sets' order.
  py::tuple results() {
    const auto count = static_cast<py::ssize_t>(cases_.size());
    std::map<const Names*, std::vector<double*>> targets;
    py::dict measures;
    py::array_t<bool> passed(count);
    py::list errors;
    py::list traces;
    for (py::ssize_t row = 0; row < count; ++row) {
      Case& one = cases_[static_cast<std::size_t>(row)];
      std::vector<double*>& columns = targets[one.names.get()];
      while (columns.size() < one.values.size()) {
        columns.push_back(measure_column(measures, (*one.names)[columns.size()]));
      }
      for (std::size_t i = 0; i < one.values.size(); ++i) columns[i][row] = one.values[i];
      passed.mutable_at(row) = one.passed;
      errors.append(one.error ? py::object(to_str(*one.error)) : py::none());
      traces.append(one.recorder ? py::object(one.recorder->release()) : py::none());
    }
    return py::make_tuple(measures, passed, errors, traces);
  }

  void observe(const State& /*state*/) override {
    if (stopping_.load(std::memory_order_relaxed)) throw Error("stopped");
  }
  [[nodiscard]] bool sees_every_pass() const override { return true; }

 private:
  using Names = std::vector<std::string>;
  struct Case {
    std::vector<Override> overrides;
    std::shared_ptr<const Names> names;  ///< Of `values`. An override can add or remove a measure.
    std::vector<double> values;
    bool passed = false;
    std::optional<std::string> error;
    std::shared_ptr<const Model> model;  ///< Kept for the recorder, whose columns lie in it.
    std::unique_ptr<Recorder> recorder;
  };

  double* measure_column(const py::dict& measures, const std::string& name) const {
    const py::str key = to_str(name);
    if (!measures.contains(key)) {
      measures[key] = py::module_::import("numpy").attr("full")(cases_.size(), kNull);
    }
    return measures[key].cast<py::array_t<double>>().mutable_data();
  }

  void run_cases(std::size_t first, std::size_t end) {
    auto names = std::make_shared<Names>();
    for (std::size_t index = first; index < end && !stopping_; ++index) {
      Case& one = cases_[index];
      try {
        const RunResult result = run_case(one);
        if (!std::ranges::equal(*names, result.measures, {}, {}, &MeasureResult::name)) {
          names = std::make_shared<Names>();
          for (const MeasureResult& measure : result.measures) names->push_back(measure.name);
        }
        one.names = names;
        for (const MeasureResult& measure : result.measures) one.values.push_back(measure.value);
        one.passed = result.passed();
      } catch (const Error& error) {
        one.error = error.what();
        one.recorder.reset();
      }
    }
  }

  RunResult run_case(Case& one) {
    const Setup setup = spec_.bind(one.overrides);
    std::vector<Observer*> observers{this};
    if (channels_) {
      one.model = setup.model;
      one.recorder = std::make_unique<Recorder>(one.model->layout, choose_trace({}, channels_, 1),
                                                one.model->clock.frames());
      observers.push_back(one.recorder.get());
    }
    return wanted_ ? run(setup, observers, *wanted_) : run(setup, observers);
  }

  const Spec& spec_;
  Patterns channels_;
  std::optional<Wanted> wanted_;  ///< Unless every result is.
  std::vector<Case> cases_;
  std::atomic<bool> stopping_ = false;
};

}  // namespace

void bind_batch(py::module_& module) {
  module.def("run_batch",
             [](const Spec& spec, const std::vector<py::dict>& sets, const Patterns& channels,
                const Patterns& measures, std::int64_t threads) {
               Batch batch(spec, sets, channels, measures);
               batch.run_all(threads);
               return batch.results();
             });
}

}  // namespace feelbench::python
