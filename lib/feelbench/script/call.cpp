#include "feelbench/script/compiler.hpp"

namespace feelbench::script {

const std::string& Call::function() const { return syntax_.text; }
int Call::count() const { return static_cast<int>(syntax_.children.size()); }
Layout& Call::layout() const { return compiler_.scope().layout(); }
Place Call::place() const { return place_in(compiler_.code.line(), syntax_.offset); }

const Syntax& Call::argument(int index) const {
  if (index >= count())
    compiler_.fail_at(syntax_, fmt::format("{} needs more arguments", function()));
  return syntax_.children[static_cast<std::size_t>(index)];
}

void Call::expect(int least, int most, std::string_view usage) const {
  if (count() >= least && count() <= most) return;
  compiler_.fail_at(
      syntax_, fmt::format("too {} arguments for {}", count() < least ? "few" : "many", usage));
}

Value Call::value(int index) { return compiler_.value(argument(index)); }
Slot Call::number(int index) { return compiler_.number(argument(index)); }

Value Call::vector(int index, int size) {
  const int wanted = size == 0 ? layout().dims() : size;
  Value result = value(index);
  if (result.size != wanted) {
    compiler_.fail_at(argument(index), fmt::format("expected a {}-vector, but this is {}", wanted,
                                                   describe(result)));
  }
  return result;
}

bool Call::is_name(int index) const {
  return argument(index).kind == Syntax::Kind::name || argument(index).kind == Syntax::Kind::quoted;
}

SourceText Call::name(int index) const {
  const Syntax& syntax = argument(index);
  if (!is_name(index)) compiler_.fail_at(syntax, "expected a name; put an unusual one in quotes");
  return {syntax.text, place_in(compiler_.code.line(), syntax.offset)};
}

Expression Call::deferred(int index) {
  Compiler apart(compiler_.scope());
  apart.code.begin_line(compiler_.code.line());
  const Slot slot = apart.number(argument(index));
  return {apart.code.finish(), slot};
}

Value Call::result(int size) {
  const Slot first = layout().scratch();
  if (size == 1) return Value::number(first);
  layout().scratch();
  layout().scratch();
  return Value::vector({first}, size);
}

void Call::emit(HostAction action) { compiler_.code.host(std::move(action)); }

void Call::expand(const std::vector<SourceText>& lines) {
  const SourceText caller = compiler_.code.line();
  compiler_.script(lines);
  compiler_.code.begin_line(caller);
}

}  // namespace feelbench::script
