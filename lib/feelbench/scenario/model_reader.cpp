#include "feelbench/scenario/model_reader.hpp"

#include <algorithm>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/scenario/actor_reader.hpp"
#include "feelbench/scenario/measure_list.hpp"
#include "feelbench/scenario/merge.hpp"
#include "feelbench/scenario/misspelt_names.hpp"
#include "feelbench/scenario/systems.hpp"
#include "feelbench/world/world_reader.hpp"

namespace feelbench {
namespace {

/// Declares a whole scenario into a model, in an order in which each part finds what it needs.
class ScenarioDeclaration {
 public:
  ScenarioDeclaration(Model& model, ModelSource& source, const ParameterValues& forced)
      : model_(model), source_(source), parameters_(source.document, forced) {
    if (source.add_first_system) source.add_first_system(model);
    add_systems(model);
    if (source.add_last_system) source.add_last_system(model);
  }

  void read() {
    SettingsContext context{
        .evaluate = [&](const SourceText& text) { return parameters_.evaluate(text, actor_); },
        .observe = source_.observe};
    Setting top(source_.document, context);
    declare(top);
    model_.parameters = parameters_.finish();
    for (Parameter& parameter : model_.parameters) {
      parameter.fixed_for_run = fixed_for_run_.contains(parameter.name);
      parameter.tunable = parameter.tunable && !parameter.fixed_for_run;
    }
  }

  void declare(Setting& top) {
    top.object([&](Fields& fields) {
      declare_heading(fields);
      fields.key("clock", "The frame rate and the run's length.").object([&](Fields& clock) {
        model_.clock.declare(clock);
      });
      fixed_for_run_ = parameters_.take_used();
      declare_parameters(fields, "Tunable numbers by name, for scripts and settings to use.");
      declare_world(fields);
      declare_actors(fields);
      for (const auto& system : model_.systems) system->declare(fields);
      fields.key("trace", "Thins the trace.").object([&](Fields& trace) {
        model_.trace.declare(trace);
      });
      fields.key("golden", "Whether `check` compares the run with a golden trace.")
          .flag(model_.golden);
    });
  }

 private:
  void declare_heading(Fields& fields) {
    std::string schema;
    fields.key("$schema", "For editors: where the output of `feelbench schema` is.").text(schema);
    int format = kFormat;
    fields.key("format", "The version of this file format.").integer(format, between(1, kFormat));
    fields.key("description", "What the scenario shows.").text(model_.description);
    std::vector<SourceText> parents;
    fields.key("extends", "Files that are merged in first.").texts(parents);
    fields.key("unit", "The unit of every length. In cm, default lengths are 100 times those in m.")
        .choice(model_.length_unit, {"m", "px", "cm"});
    fields.key("dims", "How many parts a vector has.").integer(model_.dims, between(2, 3));
    std::int64_t seed = 0;
    fields.key("seed", "Starts every random stream.").integer(seed, at_least(0));
    model_.written_seed = static_cast<std::uint64_t>(seed);
    fields.self().context().unit = model_.length_unit;
    fields.self().context().dims = model_.dims;
  }

  [[nodiscard]] bool can_reuse(const BuiltWorld& built) {
    return built.world && built.dims == model_.dims && built.unit == model_.length_unit &&
           std::all_of(built.used.begin(), built.used.end(), [&](const auto& used) {
             return parameters_.has(used.first) && parameters_.use(used.first) == used.second;
           });
  }

  void declare_world(Fields& fields) {
    Setting key = fields.key("world", "The level: solids, triggers, a grid or a level file.");
    BuiltWorld& built = source_.built_world;
    if (!can_reuse(built)) {
      parameters_.take_used();
      Setting world =
          source_.world == nullptr ? key : Setting(*source_.world, key.context(), "world");
      built.world = read_world(world, source_.files);
      built = {built.world, parameters_.take_used(), model_.dims, model_.length_unit};
    }
    model_.world = built.world;
    fixed_for_run_.insert(built.used.begin(), built.used.end());
  }

  void declare_actors(Fields& fields) {
    fields.key("actors", "The characters, by name.")
        .map([&](const SourceText& name, Setting& entry) {
          Actor& actor = *model_.actors.emplace_back(std::make_unique<Actor>());
          actor.name = actor_ = name.text;
          actor.place = name.place;
          actor.index = static_cast<int>(model_.actors.size()) - 1;
          entry.object([&](Fields& keys) { declare_actor(keys, actor, model_); });
        });
    actor_.clear();
  }

  Model& model_;
  ModelSource& source_;
  Parameters parameters_;
  std::string actor_;  ///< Whose settings are being read.
  ParameterValues fixed_for_run_;
};

Json describe_scenario() {
  Model model;
  FileStore files;
  const Json empty = Json::object();
  ModelSource source{empty, nullptr, files};
  ScenarioDeclaration declaration(model, source, {});
  Json schema = Setting::describe([&](Setting& top) { declaration.declare(top); });
  schema["title"] = "feelbench scenario";
  schema["type"] = "object";
  schema["x-measures"] = describe_measures();
  return schema;
}

}  // namespace

std::unique_ptr<Model> read_model(ModelSource& source, const ParameterValues& forced,
                                  const std::vector<std::size_t>& least_block_counts) {
  auto model = std::make_unique<Model>();
  ScenarioDeclaration(*model, source, forced).read();
  model->layout = Layout(model->dims);
  model->layout.set_least_block_counts(least_block_counts);
  Builder builder(*model, source.files);
  builder.build();
  refuse_misspelt_names(builder, source);
  model->scripts = std::move(builder.globals().compiled());
  return model;
}

const Json& scenario_schema() {
  static const Json schema = describe_scenario();
  return schema;
}

}  // namespace feelbench
