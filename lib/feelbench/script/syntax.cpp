#include "feelbench/script/syntax.hpp"

#include <algorithm>
#include <initializer_list>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/script/tokens.hpp"

namespace feelbench::script {
namespace {

using Words = std::initializer_list<std::string_view>;

/// Parses the expressions of one line, with Python's precedence.
class LineParser {
 public:
  explicit LineParser(const SourceText& text) : line(text), tokens_(tokenize(line)) {}
  LineParser(const LineParser&) = delete;
  LineParser& operator=(const LineParser&) = delete;
  ~LineParser() = default;

  [[nodiscard]] const Token& next() const { return tokens_[at_]; }
  [[nodiscard]] bool done() const { return next().kind == Token::Kind::end; }
  [[nodiscard]] bool sees(Words words) const {
    return next().kind != Token::Kind::quoted &&
           std::find(words.begin(), words.end(), next().text) != words.end();
  }
  Token take() { return done() ? next() : tokens_[at_++]; }
  bool accept(std::string_view word) {
    if (!sees({word})) return false;
    take();
    return true;
  }
  void require(std::string_view word) {
    if (!accept(word)) expected(fmt::format("'{}'", word));
  }
  [[noreturn]] void expected(std::string_view what) const {
    fail_in(line, next().offset,
            fmt::format("expected {}, but found {}", what,
                        done() ? "the end of the line" : fmt::format("'{}'", next().text)));
  }

  Node expression() {
    const Nested nested(*this);
    Node value = disjunction();
    if (!sees({"if"})) return value;
    Node choice = node(Node::Kind::conditional, take());
    adopt(choice, std::move(value));
    adopt(choice, disjunction());
    require("else");
    adopt(choice, expression());
    return choice;
  }

  const SourceText line;

 private:
  /// Counts a level of recursion, so that no line can exhaust the stack.
  struct Nested {
    explicit Nested(LineParser& owner) : parser(owner) { parser.check_depth(++parser.nesting_); }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --parser.nesting_; }
    LineParser& parser;
  };

  void check_depth(int depth) const {
    if (depth <= limits::kExpressionDepth) return;
    fail_in(line, next().offset,
            fmt::format("expression depth is past the limit of {}", limits::kExpressionDepth));
  }

  static Node node(Node::Kind kind, const Token& token) {
    const int quotes = token.kind == Token::Kind::quoted ? 2 : 0;
    return {.kind = kind,
            .text = std::string(token.text),
            .offset = token.offset,
            .end = token.offset + static_cast<int>(token.text.size()) + quotes};
  }

  void adopt(Node& parent, Node&& child) const {
    parent.depth = std::max(parent.depth, child.depth + 1);
    check_depth(parent.depth);
    parent.children.reserve(2);
    parent.children.push_back(std::move(child));
  }

  Node left_to_right(Node::Kind kind, Words operators, Node (LineParser::*operand)()) {
    Node left = (this->*operand)();
    while (sees(operators)) {
      Node both = node(kind, take());
      adopt(both, std::move(left));
      adopt(both, (this->*operand)());
      left = std::move(both);
    }
    return left;
  }

  Node prefixed(Node (LineParser::*operand)()) {
    const Nested nested(*this);
    const Node::Kind kind = sees({"not"}) ? Node::Kind::logical_not : Node::Kind::negate;
    Node unary = node(kind, take());
    adopt(unary, (this->*operand)());
    return unary.text == "+" ? std::move(unary.children[0]) : std::move(unary);
  }

  Node disjunction() {
    return left_to_right(Node::Kind::logical, {"or"}, &LineParser::conjunction);
  }
  Node conjunction() { return left_to_right(Node::Kind::logical, {"and"}, &LineParser::negation); }
  Node negation() { return sees({"not"}) ? prefixed(&LineParser::negation) : comparison(); }
  Node sum() { return left_to_right(Node::Kind::arithmetic, {"+", "-"}, &LineParser::product); }
  Node product() {
    return left_to_right(Node::Kind::arithmetic, {"*", "/", "//", "%"}, &LineParser::factor);
  }
  Node factor() { return sees({"-", "+"}) ? prefixed(&LineParser::factor) : power(); }

  Node comparison() {
    const Words operators{"<", "<=", ">", ">=", "==", "!="};
    Node first = sum();
    if (!sees(operators)) return first;
    Node chain = node(Node::Kind::comparison, take());
    adopt(chain, std::move(first));
    adopt(chain, sum());
    while (sees(operators)) {
      chain.text.append(" ").append(take().text);
      adopt(chain, sum());
    }
    return chain;
  }

  Node power() {
    Node base = postfix();
    if (!sees({"**"})) return base;
    const Nested nested(*this);
    Node raised = node(Node::Kind::arithmetic, take());
    adopt(raised, std::move(base));
    adopt(raised, factor());
    return raised;
  }

  Node postfix() {
    Node value = atom();
    while (accept(".")) {
      if (next().kind != Token::Kind::word) expected("a name");
      Node member = node(Node::Kind::member, take());
      adopt(member, std::move(value));
      value = std::move(member);
    }
    return value;
  }

  Node call(Token name, std::string_view close) {
    Node made = node(Node::Kind::call, name);
    while (!accept(close)) {
      adopt(made, expression());
      if (!sees({close}) && !accept(",")) expected(fmt::format("',' or '{}'", close));
    }
    made.end = tokens_[at_ - 1].offset + 1;
    return made;
  }

  Node atom() {
    const Token token = next();
    if (accept("(")) {
      Node inner = expression();
      require(")");
      return inner;
    }
    if (accept("[")) return call({token.kind, "vec", token.offset}, "]");
    if (token.kind == Token::Kind::quoted) return node(Node::Kind::label, take());
    if (token.kind == Token::Kind::number || sees({"true", "false", "True", "False"})) {
      Node literal = node(Node::Kind::number, take());
      const auto number = token.kind == Token::Kind::number ? parse_number(token.text)
                                                            : double(token.text.size() == 4);
      if (!number) fail_in(line, token.offset, fmt::format("'{}' is not a number", token.text));
      literal.number = *number;
      return literal;
    }
    if (token.kind != Token::Kind::word || sees({"if", "elif", "else", "and", "or", "not"})) {
      expected("a value");
    }
    take();
    return accept("(") ? call(token, ")") : node(Node::Kind::name, token);
  }

  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  int nesting_ = 0;
};

/// Groups lines into statements by their indentation.
class ScriptParser {
 public:
  explicit ScriptParser(const std::vector<SourceText>& lines) {
    for (const SourceText& text : lines) {
      for (const std::string_view part : split_lines(text.text)) {
        const std::string_view code = trim(part);
        if (!code.empty() && code[0] != '#') lines_.push_back({std::string(part), text.place});
      }
    }
  }

  std::vector<Statement> parse() {
    std::vector<Statement> statements;
    if (!lines_.empty()) block(statements, 0);
    if (next_ < lines_.size())
      fail_in(lines_[next_], 0, "this line's indentation matches no block");
    return statements;
  }

 private:
  [[nodiscard]] int next_indent() const {
    return next_ < lines_.size() ? static_cast<int>(lines_[next_].text.find_first_not_of(" \t"))
                                 : -1;
  }

  void block(std::vector<Statement>& out, int depth) {
    const int indent = next_indent();
    while (next_indent() == indent) {
      LineParser line(lines_[next_++]);
      rest_of_line(line, out, indent, depth);
      if (!line.done()) fail_in(line.line, line.next().offset, "this has no 'if' to belong to");
    }
    if (next_indent() > indent)
      fail_in(lines_[next_], 0, "this line's indentation matches no block");
  }

  /// Stops early at an `elif` or `else`.
  void rest_of_line(LineParser& line, std::vector<Statement>& out, int indent, int depth) {
    while (!line.done() && !line.sees({"elif", "else"})) {
      if (line.accept("if")) {
        out.push_back(branch(line, indent, depth + 1));
        return;
      }
      if (!line.accept("pass")) out.push_back(simple(line));
      if (!line.done() && !line.accept(";")) line.expected("the end of the line");
    }
  }

  /// What follows the colon: the rest of the line, or the indented lines below.
  void suite(LineParser& line, std::vector<Statement>& out, int indent, int depth) {
    line.require(":");
    if (!line.done()) return rest_of_line(line, out, -1, depth);
    if (indent < 0 || next_indent() <= indent) line.expected("an indented line below");
    block(out, depth);
  }

  Statement branch(LineParser& line, int indent, int depth) {
    if (depth > limits::kExpressionDepth) {
      fail_in(line.line, 0,
              fmt::format("branch depth is past the limit of {}", limits::kExpressionDepth));
    }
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

  void alternative(LineParser& line, Statement& statement, int indent, int depth) {
    if (line.take().text == "elif") {
      statement.otherwise.push_back(branch(line, indent, depth + 1));
    } else {
      suite(line, statement.otherwise, indent, depth);
    }
  }

  static Statement simple(LineParser& line) {
    Statement statement{Statement::Kind::expression, line.line};
    if (line.sees({"for", "while"}))
      fail_in(line.line, line.next().offset, "scripts have no loops");
    if (line.accept("return")) {
      statement.kind = Statement::Kind::leave;
      return statement;
    }
    const bool local = line.accept("let");
    Node first = line.expression();
    if (!local && first.kind == Node::Kind::call && !line.sees({"="})) {
      statement.value = std::move(first);
      return statement;
    }
    if (!line.sees({"="}) && (local || !line.sees({"+=", "-=", "*=", "/="}))) line.expected("'='");
    if (first.kind != Node::Kind::name || (local && !is_identifier(first.text))) {
      fail_in(line.line, first.offset, "only a name can be assigned");
    }
    statement.kind = local ? Statement::Kind::let : Statement::Kind::assign;
    statement.target = std::move(first);
    statement.operation = line.take().text;
    statement.operation.pop_back();
    statement.value = line.expression();
    return statement;
  }

  std::vector<SourceText> lines_;
  std::size_t next_ = 0;
};

}  // namespace

Place place_in(const SourceText& line, int offset) {
  return {line.place.file, line.place.line, line.place.column > 0 ? line.place.column + offset : 0};
}

void fail_in(const SourceText& line, int offset, std::string_view cause) {
  constexpr int kShown = 60;
  const auto first = static_cast<std::size_t>(std::max(offset - kShown, 0));
  fail(place_in(line, offset), "{}\n  {}\n  {:>{}}", cause,
       line.text.substr(first, std::size_t{2} * kShown), '^', std::min(offset, kShown) + 1);
}

Node parse_expression(const SourceText& text) {
  LineParser line(text);
  Node expression = line.expression();
  if (line.sees({"="})) fail_in(text, line.next().offset, "write '==' to compare");
  if (!line.done()) line.expected("the end of the expression");
  return expression;
}

std::vector<Statement> parse_script(const std::vector<SourceText>& lines) {
  return ScriptParser(lines).parse();
}

std::vector<Statement> parse_fragments(const SourceText& text) {
  std::vector<Statement> fragments;
  for (const std::string_view part : split_lines(text.text)) {
    // Blanks stand for the lines before, so that offsets count from the start of the text.
    const auto before = static_cast<std::size_t>(part.data() - text.text.data());
    try {
      LineParser line({std::string(before, ' ').append(part), text.place});
      while (!line.done()) {
        if (line.sees({"if", "elif", "else", "let", ":", ";", "=", "+=", "-=", "*=", "/="})) {
          line.take();
        } else {
          fragments.push_back({.value = line.expression()});
        }
      }
    } catch (const Error&) {
      continue;
    }
  }
  return fragments;
}

}  // namespace feelbench::script
