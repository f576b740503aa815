// Machines as texts and documents, for editors.

#include <tuple>

#include "bindings.hpp"
#include "feelbench/base/files.hpp"
#include "feelbench/machine/functions.hpp"
#include "feelbench/machine/scxml/scxml.hpp"
#include "feelbench/scenario/machine_file.hpp"
#include "feelbench/scenario/presets.hpp"
#include "feelbench/script/syntax.hpp"

namespace feelbench::python {
namespace {

Json parse_file(const std::string& text, const std::string& file) {
  const std::string extension = extension_of(file);
  if (extension != ".scxml" && extension != ".xml") return Json::parse(text, file);
  return machine_from_scxml(text, file);
}

/// Finds the outermost of the values that begin last at or before a place.
class PathFinder {
 public:
  PathFinder(const Json& document, int line, int column) : wanted_(line, column) {
    visit(document, document.place);
  }

  Json found = Json::list();

 private:
  void visit(const Json& value, const Place& place) {
    const std::pair here(place.line, place.column);
    if (here > best_ && here <= wanted_) std::tie(best_, found) = std::tie(here, path_);
    const auto descend = [&](Json key, const Json& inner, const Place& inner_place) {
      path_.push(std::move(key));
      visit(inner, inner_place.line > 0 ? inner_place : inner.place);
      path_.items().pop_back();
    };
    if (value.is_object()) {
      for (const Json::Member& member : value.members())
        descend(member.key, member.value, member.place);
    } else if (value.is_list()) {
      for (std::size_t i = 0; i < value.items().size(); ++i) descend(i, value.items()[i], {});
    }
  }

  std::pair<int, int> wanted_;
  std::pair<int, int> best_{0, 0};
  Json path_ = Json::list();
};

py::object lint_text(const std::string& text, const std::string& file,
                     const std::vector<std::string>& path, std::vector<std::string> sent) {
  const Json document = parse_file(text, file);
  const Json* machine = &document;
  for (const std::string& key : path) machine = &machine->at(key);
  return to_python(findings_to_json(lint_machine(*machine, std::move(sent))));
}

/// For each name in a line: its kind, the function that takes it, and its span in bytes.
py::list references_in(const std::string& text) {
  py::list found;
  const auto add = [&](const script::Reference& reference) {
    const script::Node& node = reference.node;
    const bool called =
        reference.user != nullptr && reference.user->kind == script::Node::Kind::call;
    const int quote = node.kind == script::Node::Kind::label ? 1 : 0;
    found.append(py::make_tuple(reference.kind, to_str(called ? reference.user->text : ""),
                                node.offset + quote, node.offset + quote + std::ssize(node.text)));
  };
  script::for_each_reference(script::parse_fragments({text, {}}), add, machine_signatures());
  return found;
}

}  // namespace

void bind_machine(py::module_& module) {
  module.def("presets", [] {
    py::dict texts;
    for (const Preset& preset : presets()) texts[to_str(preset.name)] = to_str(preset.text);
    return texts;
  });
  module.def("parse_file", [](const std::string& text, const std::string& file) {
    return to_python(parse_file(text, file));
  });
  module.def("path_at", [](const std::string& text, const std::string& file, int line, int column) {
    return to_python(PathFinder(parse_file(text, file), line, column).found);
  });
  module.def("format_machine", [](py::handle machine, const std::string& format) {
    return format_machine(to_json(machine, {}), format);
  });
  module.def("lint_machine", lint_text);
  module.def("script_references", references_in);
}

}  // namespace feelbench::python
