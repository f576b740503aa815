#include "python.hpp"

#include <filesystem>
#include <system_error>

#include "feelbench/api/feelbench.hpp"
#include "feelbench/base/error.hpp"
#include "feelbench/base/files.hpp"
#include "feelbench/base/platform.hpp"

namespace feelbench::cli {
namespace {

/// pip installs this script beside the program, bound to the interpreter that has the package.
constexpr const char* kPythonProgram = "feelbench-python";

std::vector<std::string> python_command_line(const std::vector<std::string>& words) {
  std::filesystem::path beside = platform::to_path(platform::program_path());
  const std::filesystem::path extension = beside.extension();
  beside.replace_filename(kPythonProgram);
  if (extension == ".exe") beside += extension;
  std::error_code absent;
  std::vector<std::string> line{
      std::filesystem::exists(beside, absent) ? platform::to_text(beside) : kPythonProgram,
      fmt::format("--program-version={}", version())};
  line.insert(line.end(), words.begin(), words.end());
  return line;
}

[[noreturn]] void fail_to_start(const std::string& command, const std::string& program,
                                std::error_code cause) {
  fail({},
       "{} needs Python 3 with the feelbench package, but {} cannot be started: {}; in a clone of "
       "the feelbench repository, run: pip install \".[all]\"",
       command, program, cause.message());
}

}  // namespace

void hand_to_python(const std::vector<std::string>& words) {
  const std::vector<std::string> line = python_command_line(words);
  fail_to_start(words[0], line[0], platform::become_program(line));
}

bool call_python(const std::vector<std::string>& words) {
  const std::vector<std::string> line = python_command_line(words);
  std::error_code cause;
  const bool succeeded = platform::run_program(line, cause);
  if (cause) fail_to_start(words[0], line[0], cause);
  return succeeded;
}

bool draw_picture(const Json& found, const std::string& picture) {
  const std::string saved = fmt::format("{}.{}.json", picture, platform::process_id());
  write_text(saved, found.dump());
  const std::unique_ptr<const char, void (*)(const char*)> removal(saved.c_str(),
                                                                   platform::remove_file);
  return call_python({"plot", saved, "--out", picture, "--force"});
}

void make_twin(const Json& scenario, const std::string& file) {
  const std::string saved = fmt::format("{}.{}.json", file, platform::process_id());
  write_text(saved, scenario.dump());
  const std::unique_ptr<const char, void (*)(const char*)> removal(saved.c_str(),
                                                                   platform::remove_file);
  call_python({"import", saved, "--out", file, "--quiet"});
  if (std::error_code absent; !std::filesystem::exists(platform::to_path(file), absent))
    fail({}, "the game's twin could not be made");
}

std::string check_picture_name(const std::string& name) {
  const std::string ending = extension_of(name);
  if (ending == ".png" || ending == ".svg" || ending == ".pdf") return "";
  return fmt::format("a picture's name must end in .png, .svg or .pdf, unlike {}", name);
}

}  // namespace feelbench::cli
