#include "command.hpp"

#include <cstdlib>
#include <utility>

namespace feelbench::cli {

CLI::App& add_command(CLI::App& program, const std::string& name, const std::string& summary,
                      const std::string& example, std::function<int()> run) {
  CLI::App& command = *program.add_subcommand(name, summary);
  command.footer("Example: " + example);
  command.callback([run = std::move(run)] {
    // This is how CLI11 carries an exit status out of a callback.
    if (const int status = run(); status != kSuccess) throw CLI::RuntimeError(status);
  });
  return command;
}

void add_json_flag(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print JSON.");
}

void add_force_flag(CLI::App& command, bool& force) {
  command.add_flag("--force", force, "Replace a file even if feelbench did not write it.");
}

void add_threads_option(CLI::App& command, std::int64_t& threads) {
  command.add_option("--threads", threads, "How many threads to use; every core by default.");
}

CLI::Validator not_negative() {
  return {[](const std::string& text) {
            return std::strtod(text.c_str(), nullptr) >= 0 ? "" : "must be at least 0";
          },
          ""};
}

}  // namespace feelbench::cli
