#include "feelbench/game/godot/sites.hpp"

#include <algorithm>

#include "feelbench/base/limits.hpp"

namespace feelbench::godot {
namespace {

std::size_t offset_in(const TextResource& resource, std::string_view part) {
  return static_cast<std::size_t>(part.data() - resource.text.data());
}

/// That of the line that holds `offset`, or of the last that has one. A file may have both kinds.
std::string line_ending_at(std::string_view text, std::size_t offset) {
  const std::size_t end = std::min(text.find('\n', offset), text.rfind('\n'));
  return end != std::string_view::npos && text.substr(0, end).ends_with('\r') ? "\r\n" : "\n";
}

WrittenValue written_in(const TextResource& resource, ValueSite site, std::string_view value) {
  site.begin = offset_in(resource, value);
  site.end = site.begin + value.size();
  site.line = line_at(resource.text, site.begin);
  return {std::move(site), value};
}

/// On a new line after a section's last. `start` is that line up to the value.
WrittenValue added_to(const TextResource& resource, const TextResource::Section& section,
                      ValueSite site, const std::string& start) {
  const std::string_view last =
      section.properties.empty() ? section.heading : section.properties.back().value;
  const std::size_t end =
      resource.text.find_first_of("\r\n", offset_in(resource, last) + last.size());
  site.before = line_ending_at(resource.text, end) + start;
  return written_in(resource, std::move(site),
                    resource.text.substr(std::min(end, resource.text.size()), 0));
}

}  // namespace

PropertySites::PropertySites(const Project& project, const std::vector<Holder>& all,
                             const Holder& holder)
    : project_(project) {
  for (const auto& [file, path] : holder.scenes) add_node(file, path);
  if (!holder.resource.empty()) {
    const std::size_t mark = holder.resource.find("::");
    add_resource(project.file_of(holder.resource.substr(0, mark)),
                 mark == std::string::npos ? "" : holder.resource.substr(mark + 2));
  }
  if (entries_.empty() && holder.scenes.empty() && !holder.is_class) add_original(all, holder);
}

void PropertySites::add_node(std::string file, const std::string& path) {
  // A scene whose root is an instance inherits from that one.
  for (int depth = 0; depth < limits::kNesting; ++depth) {
    const TextResource* scene = project_.resource(file);
    const TextResource::Section* root = scene == nullptr ? nullptr : scene->find_node(".");
    if (root == nullptr) return;
    if (const auto* section = scene->find_node(path)) entries_.push_back({file, scene, section});
    file = project_.external_file(*scene, root->attribute("instance"));
  }
}

void PropertySites::add_resource(const std::string& file, const std::string& id) {
  const TextResource* resource = project_.resource(file);
  if (resource == nullptr) return;
  if (const auto* section = resource->find(id.empty() ? "resource" : "sub_resource", id))
    entries_.push_back({file, resource, section});
}

// A resource that is local to its scene, or duplicated, has no path of its own.
void PropertySites::add_original(const std::vector<Holder>& all, const Holder& copy) {
  const std::size_t dot = copy.name.rfind('.');
  const auto parent = std::find_if(all.begin(), all.end(), [&](const Holder& holder) {
    return dot != std::string::npos && holder.name == copy.name.substr(0, dot);
  });
  if (parent == all.end()) return;
  const std::string member = copy.name.substr(dot + 1);
  if (const auto value = PropertySites(project_, all, *parent).find(member)) {
    const std::string id = unquoted(value->text);
    if (value->text.starts_with("SubResource")) add_resource(value->site.file, id);
    if (value->text.starts_with("ExtResource"))
      add_resource(project_.external_file(*project_.resource(value->site.file), id), "");
  } else if (const GdScript::Member* declared = parent->declaration_of(member).second) {
    add_resource(project_.file_of(unquoted(declared->value)), "");
  }
}

ValueSite::Kind PropertySites::kind_of(const Entry& entry) {
  if (entry.section->tag != "node") return ValueSite::Kind::resource;
  return entry.section->attribute("type").empty() ? ValueSite::Kind::instance_override
                                                  : ValueSite::Kind::scene;
}

std::optional<WrittenValue> PropertySites::find(std::string_view property) const {
  for (const Entry& entry : entries_) {
    if (const TextResource::Property* found = entry.section->find(property)) {
      return written_in(*entry.resource,
                        {.kind = kind_of(entry),
                         .file = entry.file,
                         .section = std::string(entry.section->heading)},
                        found->value);
    }
  }
  return std::nullopt;
}

std::optional<WrittenValue> PropertySites::place_to_add(std::string_view property) const {
  if (entries_.empty()) return std::nullopt;
  // What is set before the script would be lost.
  const auto scripted = std::find_if(entries_.begin(), entries_.end(), [](const Entry& entry) {
    return entry.section->find("script") != nullptr;
  });
  const Entry& entry = scripted == entries_.end() ? entries_.back() : *scripted;
  return added_to(
      *entry.resource, *entry.section,
      {.kind = kind_of(entry), .file = entry.file, .section = std::string(entry.section->heading)},
      fmt::format("{} = ", property));
}

WrittenValue initial_value(const GdScript& script, const GdScript::Member& member) {
  const std::size_t begin = script.offset_of(member.value);
  return {{.file = script.file(),
           .line = member.line,
           .begin = begin,
           .end = begin + member.value.size()},
          member.value};
}

WrittenValue project_setting(const Project& project, std::string_view section,
                             std::string_view key) {
  const TextResource& settings = *project.resource("project.godot");
  ValueSite site{.kind = ValueSite::Kind::project,
                 .file = "project.godot",
                 .section = fmt::format("[{}]", section)};
  if (const TextResource::Section* found = settings.find(section)) {
    const TextResource::Property* property = found->find(key);
    return property != nullptr ? written_in(settings, site, property->value)
                               : added_to(settings, *found, site, fmt::format("{}=", key));
  }
  site.after = line_ending_at(settings.text, settings.text.size());
  site.before = fmt::format("{0}{1}{0}{0}{2}=", site.after, site.section, key);
  return written_in(settings, site, settings.text.substr(settings.text.size()));
}

}  // namespace feelbench::godot
