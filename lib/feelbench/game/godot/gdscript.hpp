#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace feelbench::godot {

/// A GDScript's tokens and its top-level declarations. It accepts any text, since the engine is the
/// one to find errors.
class GdScript {
 public:
  struct Token {
    enum class Kind : std::uint8_t { word, number, string, symbol };

    std::string_view text;
    Kind kind = Kind::symbol;
    int line = 0;
    int depth = 0;        ///< In brackets. A bracket itself is outside its pair.
    bool starts = false;  ///< Whether it is the first of a statement that is in no bracket.
    bool indented = false;
    bool in_function = false;  ///< A property's `set` and `get` count.
  };

  /// A constant or a variable.
  struct Member {
    std::string_view name{};
    int line = 0;
    std::string_view type{};   ///< The last word of a declared type.
    std::string_view value{};  ///< Empty if it has none.
    bool is_constant = false;
    bool is_exported = false;
    bool is_inferred = false;
    bool has_accessor = false;
    std::size_t first_token = 0;
    std::size_t end_token = 0;  ///< Past its accessors.
  };

  struct Enum {
    std::string_view name{};
    std::map<std::int64_t, std::string_view> names{};
  };

  /// `path` starts with "res://". `text` is the whole script, whose first byte and line are at
  /// `offset` and `first_line` in `file`, which is a scene if the script is built in.
  GdScript(std::string path, std::string file, std::string text, std::size_t offset = 0,
           int first_line = 1);
  GdScript(const GdScript&) = delete;
  GdScript& operator=(const GdScript&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] int first_line() const { return first_line_; }
  /// Where a view of its text starts in the file.
  [[nodiscard]] std::size_t offset_of(std::string_view part) const {
    return offset_ + static_cast<std::size_t>(part.data() - text_.data());
  }
  /// Empty past either end.
  [[nodiscard]] std::string_view token_text(std::size_t index) const {
    return index < tokens.size() ? tokens[index].text : std::string_view();
  }
  /// Whether the word at `index` is given a value there, by no declaration.
  [[nodiscard]] bool is_assigned_at(std::size_t index) const;
  [[nodiscard]] bool has_word(std::string_view word) const;
  [[nodiscard]] const Member* find(std::string_view name) const;

  std::vector<Token> tokens;
  std::vector<Member> members;
  std::vector<Enum> enums;
  std::string_view class_name;
  std::string_view base;  ///< What it extends: a class, or a path in quotes.

 private:
  void tokenize();
  void read_declarations();
  void read_member(Member member, std::size_t keyword, std::size_t end);
  void read_enum(std::size_t keyword, std::size_t end);

  std::string path_;
  std::string file_;
  std::string text_;
  std::size_t offset_;
  int first_line_;
};

/// What is between a string token's quotes.
std::string_view string_contents(std::string_view token);

/// A built-in script's text, from between the quotes in its scene. Each byte keeps its place: the
/// backslashes that the scene adds become spaces.
std::string built_in_source(std::string_view escaped);

}  // namespace feelbench::godot
