#include <memory>

#include "command.hpp"
#include "feelbench/scenario/model_reader.hpp"
#include "output.hpp"

namespace feelbench::cli {

void add_schema_command(CLI::App& program) {
  const auto out = std::make_shared<std::optional<std::string>>();
  CLI::App& command = add_command(
      program, "schema", "Print the JSON Schema with which editors complete and check scenarios.",
      "feelbench schema --out feelbench.schema.json", [out] {
        if (*out) {
          write_text(**out, scenario_schema().dump(true) + "\n");
        } else {
          print_json(scenario_schema());
        }
        return kSuccess;
      });
  command.add_option("--out", *out, "Write it to this file.");
  command.add_flag("--json", "Print JSON, as it always does.");
}

}  // namespace feelbench::cli
