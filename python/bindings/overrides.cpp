#include "bindings.hpp"
#include "feelbench/scenario/idle_changes.hpp"
#include "feelbench/scenario/parameter_readers.hpp"

namespace feelbench::python {
namespace {

constexpr double kProbe = 0x1.23456789abcdep-900;

/// `written` is what stood at `path` before, or null.
void find_probes(const Json& probed, const Json& written, const py::tuple& path, py::list& found) {
  static const Json absent;
  if (probed.is_number() && probed.number() == kProbe) {
    const Place& place = written.place;
    found.append(py::make_tuple(path, to_python(written), to_str(place.file ? *place.file : ""),
                                place.line, place.column));
  } else if (probed.is_object()) {
    for (const Json::Member& member : probed.members()) {
      const Json* inner = written.find(member.key);
      find_probes(member.value, inner != nullptr ? *inner : absent,
                  path + py::make_tuple(to_str(member.key)), found);
    }
  } else if (probed.is_list()) {
    const std::size_t known = written.is_list() ? written.items().size() : 0;
    for (std::size_t i = 0; i < probed.items().size(); ++i) {
      find_probes(probed.items()[i], i < known ? written.items()[i] : absent,
                  path + py::make_tuple(i), found);
    }
  }
}

/// For each value that the name sets: its path, what is there now, and its file, line and column.
/// They are found by setting it and seeing where that lands, so the rules for names exist once.
py::list values_set_by(const Spec& spec, const std::string& name) {
  py::list found;
  find_probes(spec.with({{name, kProbe}}).document(), spec.document(), py::tuple(), found);
  return found;
}

}  // namespace

void bind_overrides(py::module_& module) {
  module.def("parse_override", [](const std::string& assignment) {
    const Override parsed = Override::parse(assignment);
    return py::make_tuple(parsed.name, to_python(parsed.value));
  });
  module.def("values_set_by", values_set_by);
  module.def("idle_changes", [](const Spec& spec, const py::dict& values) {
    py::list found;
    for (const IdleChange& idle : find_idle_changes(spec, to_overrides(values)))
      found.append(py::make_tuple(to_str(idle.message), idle.hidden_from));
    return found;
  });
  module.def("hiding_actors", [](const Spec& spec, const std::string& name) {
    const ParameterReaders readers(spec.document(), name);
    return readers.hidden() ? readers.owners : std::vector<std::string>{};
  });
}

}  // namespace feelbench::python
