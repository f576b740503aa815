#include "feelbench/game/unity/dotnet.hpp"

#include <chrono>
#include <optional>

#include "feelbench/base/hash.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/game/mirror.hpp"
#include "feelbench/game/progress.hpp"
#include "feelbench/game/unity/host_files.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench::unity {
namespace {

namespace fs = std::filesystem;
using platform::to_path;
using platform::to_text;

constexpr int kOldestSdk = 8;
constexpr std::string_view kWhatToInstall =
    "install the .NET SDK 8 or later, from dot.net or as conda-forge's `dotnet-sdk`, and put "
    "`dotnet` on the PATH, or name it in the variable DOTNET";

std::string first_file(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (std::error_code absent; fs::is_regular_file(to_path(path), absent))
      return to_text(fs::absolute(to_path(path)));
  }
  return "";
}

std::string find_program(const Place& asked_at) {
  using platform::environment;
  if (const std::string named = environment("DOTNET"); !named.empty()) {
    const std::string found =
        first_file({named, named + "/dotnet", named + "/dotnet.exe", named + "/lib/dotnet/dotnet",
                    platform::find_program(named)});
    if (found.empty())
      fail(asked_at, "the variable DOTNET names {}, which is no program; {}", named,
           kWhatToInstall);
    return found;
  }
  const std::string found = first_file(
      {platform::find_program("dotnet"), environment("DOTNET_ROOT") + "/dotnet",
       environment("HOME") + "/.dotnet/dotnet", environment("CONDA_PREFIX") + "/lib/dotnet/dotnet",
       "/usr/local/share/dotnet/dotnet", "/usr/share/dotnet/dotnet", "/usr/lib/dotnet/dotnet",
       environment("ProgramFiles") + "/dotnet/dotnet.exe"});
  if (found.empty())
    fail(asked_at, "a Unity project's scripts need .NET, which was not found; {}", kWhatToInstall);
  return found;
}

std::string find_native_library(const Place& asked_at) {
  const fs::path beside = to_path(platform::module_path()).parent_path();
  const std::string found = first_file({to_text(beside / FEELBENCH_C_NAME),
                                        to_text(beside.parent_path() / "lib" / FEELBENCH_C_NAME),
                                        FEELBENCH_C_FOLDER "/" FEELBENCH_C_NAME});
  if (found.empty()) {
    fail(asked_at, "{} is not in {}, so this copy of feelbench cannot play a Unity project",
         FEELBENCH_C_NAME, to_text(beside));
  }
  return found;
}

/// What it prints. Fails if it does.
std::string run_dotnet(const std::string& program, std::vector<std::string> arguments,
                       const fs::path& folder) {
  arguments.insert(arguments.begin(), program);
  std::string printed;
  try {
    platform::ChildProcess process(arguments, Dotnet::variables(folder));
    Progress progress("preparing .NET, which is done once");
    while (process.read(printed, std::chrono::milliseconds(100))) progress.tick();
    if (process.finish() == 0) return printed;
  } catch (const std::system_error& error) {
    printed = error.code().message();
  }
  fail({}, "{} {} failed: {}", program, arguments[1], trim(printed).substr(0, 2000));
}

struct Installed {
  int major = 0;
  std::string version;
  fs::path folder;
};

/// Of the lines "`prefix`VERSION [FOLDER]", which come oldest first.
std::optional<Installed> newest_in(std::string_view listing, std::string_view prefix) {
  std::optional<Installed> newest;
  for (std::string_view line : split_lines(listing)) {
    const std::size_t bracket = line.find(" [");
    if (!line.starts_with(prefix) || bracket == std::string::npos || !line.ends_with(']')) continue;
    const std::string version(line.substr(prefix.size(), bracket - prefix.size()));
    newest = {static_cast<int>(parse_number(split(version, '.')[0]).value_or(0)), version,
              to_path(line.substr(bracket + 2, line.size() - bracket - 3)) / version};
  }
  return newest;
}

void compile(const Dotnet& dotnet, const Installed& runtime, const std::string& name,
             const std::vector<SourceFile>& own, std::vector<fs::path> references) {
  for (const fs::directory_entry& file : fs::directory_iterator(runtime.folder)) {
    const std::string library = to_text(file.path().filename());
    if (matches_pattern(library, "System.*.dll") && library.find("Native") == std::string::npos)
      references.push_back(file.path());
  }
  std::string options = fmt::format(
      "-nologo -nostdlib -target:exe -optimize -unsafe -deterministic -langversion:12 "
      "-nullable:annotations -warn:0 -debug:embedded -out:\"{}.dll\"\n",
      to_text(dotnet.built / name));
  for (const fs::path& reference : references)
    options += fmt::format("-r:\"{}\"\n", to_text(reference));
  for (const std::vector<SourceFile>* files : {&own, &common_files()}) {
    for (const SourceFile& file : *files) {
      const fs::path path = dotnet.built / "source" / name / (std::string(file.name) + ".cs");
      write_bytes(path, file.text);
      options += fmt::format("\"{}\"\n", to_text(path));
    }
  }
  const fs::path listed = dotnet.built / (name + ".rsp");
  write_bytes(listed, options);
  run_dotnet(dotnet.program, {dotnet.roslyn + "/csc.dll", "@" + to_text(listed)}, dotnet.built);

  const Json framework =
      Json::object({{"name", "Microsoft.NETCore.App"}, {"version", runtime.version}});
  const Json properties = Json::object({{"System.Globalization.Invariant", true},
                                        {"System.Globalization.PredefinedCulturesOnly", false},
                                        {"System.GC.Concurrent", false},
                                        {"System.Runtime.TieredPGO", false}});
  write_bytes(dotnet.built / (name + ".runtimeconfig.json"),
              Json::object({{"runtimeOptions", Json::object({{"framework", framework},
                                                             {"configProperties", properties}})}})
                  .dump());
}

}  // namespace

std::map<std::string, std::string> Dotnet::variables(const fs::path& folder) {
  std::map<std::string, std::string> all = Workspace::home_variables(folder);
  all.insert({{"DOTNET_CLI_TELEMETRY_OPTOUT", "1"},
              {"DOTNET_NOLOGO", "1"},
              {"DOTNET_EnableDiagnostics", "0"},
              {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"},
              {"DOTNET_SYSTEM_GLOBALIZATION_PREDEFINED_CULTURES_ONLY", "0"},
              // Mapping code twice makes a start, which is mostly compiling, a third slower.
              {"DOTNET_EnableWriteXorExecute", "0"}});
  return all;
}

Dotnet Dotnet::find(const Place& asked_at) {
  Dotnet dotnet{.program = find_program(asked_at), .native = find_native_library(asked_at)};
  const fs::path cache = cache_folder() / "dotnet";
  const auto sdk = newest_in(run_dotnet(dotnet.program, {"--list-sdks"}, cache), "");
  const auto runtime =
      newest_in(run_dotnet(dotnet.program, {"--list-runtimes"}, cache), "Microsoft.NETCore.App ");
  if (!sdk || !runtime || sdk->major < kOldestSdk) {
    fail(asked_at, "{} has {}; {}", dotnet.program, sdk ? "only SDK " + sdk->version : "no SDK",
         kWhatToInstall);
  }
  dotnet.roslyn = to_text(sdk->folder / "Roslyn" / "bincore");

  Hasher key;
  key.add(sdk->version);
  key.add(runtime->version);
  for (const auto* files : {&host_files(), &compiler_files(), &common_files()}) {
    for (const SourceFile& file : *files) key.add(file.text);
  }
  dotnet.built = cache / fmt::format("{:016x}", key.value());
  const fs::path done = dotnet.built / "done";
  if (fs::exists(done)) return dotnet;
  const platform::File lock = wait_for_lock(dotnet.built / "lock", ".NET");
  if (fs::exists(done)) return dotnet;
  const fs::path roslyn = to_path(dotnet.roslyn);
  compile(dotnet, *runtime, "UnityEngine", host_files(), {});
  compile(dotnet, *runtime, "Compiler", compiler_files(),
          {roslyn / "Microsoft.CodeAnalysis.dll", roslyn / "Microsoft.CodeAnalysis.CSharp.dll"});
  write_bytes(done, "");
  return dotnet;
}

}  // namespace feelbench::unity
