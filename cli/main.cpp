#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <new>

#include "commands.hpp"
#include "feelbench/api/feelbench.hpp"
#include "feelbench/base/partial_files.hpp"
#include "output.hpp"
#include "python.hpp"

namespace feelbench::cli {
namespace {

void add_option(CLI::App& app, const Option& option) {
  const auto add = [&]<class T>(T* target) {
    if constexpr (std::is_same_v<T, bool>) {
      return app.add_flag(option.name, *target, option.help);
    } else {
      return app.add_option(option.name, *target, option.help);
    }
  };
  CLI::Option* added = std::visit(add, option.target)->required(option.required);
  // One value for each use of a flag, so that "--set a=1 FILE" leaves FILE alone.
  if (option.name.starts_with('-')) added->allow_extra_args(false);
}

void stop_cleanly(int signal) {
  remove_partial_files();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

int run_program(int count, char** arguments) {
  const std::vector<std::string> words(arguments, arguments + count);
  const std::vector<Command> commands = native_commands();
  CLI::App app("Simulates how a game feels: movement, cameras and networking.", "feelbench");
  app.set_version_flag("--version", version());
  app.footer("Example: feelbench run scenarios/jump.json --set gravity=40");
  app.require_subcommand(1);
  for (const Command& command : commands) {
    CLI::App* sub = app.add_subcommand(command.name, command.summary);
    sub->footer("Example: " + command.example);
    for (const Option& option : command.options) add_option(*sub, option);
  }
  for (const auto& [name, summary] : python_commands()) {
    if (count > 1 && words[1] == name) hand_to_python(words);
    app.add_subcommand(name, summary);
  }
  if (count > 1) check_command_name(words[1]);
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    // CLI11 also throws to end with --help or --version.
    if (error.get_exit_code() == kSuccess) return app.exit(error);
    fail({}, "{}; --help shows the usage", error.what());
  }
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) return command.run();
  }
  return kBadInput;
}

}  // namespace
}  // namespace feelbench::cli

int main(int count, char** arguments) {
#ifdef SIGPIPE
  // A closed pipe or a file size cap becomes a write error, with a message.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  for (const int signal : {SIGINT, SIGTERM}) {
    // A shell starts its background jobs with Ctrl-C ignored.
    if (std::signal(signal, feelbench::cli::stop_cleanly) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  try {
    return feelbench::cli::run_program(count, arguments);
  } catch (const std::bad_alloc&) {
    std::fputs("error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    feelbench::cli::print_error(error.what());
  }
  return feelbench::cli::kBadInput;
}
