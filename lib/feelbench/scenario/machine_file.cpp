#include "feelbench/scenario/machine_file.hpp"

#include "feelbench/scenario/presets.hpp"

namespace feelbench {

Json load_machine(const SourceText& name_or_path, FileStore& files) {
  const std::string& name = name_or_path.text;
  const Place& place = name_or_path.place;
  std::vector<std::string> known;
  for (const Preset& preset : presets()) {
    if (preset.name == name) return Json::parse(preset.text, "preset " + name);
    known.emplace_back(preset.name);
  }
  const std::string extension = extension_of(name);
  if (extension != ".json") {
    fail(place, "'{}' is neither a preset nor a .json, .scxml or .xml file{}", name,
         extension.empty() ? suggest(name, known) : "");
  }
  const std::string path = resolve_path(place.file ? *place.file : "", name);
  return Json::parse(files.text(path, place), path);
}

}  // namespace feelbench
