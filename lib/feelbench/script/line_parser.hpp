#pragma once

#include <algorithm>
#include <initializer_list>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/script/syntax.hpp"
#include "feelbench/script/tokens.hpp"

namespace feelbench::script {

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
  /// The token after the next.
  [[nodiscard]] const Token& second() const { return tokens_[done() ? at_ : at_ + 1]; }
  [[nodiscard]] bool ends_with(std::string_view symbol) const {
    return tokens_.size() > 1 && tokens_[tokens_.size() - 2].text == symbol;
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

  Node name() {
    if (next().kind != Token::Kind::word) expected("a name");
    return node(Node::Kind::name, take());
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
    if (accept("[")) {
      Node item = call(token, "]");
      item.text += "[]";
      return item;
    }
    return accept("(") ? call(token, ")") : node(Node::Kind::name, token);
  }

  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  int nesting_ = 0;
};

}  // namespace feelbench::script
