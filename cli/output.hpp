#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/settings/json.hpp"

namespace feelbench::cli {

/// Results, on standard output. Fails if they cannot be written.
void print(std::string_view text);
void print_json(const Json& value);
/// Rows with their columns lined up.
void print_table(const std::vector<std::vector<std::string>>& rows);
/// Warnings and errors, on standard error.
void warn(std::string_view message);
void print_error(std::string_view message);

enum class Colour : std::uint8_t { good, bad, faint };
/// Coloured only on a terminal, and never if NO_COLOR is set.
std::string paint(std::string_view text, Colour colour);
/// Six significant digits; "null" for NaN.
std::string brief(double number);

/// A progress bar on standard error, drawn only on a terminal.
class Progress {
 public:
  explicit Progress(std::string label);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();
  void show(std::int64_t done, std::int64_t total);

 private:
  std::string label_;
  int shown_ = -1;
};

}  // namespace feelbench::cli
