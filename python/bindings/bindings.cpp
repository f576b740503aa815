#include "bindings.hpp"

#include <cmath>

#include "feelbench/base/limits.hpp"

namespace feelbench::python {
namespace {

Json convert(py::handle value, const Place& place, std::string_view key, int depth);

Json convert_unplaced(py::handle value, const Place& place, std::string_view key, int depth) {
  if (value.is_none()) return {};
  if (py::isinstance<py::bool_>(value)) return value.cast<bool>();
  if (py::isinstance<py::str>(value)) return value.cast<std::string>();
  if (py::isinstance<py::int_>(value) || py::isinstance<py::float_>(value)) {
    const double number = py::float_(py::reinterpret_borrow<py::object>(value));
    if (!std::isfinite(number)) fail(place, "'{}' must be a finite number, but is {}", key, number);
    return number;
  }
  if (py::isinstance<py::list>(value) || py::isinstance<py::tuple>(value)) {
    Json list = Json::list();
    for (const py::handle item : value) list.push(convert(item, place, key, depth + 1));
    return list;
  }
  if (py::hasattr(value, "tolist")) return convert(value.attr("tolist")(), place, key, depth + 1);
  if (py::hasattr(value, "__fspath__")) return value.attr("__fspath__")().cast<std::string>();
  if (PyCallable_Check(value.ptr()) != 0 && !py::isinstance<py::type>(value)) {
    Json name =
        py::module_::import("feelbench.model.functions").attr("name_of")(value).cast<std::string>();
    name.place = place;
    if (key == "function" || key.ends_with(".function")) return name;
    return convert(py::dict(py::arg("model") = "function", py::arg("function") = name.text()),
                   place, key, depth + 1);
  }
  if (!py::hasattr(value, "keys")) {
    fail(place, "'{}' holds a {}, which has no JSON form", key, Py_TYPE(value.ptr())->tp_name);
  }
  Json object = Json::object();
  for (const py::handle name : value) {
    const auto text = py::str(name).cast<std::string>();
    if (!py::isinstance<py::str>(name)) fail(place, "the key {} must be a string", text);
    object.members().push_back({text, convert(value[name], place, text, depth + 1), place});
  }
  return object;
}

/// `key` is the nearest one above the value, for messages.
Json convert(py::handle value, const Place& place, std::string_view key, int depth) {
  if (depth > limits::kNesting) {
    fail(place, "nesting is deeper than the limit of {}", limits::kNesting);
  }
  Json json = convert_unplaced(value, place, key, depth);
  json.place = place;
  return json;
}

}  // namespace

Json to_json(py::handle value, const Place& place) { return convert(value, place, "value", 0); }

py::str to_str(std::string_view text) {
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

py::object to_python(const Json& value) {
  if (value.is_flag()) return py::bool_(value.flag());
  if (value.is_text()) return to_str(value.text());
  if (value.is_number()) {
    const double number = value.number();
    if (number != std::floor(number) || std::abs(number) > 0x1p53) return py::float_(number);
    return py::int_(static_cast<std::int64_t>(number));
  }
  if (value.is_list()) {
    py::list list;
    for (const Json& item : value.items()) list.append(to_python(item));
    return {std::move(list)};
  }
  if (value.is_null()) return py::none();
  py::dict dict;
  for (const Json::Member& member : value.members()) {
    dict[to_str(member.key)] = to_python(member.value);
  }
  return {std::move(dict)};
}

std::vector<Override> to_overrides(const py::dict& values) {
  static const Place place = Place::in("params");
  std::vector<Override> overrides;
  overrides.reserve(values.size());
  for (const auto& [key, value] : values) {
    const auto name = py::str(key).cast<std::string>();
    overrides.push_back({name, convert(value, place, name, 0)});
  }
  return overrides;
}

void check_signals() {
  const py::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

void Interrupter::observe(const State& /*state*/) {
  // Reading the clock costs about as much as a frame.
  if (++rows_ % 64 != 0 || std::chrono::steady_clock::now() - checked_ < kInterval) return;
  check_signals();
  checked_ = std::chrono::steady_clock::now();
}

}  // namespace feelbench::python
