#include "feelbench/kernel/actor_functions.hpp"

#include "feelbench/kernel/builder.hpp"

namespace feelbench {

void share_actor_functions(Builder& builder) {
  for (const std::string_view form :
       {"in_state(state: state) -> number", "pressed(button: input) -> number",
        "released(button: input) -> number", "overlaps(tag: tag) -> number",
        "touches(tag: tag) -> number"}) {
    const std::string name(script::Signature{form}.name());
    for (const auto& actor : builder.model().actors) {
      builder.globals().define_function(actor->name + "." + name,
                                        *builder.scope(*actor).find_function(name));
    }
    builder.globals().define_function({form}, [&builder, name](script::Call& call) {
      const Model& model = builder.model();
      const std::string written = call.label(0).text;
      const Actor* named = written.find('.') == std::string::npos
                               ? nullptr
                               : model.find_actor(written.substr(0, written.find('.')));
      if (named == nullptr && model.actors.size() != 1)
        fail(call.place(), "say which actor is meant: {}(ACTOR.{})", name, written);
      const Actor& actor = named != nullptr ? *named : *model.actors[0];
      return call.forward(*builder.scope(actor).find_function(name),
                          named != nullptr ? named->name.size() + 1 : 0);
    });
  }
}

}  // namespace feelbench
