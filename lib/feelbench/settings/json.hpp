#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "feelbench/base/error.hpp"

namespace feelbench {

/// A JSON value that keeps its key order and its place in the file. nlohmann/json parses and
/// escapes behind it, so no other source file pays for compiling that library.
class Json {
 public:
  enum class Kind : std::uint8_t { null, flag, number, text, list, object };
  struct Member;

  Json();
  Json(bool flag);
  /// A number that is not finite becomes null.
  Json(double number);
  template <class Integer>
  requires(std::is_integral_v<Integer> && !std::is_same_v<Integer, bool>) Json(Integer number)
      : Json(static_cast<double>(number)) {}
  Json(std::string text);
  Json(std::string_view text);
  Json(const char* text);
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  static Json list(std::initializer_list<Json> items = {});
  static Json object(std::initializer_list<Member> members = {});
  /// Accepts comments and a byte-order mark; refuses repeated keys. Errors name `file`.
  static Json parse(std::string_view text, const std::string& file);
  /// One line, or with `pretty` indented, short lists and objects staying on one line.
  [[nodiscard]] std::string dump(bool pretty = false) const;

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is_null() const { return kind_ == Kind::null; }
  [[nodiscard]] bool is_flag() const { return kind_ == Kind::flag; }
  [[nodiscard]] bool is_number() const { return kind_ == Kind::number; }
  [[nodiscard]] bool is_text() const { return kind_ == Kind::text; }
  [[nodiscard]] bool is_list() const { return kind_ == Kind::list; }
  [[nodiscard]] bool is_object() const { return kind_ == Kind::object; }
  /// "a number", "a list" and so on, for messages.
  static std::string_view describe(Kind kind);

  // Each of these fails, with the value's place, if it is of another kind.
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] SourceText source() const;
  [[nodiscard]] const std::vector<Json>& items() const;
  [[nodiscard]] std::vector<Json>& items();
  [[nodiscard]] const std::vector<Member>& members() const;
  [[nodiscard]] std::vector<Member>& members();
  /// Fails if the key is missing.
  [[nodiscard]] const Json& at(std::string_view key) const;

  /// Null if this is no object or lacks the key.
  [[nodiscard]] const Json* find(std::string_view key) const;
  [[nodiscard]] Json* find(std::string_view key);
  /// Adds the key if it is missing; a null value becomes an object first.
  Json& operator[](std::string_view key);
  void erase(std::string_view key);
  /// Appends to a list; a null value becomes one first.
  Json& push(Json item);
  /// Compares values, not places or key order.
  bool operator==(const Json& other) const;

  Place place;
  std::uint32_t begin = 0;  ///< The value's bytes in the parsed text, for editing in place.
  std::uint32_t end = 0;

 private:
  void expect(Kind kind) const;

  Kind kind_ = Kind::null;
  double number_ = 0;
  std::string text_;
  std::vector<Json> items_;
  std::vector<Member> members_;
};

struct Json::Member {
  std::string key;
  Json value;
  Place place{};  ///< Of the key.
};

}  // namespace feelbench
