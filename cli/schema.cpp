#include <memory>

#include "command.hpp"
#include "feelbench/scenario/model_reader.hpp"
#include "feelbench/scenario/overwrite.hpp"
#include "output.hpp"

namespace feelbench::cli {

void add_schema_command(CLI::App& program) {
  struct Arguments {
    std::optional<std::string> out;
    bool force = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = add_command(
      program, "schema", "Print the JSON Schema with which editors complete and check scenarios.",
      "feelbench schema --out feelbench.schema.json", [arguments] {
        if (arguments->out) {
          check_may_replace(*arguments->out, arguments->force);
          write_text(*arguments->out, scenario_schema().dump(true) + "\n");
        } else {
          print_json(scenario_schema());
        }
        return kSuccess;
      });
  command.add_option("--out", arguments->out, "Write it to this file.");
  command.add_flag("--json")->description("Print JSON, as it always does.");
  add_force_flag(command, arguments->force);
}

}  // namespace feelbench::cli
