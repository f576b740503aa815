#include "python.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "command.hpp"
#include "feelbench/api/feelbench.hpp"
#include "feelbench/base/error.hpp"
#include "output.hpp"

namespace feelbench::cli {
namespace {

constexpr const char* kHowToInstall =
    "in a clone of the feelbench repository, run: pip install \".[all]\"";

/// Python that checks the package against this program, and then runs it as `-m` would.
std::string launcher() {
  return fmt::format(R"(import importlib.util, runpy, sys
sys.path[:] = filter(None, sys.path)
def stop(cause):
    print(f'error: {{cause}}; {1}', file=sys.stderr)
    sys.exit(2)
spec = importlib.util.find_spec('feelbench')
if spec is None or spec.origin is None:
    stop(f'{{sys.argv[1]}} needs the feelbench package, which {{sys.executable}} lacks')
from feelbench import __version__
if __version__ != '{0}':
    stop(f'this program is version {0}, but the Python package is {{__version__}}')
runpy.run_module('feelbench', run_name='__main__', alter_sys=True))",
                     version(), kHowToInstall);
}

}  // namespace

void hand_to_python(const std::vector<std::string>& words) {
  namespace fs = std::filesystem;
  std::error_code unknown;
  fs::path program = fs::read_symlink("/proc/self/exe", unknown);
  if (unknown) program = words[0];

  std::vector<std::string> arguments{"", "-c", launcher()};
  arguments.insert(arguments.end(), words.begin() + 1, words.end());
  for (const fs::path& folder : {program.parent_path(), fs::path()}) {
    for (const char* name : {"python3", "python"}) {
      arguments[0] = (folder / name).string();
      std::vector<char*> pointers;
      pointers.reserve(arguments.size() + 1);
      for (std::string& argument : arguments) pointers.push_back(argument.data());
      pointers.push_back(nullptr);
      execvp(pointers[0], pointers.data());
    }
  }
  fail({}, "{} needs Python 3, which is not on the PATH; install it and then, {}", words[1],
       kHowToInstall);
}

bool call_python(const std::vector<std::string>& words) {
  const pid_t child = fork();
  if (child == 0) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    try {
      hand_to_python(words);
    } catch (const Error& error) {
      print_error(error.what());
    }
    _exit(kBadInput);
  }
  int status = -1;
  if (child > 0) waitpid(child, &status, 0);
  return status == 0;
}

}  // namespace feelbench::cli
