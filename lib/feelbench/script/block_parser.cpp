#include "feelbench/script/block_parser.hpp"

#include <utility>

namespace feelbench::script {
namespace {

Node literal(double number, const Node& at) {
  return {.kind = Node::Kind::number, .number = number, .offset = at.offset, .end = at.end};
}

Node operation(Node::Kind kind, std::string text, std::vector<Node> operands) {
  Node made{.kind = kind, .text = std::move(text), .children = std::move(operands)};
  made.offset = made.children.back().offset;
  made.end = made.children.back().end;
  return made;
}

Statement assignment(Statement::Kind kind, const SourceText& line, Node target, Node value,
                     std::string operation = {}) {
  return {kind, line, std::move(value), std::move(target), std::move(operation)};
}

/// A branch that is always taken, so that the locals of `body` end with it.
Statement scoped(const SourceText& line, std::vector<Statement> body) {
  return {.kind = Statement::Kind::branch,
          .line = line,
          .value = literal(1, {}),
          .body = std::move(body)};
}

void check_branch_depth(const LineParser& line, int depth) {
  if (depth <= limits::kExpressionDepth) return;
  fail_in(line.line, 0,
          fmt::format("branch depth is past the limit of {}", limits::kExpressionDepth));
}

/// Words such as `wait` may also be the user's own names.
bool starts_with_keyword(const LineParser& line, std::string_view word) {
  const Token& second = line.second();
  return line.sees({word}) && second.text != "(" && second.text != "[" &&
         !(second.kind == Token::Kind::symbol && second.text.ends_with('='));
}

/// `a[i] = v` is a call of "a[]=" with `i` and `v`.
Node item_assignment(Node item, const std::string& sign, Node value) {
  if (!sign.empty()) value = operation(Node::Kind::arithmetic, sign, {item, std::move(value)});
  item.text += '=';
  item.children.push_back(std::move(value));
  return item;
}

}  // namespace

std::vector<SourceText> code_lines(const std::vector<SourceText>& texts) {
  std::vector<SourceText> lines;
  for (const SourceText& text : texts) {
    for (const std::string_view part : split_lines(text.text)) {
      const std::string_view code = trim(part);
      if (!code.empty() && code[0] != '#') lines.push_back({std::string(part), text.place});
    }
  }
  return lines;
}

int indent_of(const SourceText& line) {
  return static_cast<int>(line.text.find_first_not_of(" \t"));
}

std::string result_name(std::size_t index) { return fmt::format("$result{}", index); }

std::vector<Statement> BlockParser::parse() {
  Block statements;
  if (!lines_.empty()) block(statements, 0);
  if (next_ < lines_.size()) fail_in(lines_[next_], 0, "this line's indentation matches no block");
  return statements;
}

int BlockParser::next_indent() const {
  return next_ < lines_.size() ? indent_of(lines_[next_]) : -1;
}

Node BlockParser::new_local(const Node& at) {
  return {.kind = Node::Kind::name, .text = fmt::format("${}", ++locals_), .offset = at.offset};
}

void BlockParser::block(Block& out, int depth) {
  const int indent = next_indent();
  while (next_indent() == indent) {
    LineParser line(lines_[next_++]);
    rest_of_line(line, out, indent, depth);
    if (!line.done()) fail_in(line.line, line.next().offset, "this has no 'if' to belong to");
  }
  if (next_indent() > indent) fail_in(lines_[next_], 0, "this line's indentation matches no block");
}

void BlockParser::rest_of_line(LineParser& line, Block& out, int indent, int depth) {
  while (!line.done() && !line.sees({"elif", "else"})) {
    if (line.accept("if")) return out.push_back(branch(line, indent, depth + 1));
    if (line.accept("for")) return out.push_back(counted_loop(line, indent, depth + 1));
    if (line.accept("while"))
      return out.push_back(loop(line, line.expression(), indent, depth + 1));
    if (line.ends_with(":") && line.accept("match"))
      return out.push_back(match(line, indent, depth + 1));
    if (!line.accept("pass")) out.push_back(simple(line));
    if (!line.done() && !line.accept(";")) line.expected("the end of the line");
  }
}

void BlockParser::suite(LineParser& line, Block& out, int indent, int depth) {
  line.require(":");
  if (!line.done()) return rest_of_line(line, out, -1, depth);
  if (indent < 0 || next_indent() <= indent) line.expected("an indented line below");
  block(out, depth);
}

Statement BlockParser::branch(LineParser& line, int indent, int depth) {
  check_branch_depth(line, depth);
  Statement statement{Statement::Kind::branch, line.line};
  statement.value = line.expression();
  if (line.sees({"="})) fail_in(line.line, line.next().offset, "write '==' to compare");
  suite(line, statement.body, indent, depth);
  if (!line.done()) {
    alternative(line, statement, indent, depth);
  } else if (indent >= 0 && next_indent() == indent) {
    LineParser following(lines_[next_]);
    if (!following.sees({"elif", "else"})) return statement;
    ++next_;
    alternative(following, statement, indent, depth);
    if (!following.done()) following.expected("the end of the line");
  }
  return statement;
}

void BlockParser::alternative(LineParser& line, Statement& statement, int indent, int depth) {
  if (line.take().text == "elif") {
    statement.otherwise.push_back(branch(line, indent, depth + 1));
  } else {
    suite(line, statement.otherwise, indent, depth);
  }
}

Statement BlockParser::loop(LineParser& line, Node condition, int indent, int depth) {
  check_branch_depth(line, depth);
  Statement statement{Statement::Kind::loop, line.line, std::move(condition)};
  ++loops_;
  suite(line, statement.body, indent, depth);
  --loops_;
  return statement;
}

Statement BlockParser::counted_loop(LineParser& line, int indent, int depth) {
  const Node counter = line.name();
  if (!is_identifier(counter.text)) fail_in(line.line, counter.offset, "expected a plain name");
  line.require("in");
  Node range = line.expression();
  std::vector<Node>& ends = range.children;
  if (range.kind != Node::Kind::call || range.text != "range" || ends.empty() || ends.size() > 2)
    fail_in(line.line, range.offset, "expected range(count) or range(first, end)");
  const Node end = new_local(range);
  Block whole;
  whole.push_back(assignment(Statement::Kind::let, line.line, end, ends.back()));
  whole.push_back(assignment(Statement::Kind::let, line.line, counter,
                             ends.size() == 2 ? ends[0] : literal(0, range)));
  whole.push_back(
      loop(line, operation(Node::Kind::comparison, "<", {counter, end}), indent, depth));
  whole.back().otherwise.push_back(
      assignment(Statement::Kind::assign, line.line, counter, literal(1, range), "+"));
  return scoped(line.line, std::move(whole));
}

Statement BlockParser::match(LineParser& line, int indent, int depth) {
  Node subject = line.expression();
  line.require(":");
  if (!line.done() || indent < 0 || next_indent() <= indent) line.expected("indented cases below");
  Block whole;
  if (subject.kind != Node::Kind::name) {
    const Node kept = new_local(subject);
    whole.push_back(
        assignment(Statement::Kind::let, line.line, kept, std::exchange(subject, kept)));
  }
  Block* rest = &whole;
  for (const int inner = next_indent(); next_indent() == inner;) {
    LineParser arm(lines_[next_++]);
    check_branch_depth(arm, ++depth);
    if (rest == nullptr) fail_in(arm.line, inner, "no case can follow '_'");
    if (arm.accept("_")) {
      suite(arm, *std::exchange(rest, nullptr), inner, depth);
    } else {
      subject.offset = subject.end = inner;
      Node holds = operation(Node::Kind::comparison, "==", {subject, arm.expression()});
      while (arm.accept(",")) {
        check_branch_depth(arm, depth + ++holds.depth);
        const int height = holds.depth;
        Node also = operation(Node::Kind::comparison, "==", {subject, arm.expression()});
        holds = operation(Node::Kind::logical, "or", {std::move(holds), std::move(also)});
        holds.depth = height;
      }
      rest->push_back({Statement::Kind::branch, arm.line, std::move(holds)});
      suite(arm, rest->back().body, inner, depth);
      rest = &rest->back().otherwise;
    }
    if (!arm.done()) arm.expected("the end of the line");
  }
  return scoped(line.line, std::move(whole));
}

Statement BlockParser::leave(LineParser& line) const {
  Statement statement{Statement::Kind::leave, line.line};
  const std::size_t count = results_.value_or(0);
  if (count == 0 && !line.done() && !line.sees({";", "elif", "else"}))
    fail_in(line.line, line.next().offset, "only a function with '->' can return a value");
  for (std::size_t index = 0; index < count; ++index) {
    if (index > 0) line.require(",");
    const Node result{.kind = Node::Kind::name, .text = result_name(index)};
    statement.body.push_back(
        assignment(Statement::Kind::assign, line.line, result, line.expression()));
  }
  return statement;
}

Statement BlockParser::wait(LineParser& line) {
  const int offset = line.take().offset;
  if (results_ != 0U)
    fail_in(line.line, offset, "only a function of an actor's `script`, with no result, can wait");
  waits_ = true;
  Statement loop{Statement::Kind::loop, line.line};
  loop.body.push_back({Statement::Kind::pause, line.line});
  if (line.accept("until")) {
    loop.value = operation(Node::Kind::logical_not, "not", {line.expression()});
    return loop;
  }
  // A sum of steps such as 1/60 falls a little short of its whole.
  constexpr double kRounding = 1e-9;
  Node seconds = line.expression();
  const Node left = new_local(seconds);
  loop.value = operation(Node::Kind::comparison, ">", {left, literal(kRounding, left)});
  loop.body.push_back(assignment(Statement::Kind::assign, line.line, left,
                                 {.kind = Node::Kind::name, .text = "dt"}, "-"));
  return scoped(line.line, {assignment(Statement::Kind::let, line.line, left, std::move(seconds)),
                            std::move(loop)});
}

Statement BlockParser::simple(LineParser& line) {
  Statement statement{Statement::Kind::expression, line.line};
  if (line.accept("return")) return leave(line);
  if (starts_with_keyword(line, "wait")) return wait(line);
  if (starts_with_keyword(line, "break") || starts_with_keyword(line, "continue")) {
    const Token word = line.take();
    if (loops_ == 0) fail_in(line.line, word.offset, "this is in no loop");
    statement.kind =
        word.text == "break" ? Statement::Kind::leave_loop : Statement::Kind::next_turn;
    return statement;
  }
  if (starts_with_keyword(line, "def"))
    fail_in(line.line, line.next().offset, "a function belongs at the top of an actor's `script`");
  const bool local = line.accept("let");
  Node first = line.expression();
  const bool is_item = !local && first.kind == Node::Kind::call && first.text.ends_with("[]");
  if (!local && !is_item && first.kind == Node::Kind::call && !line.sees({"="})) {
    statement.value = std::move(first);
    return statement;
  }
  if (!line.sees({"="}) && (local || !line.sees({"+=", "-=", "*=", "/="}))) line.expected("'='");
  if (!is_item && (first.kind != Node::Kind::name || (local && !is_identifier(first.text))))
    fail_in(line.line, first.offset, "only a name can be assigned");
  std::string sign(line.take().text);
  sign.pop_back();
  if (is_item) {
    statement.value = item_assignment(std::move(first), sign, line.expression());
    return statement;
  }
  statement.kind = local ? Statement::Kind::let : Statement::Kind::assign;
  statement.target = std::move(first);
  statement.operation = std::move(sign);
  statement.value = line.expression();
  return statement;
}

}  // namespace feelbench::script
