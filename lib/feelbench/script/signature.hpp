#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace feelbench::script {

/// What a function takes, gives, reads and writes. The texts must be literals.
///
/// `forms` reads like "consume(item: item, count?) -> number", with " | " between alternatives. An
/// argument with `?` may be left out, and "..." repeats the one before it. The types are:
///
///   number      the default
///   length      a number that changes with the unit of length
///   vector      of the scenario's `dims`; also vec2, vec3, and anyvec for either
///   value       a number or a vector. As a result, the widest of the arguments
///   same        as the first argument
///   variable    likewise, and a name that the call assigns
///   later TYPE  compiled on its own, to be evaluated at another time
///   {a: TYPE}   a record, as a result
///
/// Any other word makes the argument a label, and says what it names: "state", "event", "input".
struct Signature {
  [[nodiscard]] std::string_view name() const { return forms.substr(0, forms.find('(')); }

  std::string_view forms;
  /// Channels of its owner, or things that have none such as "world", separated by spaces.
  std::string_view reads{};
  std::string_view writes{};
};

enum class Type : std::uint8_t {
  number,
  vector,
  vec2,
  vec3,
  anyvec,
  value,
  same,
  variable,
  label,
};

/// An argument, a result, or a member of a record.
struct Declared {
  std::string_view name{};
  std::string_view type_name = "number";
  Type type = Type::number;
  bool later = false;
};

/// One alternative of a signature.
struct Form {
  /// Reads the first of `forms`, and removes it.
  static Form take(std::string_view& forms);

  [[nodiscard]] bool takes(std::size_t count) const {
    return count >= least && (count <= most || repeats);
  }
  [[nodiscard]] const Declared& argument(std::size_t index) const {
    return arguments.at(index < most ? index : most - 1);
  }

  std::array<Declared, 6> arguments{};
  std::size_t least = 0;
  std::size_t most = 0;
  bool repeats = false;
  std::string_view result;  ///< Empty if it gives no value.
};

Type type_named(std::string_view word);
/// The members of a result such as "{hit, normal: vector}".
std::vector<Declared> record_members(std::string_view record);
/// "consume(item) or consume(item, count)", for messages.
std::string usage_of(std::string_view name, const Signature& signature);

}  // namespace feelbench::script
