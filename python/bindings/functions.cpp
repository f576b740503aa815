// Smoothing models that are Python functions. feelbench/model/functions.py holds their other half.

#include <pybind11/numpy.h>

#include <algorithm>
#include <utility>

#include "bindings.hpp"
#include "feelbench/kernel/user_model.hpp"

namespace feelbench::python {
namespace {

/// What a function sees in one call. Python may keep it for longer.
struct FunctionFrame {
  const ModelView* view;
  State* state;
};

py::object value_to_python(const script::Value& value, const State& state) {
  if (value.size == 1) return py::float_(state[value.slots[0]]);
  if (value.size > 1) return py::array_t<double>(value.size, &state.slots[value.slots[0]]);
  py::dict record;
  for (const auto& [name, member] : value.members)
    record[py::str(name)] = value_to_python(member, state);
  return {std::move(record)};
}

void take_value(const ModelView& view, const ModelView::Entry& entry, py::handle given,
                State& state) {
  const script::Value& value = entry.symbol.value;
  const auto numbers =
      py::array_t<double, py::array::c_style | py::array::forcecast>::ensure(given);
  const auto is_finite = [](double number) { return std::isfinite(number); };
  if (!numbers || numbers.size() != value.size ||
      !std::all_of(numbers.data(), numbers.data() + value.size, is_finite)) {
    fail(view.place, "the function of '{}' must give {} for {}, but gives {}", view.owner,
         value.size == 1 ? "a finite number" : fmt::format("{} finite numbers", value.size),
         entry.name, py::repr(given).cast<std::string>());
  }
  std::copy_n(numbers.data(), value.size, &state[value.slots[0]]);
}

py::object ask(const FunctionFrame& frame, std::string_view name, double argument) {
  if (frame.view == nullptr) fail({}, "a view lasts only for the call that it was given to");
  for (const ModelView::Query& query : frame.view->queries) {
    if (query.signature.name() != name) continue;
    query.answer(*frame.state, argument, query.result, frame.view->place);
    return value_to_python(query.result, *frame.state);
  }
  fail(frame.view->place, "'{}' is a camera, which receives no packets", frame.view->owner);
}

/// Python's registry keeps the function alive, so a model can be destroyed without the GIL.
void call_function(py::handle function, const ModelView& view, State& state) {
  const py::gil_scoped_acquire gil;
  py::dict values;
  py::list fixed;
  for (const auto& [name, symbol] : view.values) {
    values[py::str(name)] = value_to_python(symbol.value, state);
    if (!symbol.writable) fixed.append(name);
  }
  const py::object handle = py::cast(FunctionFrame{&view, &state});
  const std::unique_ptr<FunctionFrame, void (*)(FunctionFrame*)> lent(
      handle.cast<FunctionFrame*>(), [](FunctionFrame* frame) { *frame = {}; });
  function(handle, values, fixed);
  for (const ModelView::Entry& entry : view.values) {
    if (entry.symbol.writable) take_value(view, entry, values[py::str(entry.name)], state);
  }
}

ForeignFunction find_function(const SourceText& name) {
  const py::gil_scoped_acquire gil;
  const py::object found = py::module_::import("feelbench.model.functions").attr("find")(name.text);
  if (found.is_none())
    fail(name.place, "give the Python function itself, and not a name such as '{}'", name.text);
  return [function = py::handle(found)](const ModelView& view, State& state) {
    call_function(function, view, state);
  };
}

}  // namespace

void bind_functions(py::module_& module) {
  py::class_<FunctionFrame>(module, "FunctionFrame").def("ask", ask);
  set_foreign_finder(find_function);
}

}  // namespace feelbench::python
