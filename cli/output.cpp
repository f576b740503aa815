#include "output.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "feelbench/base/platform.hpp"

namespace feelbench::cli {
namespace {

/// Columns on screen: one for each character, and none for colour codes.
std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  bool in_code = false;
  for (const char letter : text) {
    in_code = in_code || letter == '\x1b';
    if (!in_code && (static_cast<unsigned char>(letter) & 0xC0U) != 0x80U) ++width;
    in_code = in_code && letter != 'm';
  }
  return width;
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail({}, "cannot write to standard output: {}", std::generic_category().message(errno));
  }
}

void print_json(const Json& value) { print(value.dump(true) + "\n"); }

void print_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i)
      widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string out;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += row[i];
      if (i + 1 < row.size()) line.append(widths[i] - width_of(row[i]) + 2, ' ');
    }
    out += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  print(out);
}

void warn(std::string_view message) {
  std::fputs(fmt::format("warning: {}\n", message).c_str(), stderr);
}

void print_error(std::string_view message) {
  std::fputs(fmt::format("error: {}\n", message).c_str(), stderr);
}

std::string paint(std::string_view text, Colour colour) {
  const char* no_colour = std::getenv("NO_COLOR");
  if (!platform::is_terminal(stdout) || (no_colour != nullptr && *no_colour != '\0')) {
    return std::string(text);
  }
  const int code = colour == Colour::good ? 32 : colour == Colour::bad ? 31 : 2;
  return fmt::format("\x1b[{}m{}\x1b[0m", code, text);
}

std::string brief(double number) {
  return std::isnan(number) ? "null" : fmt::format("{:.6g}", number + 0.0);
}

Progress::Progress(std::string label) : label_(std::move(label)) {}

Progress::~Progress() {
  if (shown_ >= 0) std::fputs("\r\x1b[K", stderr);
}

void Progress::show(std::int64_t done, std::int64_t total) {
  constexpr std::size_t kWidth = 30;
  const double share =
      std::clamp(static_cast<double>(done) / std::max(1.0, static_cast<double>(total)), 0.0, 1.0);
  const int thousandths = static_cast<int>(share * 1000);
  if (thousandths == shown_ || !platform::is_terminal(stderr)) return;
  shown_ = thousandths;
  const std::string bar(static_cast<std::size_t>(share * kWidth), '#');
  std::fputs(fmt::format("\r{} [{:<{}}] {}/{}\x1b[K", label_, bar, kWidth, done, total).c_str(),
             stderr);
}

}  // namespace feelbench::cli
