#pragma once

#include <fmt/core.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace feelbench {

/// Where something stands in a user's file. Lines and columns count from 1; 0 means unknown.
struct Place {
  std::shared_ptr<const std::string> file;
  int line = 0;
  int column = 0;

  static Place in(std::string file, int line = 0, int column = 0);
  /// "file:line:column", less the parts that are unknown.
  [[nodiscard]] std::string text() const;
};

/// A name, expression or script line that remembers where it was written.
struct SourceText {
  std::string text;
  Place place;
};

/// Bad input or usage. The CLI prints it and ends with status 2.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] void fail_formatted(const Place& place, fmt::string_view format,
                                 fmt::format_args args);

/// Throws an `Error` that reads "file:line:column: cause".
template <class... Args>
[[noreturn]] void fail(const Place& place, fmt::format_string<Args...> format, Args&&... args) {
  fail_formatted(place, format, fmt::make_format_args(args...));
}

/// The end of a message about an unknown name: "; did you mean 'x'?" with the nearest of `known`.
/// Empty if `known` is.
std::string suggest(std::string_view name, const std::vector<std::string>& known);

}  // namespace feelbench
