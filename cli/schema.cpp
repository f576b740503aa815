#include <memory>

#include "command.hpp"
#include "feelbench/scenario/model_reader.hpp"
#include "output.hpp"

namespace feelbench::cli {

Command schema_command() {
  struct Arguments {
    std::optional<std::string> out;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  const auto write_schema = [arguments] {
    if (arguments->out) {
      write_text(*arguments->out, scenario_schema().dump(true) + "\n");
    } else {
      print_json(scenario_schema());
    }
    return kSuccess;
  };
  return {"schema",
          "Print the JSON Schema with which editors complete and check scenarios.",
          "feelbench schema --out feelbench.schema.json",
          {{"--out", &arguments->out, "Write it to this file."},
           {"--json", &arguments->json, "Print JSON, as it always does."}},
          write_schema};
}

}  // namespace feelbench::cli
