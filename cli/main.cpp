#include <algorithm>
#include <array>
#include <cstdio>
#include <new>

#include "command.hpp"
#include "feelbench/api/feelbench.hpp"
#include "feelbench/api/services.hpp"
#include "feelbench/base/partial_files.hpp"
#include "feelbench/base/platform.hpp"
#include "feelbench/game/twins.hpp"
#include "output.hpp"
#include "python.hpp"

namespace feelbench::cli {
namespace {

/// In the order in which `--help` lists them.
constexpr std::array kNativeCommands{
    add_profile_command, add_init_command,   add_run_command,    add_check_command,
    add_diff_command,    add_sweep_command,  add_reach_command,  add_export_command,
    add_audit_command,   add_window_command, add_level_command,  add_path_command,
    add_machine_command, add_new_command,    add_schema_command,
};

/// Each use of a flag takes one value, so that "--set a=1 FILE" leaves FILE alone.
void limit_flags_to_one_value(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    if (option->nonpositional()) option->allow_extra_args(false);
  }
}

int run_command_line(const std::vector<std::string>& words) {
  CLI::App program("Simulates how a game feels: movement, cameras and networking.", "feelbench");
  program.set_version_flag("--version", version());
  program.footer("Example: feelbench run scenarios/jump.json --set gravity=40");
  program.require_subcommand(1);
  for (const auto add : kNativeCommands) add(program);
  if (!words.empty() && words[0] == "export" && std::ranges::count(words, "--controller") > 0)
    hand_to_python(words);
  for (const auto& [name, summary] : kPythonCommands) {
    if (!words.empty() && words[0] == name) hand_to_python(words);
    program.add_subcommand(std::string(name), std::string(summary));
  }

  std::vector<std::string> names;
  for (CLI::App* command : program.get_subcommands({})) {
    limit_flags_to_one_value(*command);
    names.push_back(command->get_name());
  }
  if (!words.empty() && !words[0].starts_with('-') &&
      std::count(names.begin(), names.end(), words[0]) == 0)
    fail({}, "unknown command '{}'{}", words[0], suggest(words[0], names));

  try {
    // CLI11 takes the words last first.
    program.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::RuntimeError& verdict) {
    return verdict.get_exit_code();
  } catch (const CLI::Success& help_or_version) {
    return program.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    fail({}, "{}; --help shows the usage", error.what());
  }
  return kSuccess;
}

void stop_cleanly(int signal) {
  remove_partial_files();
  platform::end_by_signal(signal);
}

}  // namespace
}  // namespace feelbench::cli

int main(int count, char** arguments) {
  namespace cli = feelbench::cli;
  namespace platform = feelbench::platform;
  platform::prepare_output();
  feelbench::install_services();
  feelbench::set_twin_maker(cli::make_twin);
  platform::on_stop_signals(cli::stop_cleanly);
  try {
    return cli::run_command_line(platform::program_arguments(count, arguments));
  } catch (const std::bad_alloc&) {
    std::fputs("error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    cli::print_error(error.what());
  }
  return cli::kBadInput;
}
