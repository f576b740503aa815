#include "feelbench/kernel/actor_functions.hpp"

#include "feelbench/kernel/builder.hpp"
#include "feelbench/script/syntax.hpp"

namespace feelbench {

void share_actor_functions(Builder& builder) {
  for (const std::string name : {"in_state", "pressed", "released", "overlaps", "touches"}) {
    for (const auto& actor : builder.model().actors) {
      builder.globals().define_function(actor->name + "." + name,
                                        *builder.scope(*actor).find_function(name));
    }
    builder.globals().define_function(name, [&builder, name](script::Call& call) {
      call.expect(1, 1, name + "(ACTOR.NAME)");
      const Model& model = builder.model();
      const std::string written = call.name(0).text;
      const Actor* named = written.find('.') == std::string::npos
                               ? nullptr
                               : model.find_actor(written.substr(0, written.find('.')));
      if (named == nullptr && model.actors.size() != 1)
        fail(call.place(), "say which actor is meant: {}(ACTOR.{})", name, written);
      script::Syntax own{
          .kind = script::Syntax::Kind::call, .text = name, .children = {call.argument(0)}};
      if (named != nullptr) own.children[0].text.erase(0, named->name.size() + 1);
      script::Call forwarded(call.compiler(), own);
      const Actor& actor = named != nullptr ? *named : *model.actors[0];
      return (*builder.scope(actor).find_function(name))(forwarded);
    });
  }
}

}  // namespace feelbench
