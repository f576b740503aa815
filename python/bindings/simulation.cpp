#include "feelbench/base/limits.hpp"
#include "feelbench/draw/drawing.hpp"
#include "feelbench/game/binding.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/live_input.hpp"
#include "feelbench/kernel/step.hpp"
#include "recorder.hpp"

namespace feelbench::python {
namespace {

/// A state that Python steps. Long calls work on a copy, so that other threads never see half a
/// frame, and an error or Ctrl-C leaves it as it was.
class Stepper {
 public:
  explicit Stepper(const Setup& setup)
      : model_(setup.model),
        columns_(std::make_shared<std::vector<Column>>(all_columns(model_->layout))),
        state_(setup.start) {
    refuse_game(*model_, "stepping frame by frame");
  }

  [[nodiscard]] std::int64_t frame() const { return state_.moment.frame; }
  [[nodiscard]] bool finished() const { return frame() >= model_->clock.frames(); }

  void advance(std::int64_t frames) { advance_observed(frames, nullptr); }

  py::dict record(std::int64_t frames, const Patterns& channels) {
    check_count(frames);
    Recorder recorder(model_->layout, choose_trace({}, channels, 1), frames);
    recorder.observe(state_);
    advance_observed(frames, &recorder);
    return recorder.release();
  }

  py::str draw(std::int64_t frames, bool level) {
    Drawing drawing(*model_, {.level = level, .rounded = true});
    RowCallback add_frame([&](const State& state) { drawing.add_frame(state); });
    add_frame.observe(state_);
    advance_observed(frames, &add_frame);
    return to_str(drawing.json());
  }

  [[nodiscard]] py::object read(const std::string& name) const {
    if (const Channel* vector = model_->layout.find(name); vector != nullptr && vector->size > 1) {
      const auto first = state_.slots.begin() + vector->slot;
      return py::tuple(py::cast(std::vector<double>(first, first + vector->size)));
    }
    const Column& column = find_column(*columns_, name);
    if (!column.is_text()) return py::float_(state_[column.slot]);
    std::string text;
    column.channel->text(state_, text);
    return to_str(text);
  }

  void set_input(const std::string& actor, const std::string& name,
                 const std::vector<double>& parts) {
    const InputChannel& input = find_input(*model_, actor, name);
    if (std::ssize(parts) != input.size) {
      fail({}, "the input '{}' is {}", name, input.size == 2 ? "a 2-vector" : "a single number");
    }
    hold_input(input, {parts[0], input.size == 2 ? parts[1] : 0}, state_);
  }

  void set_parameter(const std::string& name, double value) {
    const Parameter& parameter = parameter_named(name);
    parameter.check(value, {});
    if (parameter.in_settings) {
      fail({},
           "settings depend on '{}', so it cannot change while stepping; start a new simulation",
           name);
    }
    state_[parameter.slot] = value;
  }

 private:
  [[nodiscard]] const Parameter& parameter_named(const std::string& name) const {
    if (const Parameter* parameter = model_->find_parameter(name)) return *parameter;
    std::vector<std::string> known;
    for (const Parameter& parameter : model_->parameters) known.push_back(parameter.name);
    fail({}, "there is no parameter '{}'{}", name, suggest(name, known));
  }

  static void check_count(std::int64_t frames) {
    if (frames < 0 || frames > limits::kFrames) {
      fail({}, "frames must be from 0 to {}, but is {}", limits::kFrames, frames);
    }
  }

  void advance_observed(std::int64_t frames, Observer* observer) {
    check_count(frames);
    State state = state_;
    {
      const py::gil_scoped_release release;
      Interrupter interrupter;
      for (std::int64_t i = 0; i < frames; ++i) {
        step(*model_, state);
        interrupter.observe(state);
        if (observer != nullptr) observer->observe(state);
      }
    }
    state_ = std::move(state);
  }

  std::shared_ptr<const Model> model_;
  std::shared_ptr<const std::vector<Column>> columns_;
  State state_;
};

}  // namespace

void bind_simulation(py::module_& module) {
  py::class_<Stepper>(module, "Stepper")
      .def(py::init<const Setup&>())
      .def("copy", [](const Stepper& stepper) { return stepper; })
      .def("frame", &Stepper::frame)
      .def("finished", &Stepper::finished)
      .def("advance", &Stepper::advance)
      .def("record", &Stepper::record)
      .def("draw", &Stepper::draw)
      .def("read", &Stepper::read)
      .def("set_input", &Stepper::set_input)
      .def("set_parameter", &Stepper::set_parameter);
}

}  // namespace feelbench::python
