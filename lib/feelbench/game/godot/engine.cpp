#include "feelbench/game/godot/engine.hpp"

#include <chrono>

#include "feelbench/base/text.hpp"
#include "feelbench/game/mirror.hpp"

namespace feelbench::godot {
namespace {

constexpr std::string_view kWhatToInstall =
    "install Godot 4.2 or later from godotengine.org, and put it on the PATH as `godot`, or name "
    "its program in the variable GODOT";

bool is_file(const std::string& path) {
  std::error_code absent;
  return std::filesystem::is_regular_file(platform::to_path(path), absent);
}

std::vector<std::string> installed_places() {
  const std::string home = platform::environment("HOME");
  const std::string bundle = "/Godot.app/Contents/MacOS/Godot";
  const std::string steam = "/Steam/steamapps/common/Godot Engine";
  return {
      "/Applications" + bundle,
      home + "/Applications" + bundle,
      home + "/Library/Application Support" + steam + bundle,
      home + "/.local/share" + steam + "/godot.x11.opt.tools.64",
      platform::environment("LOCALAPPDATA") + "/Microsoft/WinGet/Links/godot.exe",
      platform::environment("USERPROFILE") + "/scoop/shims/godot.exe",
      platform::environment("ProgramFiles(x86)") + steam + "/godot.windows.opt.tools.64.exe",
  };
}

std::string ask_version(const std::string& program, const std::filesystem::path& folder) {
  const auto process = start_engine(program, {"--version"}, folder);
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  std::string printed;
  while (process->read(printed, std::chrono::seconds(1)) &&
         std::chrono::steady_clock::now() < end) {
  }
  const std::vector<std::string_view> lines = split_lines(trim(printed));
  return lines.empty() ? "" : std::string(lines.back());
}

}  // namespace

std::string find_engine(const Place& asked_at) {
  if (const std::string named = platform::environment("GODOT"); !named.empty()) {
    for (const std::string& path :
         {named, named + "/Contents/MacOS/Godot", platform::find_program(named)}) {
      if (is_file(path))
        return platform::to_text(std::filesystem::absolute(platform::to_path(path)));
    }
    fail(asked_at, "the variable GODOT names {}, which is no program; {}", named, kWhatToInstall);
  }
  for (const char* name : {"godot4", "godot-4", "godot", "Godot"}) {
    if (std::string path = platform::find_program(name); !path.empty()) return path;
  }
  for (const std::string& path : installed_places()) {
    if (is_file(path)) return path;
  }
  fail(asked_at, "Godot was not found; {}", kWhatToInstall);
}

std::unique_ptr<platform::ChildProcess> start_engine(const std::string& program,
                                                     const std::vector<std::string>& arguments,
                                                     const std::filesystem::path& folder) {
  std::vector<std::string> command{program, "--headless"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const auto variables = Workspace::home_variables(folder);
  try {
    return std::make_unique<platform::ChildProcess>(command, variables);
  } catch (const std::system_error& error) {
    fail({}, "cannot start {}: {}", program, error.code().message());
  }
}

int minor_version(const std::string& program, const std::filesystem::path& folder) {
  const std::filesystem::path kept = folder / "version";
  const std::string stamp = platform::file_stamp(program) + "\n";
  std::string known = std::filesystem::exists(kept) ? read_bytes(kept) : "";
  const bool is_new = !known.starts_with(stamp);
  const std::string version = is_new ? ask_version(program, folder) : known.substr(stamp.size());
  const std::vector<std::string_view> parts = split(version, '.');
  const double minor = parts.size() > 1 && parts[0] == "4" ? parse_number(parts[1]).value_or(0) : 0;
  if (minor < 2) fail({}, "{} gives its version as '{}'; {}", program, version, kWhatToInstall);
  if (is_new) write_bytes(kept, stamp + version);
  return static_cast<int>(minor);
}

}  // namespace feelbench::godot
