// Changed bytes seldom get past the syntax. Changed numbers, words and lines reach what is behind.

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <string_view>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t capacity);

namespace {

constexpr std::string_view kDigits = "0123456789.";
constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
constexpr std::array kEdgeValues{
    "0",     "1",      "2",         "3",          "-1",         "0.5",       "90",
    "1e-3",  "1e-9",   "1e-30",     "5e-324",     "1000",       "65536",     "1e6",
    "1e9",   "1e15",   "1e19",      "1e154",      "1e308",      "-1e9",      "-1e308",
    "null",  "true",   "[]",        "{}",         "\"\"",       "[0, 0]",    "[1e308, -1e308]",
    "46341", "999999", "999999999", "2147483647", "2147483648", "4294967295"};

/// The longest runs of `text` that are made of `letters`.
std::vector<std::string_view> runs_of(std::string_view text, std::string_view letters) {
  std::vector<std::string_view> runs;
  for (std::size_t at = text.find_first_of(letters); at != std::string_view::npos;) {
    const std::size_t end = std::min(text.find_first_not_of(letters, at), text.size());
    runs.push_back(text.substr(at, end - at));
    at = text.find_first_of(letters, end);
  }
  return runs;
}

class Mutator {
 public:
  Mutator(std::string_view text, unsigned seed) : text_(text), random_(seed) {}

  /// Empty if the bytes should be changed instead.
  std::string mutate() {
    switch (random_() % 8) {
      case 0:
      case 1:
      case 2:
        return replace(any_run(kDigits), kEdgeValues[random_() % kEdgeValues.size()]);
      case 3: {
        const std::string_view word = any_run(kLetters);
        return replace(word, any_run(kLetters));
      }
      case 4: {
        const std::string_view line = any_line();
        return replace(line, random_() % 2 == 0 ? "" : std::string(any_line()).append(line));
      }
      default:
        return {};
    }
  }

 private:
  std::string_view any_run(std::string_view letters) {
    // Looking in one stretch keeps a long input as quick as a short one.
    const std::size_t from = text_.size() < 400 ? 0 : random_() % (text_.size() - 200);
    const std::string_view stretch = text_.substr(from, 400);
    const std::vector<std::string_view> runs = runs_of(stretch, letters);
    return runs.empty() ? stretch.substr(0, 0) : runs[random_() % runs.size()];
  }

  std::string_view any_line() {
    const std::size_t from = text_.rfind('\n', random_() % (text_.size() + 1)) + 1;
    const std::size_t end = std::min(text_.find('\n', from), text_.size());
    return text_.substr(from, end + 1 - from);
  }

  [[nodiscard]] std::string replace(std::string_view part, std::string_view with) const {
    return std::string(text_).replace(part.data() - text_.data(), part.size(), with);
  }

  std::string_view text_;
  std::mt19937 random_;
};

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t capacity,
                                               unsigned seed) {
  const std::string changed = Mutator({data, size}, seed).mutate();
  if (changed.empty() || changed.size() > capacity) return LLVMFuzzerMutate(data, size, capacity);
  return changed.copy(data, changed.size());
}
