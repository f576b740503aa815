#include "feelbench/game/godot/project.hpp"

#include <algorithm>
#include <array>

#include "feelbench/base/files.hpp"
#include "feelbench/base/hash.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/game/godot/driver_files.hpp"
#include "feelbench/game/godot/engine.hpp"
#include "feelbench/game/godot/importing.hpp"
#include "feelbench/game/godot/indexes.hpp"

namespace feelbench::godot {
namespace {

constexpr std::string_view kRes = "res://";

/// The driver reads what Godot prints, and the hooks must raise no warning that counts as an error.
constexpr std::string_view kDriverSettings = R"(
[application]
run/disable_stdout=false
run/disable_stderr=false
run/flush_stdout_on_print=true
run/flush_stdout_on_print.debug=true
run/frame_delay_msec=0
[debug]
file_logging/enable_file_logging=false
file_logging/enable_file_logging.pc=false
gdscript/warnings/enable=false
)";

const std::string& checked_folder(const SourceText& folder) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(platform::to_path(folder.text) / "project.godot", absent))
    fail(folder.place, "{} is no Godot project: it has no project.godot", folder.text);
  return folder.text;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

Project::Project(const SourceText& folder)
    : folder_(checked_folder(folder)),
      engine_(find_engine(folder.place)),
      mirror_(folder_, engine_) {
  const platform::File lock = mirror_.lock();
  const int minor = minor_version(engine_, mirror_.home());
  mirror_.refresh();
  read_files();
  check_settings(minor);
  read_scripts_through();
  mend_case_of_paths();
  mirror_.narrow_to([&](const std::string& file) { return matters(file); });

  Hasher all;
  std::vector<std::string> imported;
  for (const auto& [file, hash] : mirror_.hashes()) {
    all.add(file);
    all.add(hash);
    if (has(file + ".import") || is_importable(file)) imported.push_back(file);
  }
  fingerprint_ = all.value();
  import_assets(mirror_, imported, engine_, minor);
  for (const std::string& file : imported) assets_.push_back(std::string(kRes) + file);
  keep_noise_textures();

  files_by_uid_ = find_uids(*this);
  added_ = editor_indexes(*this, files_by_uid_);
  for (const DriverFile& file : driver_files())
    added_[fmt::format(".feelbench/{}.gd", file.name)] = file.text;
  added_["override.cfg"] =
      has("override.cfg") ? read_bytes(mirror_.project() / "override.cfg") : "";
  added_["override.cfg"] += kDriverSettings;
}

void Project::read_files() {
  for (const auto& [file, hash] : mirror_.hashes()) {
    const std::string_view name = last_part(file);
    if (name != file && (name == ".gdignore" || name == "project.godot"))
      ignored_folders_.insert(file.substr(0, file.size() - name.size()));
  }
  for (const auto& [file, hash] : mirror_.hashes()) {
    const std::string extension = extension_of(file);
    const std::string path = std::string(kRes) + file;
    if (is_one_of(extension, {".gd", ".tscn", ".tres", ".scn", ".res", ".json"}))
      changeable_.push_back(path);
    if (!is_one_of(extension, {".gd", ".tscn", ".tres"}) && file != "project.godot") continue;
    const std::string& text = texts_[file] =
        read_bytes(mirror_.project() / platform::to_path(file));
    if (extension == ".gd") {
      scripts_.try_emplace(path, path, file, text);
    } else {
      read_resource(file);
    }
  }
}

void Project::read_resource(const std::string& file) {
  const TextResource& resource = resources_.try_emplace(file, texts_[file]).first->second;
  for (const TextResource::Section& section : resource.sections) {
    named_.emplace(last_part(section.attribute("path")));
    for (const TextResource::Property& property : section.properties) {
      if (property.value.find(kRes) != std::string_view::npos)
        named_.emplace(last_part(unquoted(property.value)));
    }
    if (section.tag != "sub_resource") continue;
    const std::string path = fmt::format("{}{}::{}", kRes, file, section.attribute("id"));
    changeable_.push_back(path);
    const TextResource::Property* source = section.find("script/source");
    if (source == nullptr || source->value.size() < 2) continue;
    const auto offset = static_cast<std::size_t>(source->value.data() - resource.text.data()) + 1;
    scripts_.try_emplace(path, path, file,
                         built_in_source(source->value.substr(1, source->value.size() - 2)), offset,
                         line_at(resource.text, offset));
  }
}

void Project::check_settings(int engine_minor) {
  const TextResource& settings = *resource("project.godot");
  const std::string format = settings.sections[0].text_of("config_version");
  if (parse_number(format).value_or(5) < 5)
    fail(place("project.godot"),
         "this project is Godot 3's; open it once in Godot 4 to convert it");
  if (const std::string loop = setting("application", "run/main_loop_type");
      !loop.empty() && loop != "SceneTree") {
    fail(place("project.godot"),
         "the project has its own main loop, {}, and feelbench needs its own", loop);
  }
  const std::string made_with = setting("application", "config/features");
  if (made_with.starts_with("4.") && parse_number(made_with.substr(2)) > engine_minor) {
    warnings_.push_back(fmt::format("{}: the project is for Godot {}, but {} is 4.{}",
                                    place("project.godot").text(), made_with, engine_,
                                    engine_minor));
  }
}

void Project::read_scripts_through() {
  bool defines_randomize = false;
  for (const auto& [path, script] : scripts_) {
    for (std::size_t at = 0; at < script.tokens.size(); ++at) {
      const GdScript::Token& token = script.tokens[at];
      if (token.kind == GdScript::Token::Kind::string) {
        std::string_view text = *strings_.emplace(string_contents(token.text)).first;
        // A path may be put together from a folder and a name.
        if (text.starts_with(kRes)) {
          text = text.substr(kRes.size(), text.find_first_of("%{") - kRes.size());
          if (!text.empty()) named_.emplace(text);
        }
        named_.emplace(last_part(text));
      } else if (token.kind == GdScript::Token::Kind::word) {
        defines_randomize |= token.text == "randomize" && script.token_text(at - 1) == "func";
        may_write_ |= token.text.starts_with("save") ||
                      is_one_of(token.text, {"WRITE", "READ_WRITE", "WRITE_READ", "DirAccess"});
      }
    }
  }
  for (const auto& [path, script] : scripts_) {
    if (outlasts_its_run(script)) unruly_.push_back(path);
    for (TextEdit& edit : hook_edits(script, defines_randomize))
      hooks_[script.file()].push_back(std::move(edit));
  }
}

// Windows and macOS find a file whatever the case of its name, so projects made there often
// spell some wrongly.
void Project::mend_case_of_paths() {
  for (const auto& [file, hash] : mirror_.hashes()) files_by_lower_case_[lower_case(file)] = file;
  for (const auto& [user, text] : texts_) {
    for (std::size_t at = 0; (at = text.find(kRes, at)) != std::string::npos;) {
      at += kRes.size();
      const std::string spelled = text.substr(at, text.find_first_of("\"'\\\n", at) - at);
      const std::string file = file_of(spelled);
      if (file.empty() || file == spelled) continue;
      hooks_[user].push_back({at, at + spelled.size(), file});
      named_.emplace(last_part(file));
    }
  }
}

// Making one can take longer than a whole run. Where no script could change it, it is an asset.
void Project::keep_noise_textures() {
  for (const auto& [path, script] : scripts_) {
    for (const GdScript::Token& token : script.tokens) {
      if (lower_case(token.text).find("noise") != std::string::npos) return;
    }
  }
  for (const auto& [file, resource] : resources_) {
    for (const TextResource::Section& section : resource.sections) {
      if (section.tag == "ext_resource" || !section.attribute("type").starts_with("NoiseTexture"))
        continue;
      std::string path = std::string(kRes) + file;
      if (section.tag == "sub_resource") path += "::" + section.attribute("id");
      if (std::erase(changeable_, path) > 0) assets_.push_back(path);
    }
  }
}

bool Project::is_named(const std::string& file) const {
  if (named_.contains(std::string(last_part(file)))) return true;
  for (std::size_t length = 1; length < file.size(); ++length) {
    const bool is_folder = file[length] == '/' || file[length - 1] == '/';
    const bool is_in_folder = file.find('/') < length;
    if ((is_folder || is_in_folder) && named_.contains(file.substr(0, length))) return true;
  }
  return false;
}

bool Project::is_ignored(const std::string& file) const {
  return std::any_of(ignored_folders_.begin(), ignored_folders_.end(),
                     [&](const std::string& top) { return file.starts_with(top); });
}

// Notes, scenarios and results often lie in a project too.
bool Project::matters(const std::string& file) const {
  const bool is_godots =
      is_one_of(extension_of(file), {".gd", ".tscn", ".tres", ".scn", ".res", ".uid", ".import",
                                     ".godot", ".gdextension", ".so", ".dll", ".dylib"});
  return (!is_ignored(file) && (is_godots || file == "override.cfg" || has(file + ".import"))) ||
         is_named(file);
}

std::string Project::file_of(std::string_view path) const {
  if (path.starts_with("uid://")) {
    const auto found = files_by_uid_.find(std::string(path));
    return found == files_by_uid_.end() ? "" : found->second;
  }
  std::string file(path.substr(path.starts_with(kRes) ? kRes.size() : 0));
  if (has(file)) return file;
  const auto alike = files_by_lower_case_.find(lower_case(file));
  return alike != files_by_lower_case_.end() && has(alike->second) ? alike->second : "";
}

std::string Project::external_file(const TextResource& resource, const std::string& id) const {
  const TextResource::Section* section = id.empty() ? nullptr : resource.find("ext_resource", id);
  if (section == nullptr) return {};
  const std::string by_uid = file_of(section->attribute("uid"));
  return by_uid.empty() ? file_of(section->attribute("path")) : by_uid;
}

Place Project::place(const std::string& file, int line) const {
  return Place::in(platform::to_text((platform::to_path(folder_ + "/" + file)).lexically_normal()),
                   line);
}

Place Project::place_of_path(const std::string& path, int line) const {
  if (const GdScript* found = script(path))
    return place(found->file(), line > 0 ? found->first_line() + line - 1 : 0);
  return place(path.substr(path.starts_with(kRes) ? kRes.size() : 0), line);
}

const TextResource* Project::resource(const std::string& file) const {
  const auto found = resources_.find(file);
  return found == resources_.end() ? nullptr : &found->second;
}

std::string Project::setting(std::string_view section, std::string_view key) const {
  const TextResource::Section* found = resource("project.godot")->find(section);
  return found == nullptr ? "" : found->text_of(key);
}

const GdScript* Project::script(const std::string& path) const {
  const auto found = scripts_.find(path);
  return found == scripts_.end() ? nullptr : &found->second;
}

ProjectTexts Project::texts_with(const FileEdits& edits) const {
  ProjectTexts texts;
  for (const auto& [file, changes] : edits) texts[file] = edited(texts_.at(file), changes);
  return texts;
}

ProjectTexts Project::playable_with(FileEdits edits) const {
  // Settings go with each job. An engine that started from changed ones would keep them for good.
  edits.erase("project.godot");
  for (const auto& [file, hooks] : hooks_)
    edits[file].insert(edits[file].end(), hooks.begin(), hooks.end());
  ProjectTexts texts = texts_with(edits);
  texts.insert(added_.begin(), added_.end());
  return texts;
}

}  // namespace feelbench::godot
