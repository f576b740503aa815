#include "feelbench/base/error.hpp"

#include <algorithm>
#include <numeric>

#include "feelbench/base/text.hpp"

namespace feelbench {
namespace {

/// Levenshtein distance, over at most the first 64 letters so that huge names cost nothing.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  a = a.substr(0, 64);
  b = b.substr(0, 64);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, diagonal + 1});
    }
  }
  return row.back();
}

}  // namespace

Place Place::in(std::string file, int line, int column) {
  return {std::make_shared<const std::string>(std::move(file)), line, column};
}

std::string Place::text() const {
  std::string out = file ? *file : "";
  if (line > 0) out += fmt::format(":{}", line);
  if (line > 0 && column > 0) out += fmt::format(":{}", column);
  return out;
}

void fail_formatted(const Place& place, fmt::string_view format, fmt::format_args args) {
  const std::string where = place.text();
  std::string message = (where.empty() ? "" : where + ": ") + fmt::vformat(format, args);
  // JSON text can hold a NUL, at which `what` would end.
  std::replace(message.begin(), message.end(), '\0', '?');
  throw Error(message);
}

std::string suggest(std::string_view name, const std::vector<std::string>& known) {
  const std::string wanted = lower_case(name);
  const std::string* nearest = nullptr;
  std::size_t least = 0;
  for (const std::string& candidate : known) {
    // A name that only lacks its prefix or its ending counts as one slip away.
    const bool part =
        wanted.size() > 2 && (candidate.starts_with(wanted) || candidate.ends_with("." + wanted));
    const std::size_t edits = 2 * edit_distance(wanted, lower_case(candidate));
    const std::size_t cost = part ? std::min<std::size_t>(edits, 3) : edits;
    if (nearest == nullptr || cost < least) {
      nearest = &candidate;
      least = cost;
    }
  }
  return nearest == nullptr ? "" : fmt::format("; did you mean '{}'?", *nearest);
}

}  // namespace feelbench
