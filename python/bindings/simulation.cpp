#include "feelbench/core/limits.hpp"
#include "feelbench/sim/input.hpp"
#include "feelbench/sim/step.hpp"
#include "recorder.hpp"

namespace feelbench::python {
namespace {

/// Fails, with the nearest name, if there is none.
template <class Things, class NameOf>
const auto& named(const Things& things, const std::string& name, std::string_view kind,
                  NameOf name_of) {
  for (const auto& thing : things) {
    if (name_of(thing) == name) return thing;
  }
  std::vector<std::string> known;
  for (const auto& thing : things) known.push_back(name_of(thing));
  fail({}, "there is no {} '{}'{}", kind, name, suggest(name, known));
}

/// A state that Python steps. Long calls work on a copy, so that other threads never see half a
/// frame, and an error or Ctrl-C leaves it as it was.
class Stepper {
 public:
  explicit Stepper(const Setup& setup)
      : model_(setup.model),
        columns_(std::make_shared<std::vector<Column>>(all_columns(model_->layout))),
        state_(setup.start) {}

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

  void set_input(const std::string& actor_name, const std::string& name,
                 const std::vector<double>& parts) {
    const auto& actor =
        named(model_->actors, actor_name, "actor", [](const auto& each) { return each->name; });
    const InputChannel& input = named(actor->input->channels(), name, "input",
                                      [](const InputChannel& each) { return each.name; });
    if (std::ssize(parts) != input.size) {
      fail({}, "the input '{}' is {}", name, input.size == 2 ? "a 2-vector" : "a single number");
    }
    const Vec3 value{parts[0], input.size == 2 ? parts[1] : 0};
    if (!std::isfinite(value.x + value.y)) fail({}, "the input '{}' must be finite", name);
    if (input.is_button && state_.get({input.raw}) == Vec3{} && value != Vec3{}) {
      state_[input.tapped] = 1;
    }
    state_.set({input.raw}, value);
  }

  void set_parameter(const std::string& name, double value) {
    const Parameter& parameter = named(model_->parameters, name, "parameter",
                                       [](const Parameter& each) { return each.name; });
    parameter.check(value, {});
    if (parameter.in_settings) {
      fail({},
           "settings depend on '{}', so it cannot change while stepping; start a new simulation",
           name);
    }
    state_[parameter.slot] = value;
  }

 private:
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
      .def("read", &Stepper::read)
      .def("set_input", &Stepper::set_input)
      .def("set_parameter", &Stepper::set_parameter);
}

}  // namespace feelbench::python
