#include "feelbench/kernel/probe.hpp"

#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/script_random.hpp"
#include "feelbench/script/compiler.hpp"
#include "feelbench/script/references.hpp"
#include "feelbench/script/syntax.hpp"

namespace feelbench {
namespace {

/// Naming an input makes it, so a misspelt one shows only as one more.
class KnownInputs {
 public:
  explicit KnownInputs(const Model& model) : model_(model) {
    for (const auto& actor : model.actors) {
      std::vector<bool>& buttons = buttons_.emplace_back();
      for (const InputChannel& input : actor->input->channels()) buttons.push_back(input.is_button);
    }
  }

  void refuse_new(const SourceText& text, bool allows_new_buttons) const {
    for (const auto& actor : model_.actors) {
      const std::vector<bool>& buttons = buttons_[static_cast<std::size_t>(actor->index)];
      std::vector<std::string> known;
      for (const InputChannel& input : actor->input->channels()) {
        if (known.size() == buttons.size())
          fail(text.place, "there is no input '{}'{}", input.name, suggest(input.name, known));
        if (!allows_new_buttons && input.is_button && !buttons[known.size()]) {
          fail(text.place, "nothing in the scenario follows the presses of '{0}'; read input.{0}",
               input.name);
        }
        known.push_back(input.name);
      }
    }
  }

 private:
  const Model& model_;
  std::vector<std::vector<bool>> buttons_;  ///< By actor and input.
};

[[noreturn]] void fail_for_history(const SourceText& text) {
  fail(
      text.place,
      "\"{}\" needs a record of earlier frames, which the scenario does not keep; assign it to one "
      "of an actor's `vars`, and read that",
      text.text);
}

}  // namespace

Probe::Probe(Builder& builder, const Actor* actor, const SourceText& text, script::Type type,
             bool from_start) {
  Model& model = builder.model();
  script::Scope scope(actor != nullptr ? builder.scope(*actor) : builder.globals(), "");
  if (from_start) {
    model.timers.define_since(scope, "$scenario");
    define_random(scope, builder.random_stream("$probe " + text.text));
  }
  const KnownInputs inputs(model);
  const std::size_t kept = model.layout.persistent().size();
  script::Compiler compiler(scope);
  value = compiler.expression(text, type);
  program = compiler.finish();

  inputs.refuse_new(text, from_start);
  script::for_each_reference(program.source->statements, [&](const script::Reference& reference) {
    const script::Node& node = reference.node;
    if (node.assigned && node.text != "random")
      script::fail_in(text, node.offset, "this would change the run, and may only read it");
    // A machine times only the states whose own lines ask.
    if (reference.kind == "function" && node.text == "state_time" && !from_start)
      fail_for_history(text);
  });
  if (!from_start && model.layout.persistent().size() != kept) fail_for_history(text);
}

}  // namespace feelbench
