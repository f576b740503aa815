#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "feelbench/script/line_parser.hpp"

namespace feelbench::script {

/// One entry for each line, less blank ones and comments.
std::vector<SourceText> code_lines(const std::vector<SourceText>& texts);
int indent_of(const SourceText& line);
/// The local that holds one of a function's results.
std::string result_name(std::size_t index);

/// Groups lines into statements by their indentation. `for`, `match` and `wait` become locals,
/// branches and loops, whose own names start with `$`.
class BlockParser {
 public:
  /// `results` is given for a function's body.
  explicit BlockParser(std::span<const SourceText> lines,
                       std::optional<std::size_t> results = std::nullopt)
      : lines_(lines), results_(results) {}

  std::vector<Statement> parse();
  /// Whether any line has waited.
  [[nodiscard]] bool waits() const { return waits_; }

 private:
  using Block = std::vector<Statement>;

  [[nodiscard]] int next_indent() const;
  void block(Block& out, int depth);
  /// Stops early at an `elif` or `else`.
  void rest_of_line(LineParser& line, Block& out, int indent, int depth);
  /// What follows the colon: the rest of the line, or the indented lines below.
  void suite(LineParser& line, Block& out, int indent, int depth);
  Statement branch(LineParser& line, int indent, int depth);
  void alternative(LineParser& line, Statement& statement, int indent, int depth);
  Statement loop(LineParser& line, Node condition, int indent, int depth);
  Statement counted_loop(LineParser& line, int indent, int depth);
  Statement match(LineParser& line, int indent, int depth);
  Statement simple(LineParser& line);
  Statement leave(LineParser& line) const;
  Statement wait(LineParser& line);
  Node new_local(const Node& at);

  std::span<const SourceText> lines_;
  std::optional<std::size_t> results_;
  std::size_t next_ = 0;
  int loops_ = 0;
  int locals_ = 0;
  bool waits_ = false;
};

}  // namespace feelbench::script
