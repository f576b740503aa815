#include "feelbench/world/movingai.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "feelbench/base/files.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/world/grid_steps.hpp"

namespace feelbench::movingai {
namespace {

/// Takes the last word off `line`.
std::string_view pop_word(std::string_view& line) {
  line = trim(line);
  const std::size_t space = line.find_last_of(" \t");
  const std::size_t first = space == std::string_view::npos ? 0 : space + 1;
  const std::string_view word = line.substr(first);
  line = trim(line.substr(0, first));
  return word;
}

int whole_number(std::string_view word, std::string_view what, const Place& place) {
  const std::optional<double> number = parse_number(word);
  if (!number || *number != std::floor(*number) || std::abs(*number) > 1e9) {
    fail(place, "the {} must be a whole number, not '{}'", what, word.substr(0, 40));
  }
  return static_cast<int>(*number);
}

/// The lines of a file that are not blank.
class FilledLines {
 public:
  FilledLines(std::string_view text, const std::string& file)
      : place(Place::in(file)), lines_(split_lines(text)) {}

  bool next(std::string_view& line) {
    while (place.line < std::ssize(lines_)) {
      line = trim(lines_[place.line++]);
      if (!line.empty()) return true;
    }
    return false;
  }

  Place place;  ///< Of the last line given.

 private:
  std::vector<std::string_view> lines_;
};

Grid read_map_header(FilledLines& lines) {
  std::optional<int> width;
  std::optional<int> height;
  std::string_view line;
  while (lines.next(line) && lower_case(line) != "map") {
    const std::string_view value = pop_word(line);
    const std::string key = lower_case(line);
    if (key == "width" || key == "height") {
      (key == "width" ? width : height) = whole_number(value, key, lines.place);
    } else if (key != "type") {
      fail(lines.place,
           "a Moving AI map starts with the lines 'type octile', 'height H', 'width W' and 'map'");
    }
  }
  if (!width || !height)
    fail(lines.place, "the map's header gives no {}", width ? "height" : "width");
  return {*width, *height, lines.place};
}

void read_map_row(std::string_view line, int row, Place place, Grid& grid) {
  for (int x = 0; x < std::min<std::ptrdiff_t>(std::ssize(line), grid.width()); ++x) {
    if (std::string_view(".GS").find(line[x]) != std::string_view::npos) continue;
    if (std::string_view("@OTW#").find(line[x]) == std::string_view::npos) {
      place.column = x + 1;
      fail(place,
           "unknown terrain: open cells are '.', 'G' or 'S', and walls '@', 'O', 'T', 'W' or '#'");
    }
    grid.set_wall({x, row});
  }
  if (std::ssize(line) != grid.width()) {
    fail(place, "this row has {} cells, but the header says that the width is {}", line.size(),
         grid.width());
  }
}

/// Without folders or extensions, in lower case: "maps/Den.map.scen" gives "den".
std::string map_name(std::string_view path) {
  std::string name = lower_case(path.substr(path.find_last_of("/\\") + 1));
  for (const std::string_view ending : {".scen", ".map"}) {
    if (name.ends_with(ending)) name.resize(name.size() - ending.size());
  }
  return name;
}

/// Reads from the right, since the map's path may hold spaces.
Query read_query(std::string_view line, const Place& place, const Grid& grid,
                 std::string_view map_path) {
  std::array<std::string_view, 8> words;
  for (auto word = words.rbegin(); word != words.rend(); ++word) *word = pop_word(line);
  if (line.empty()) {
    fail(place,
         "a query has 9 columns, parted by tabs or spaces: bucket, map, width, height, start x, "
         "start y, "
         "goal x, goal y and length");
  }
  const int width = whole_number(words[1], "width", place);
  const int height = whole_number(words[2], "height", place);
  if (width != grid.width() || height != grid.height()) {
    fail(place, "this query is for a map of {} by {} cells, but the map has {} by {}", width,
         height, grid.width(), grid.height());
  }
  const std::size_t after_bucket = std::min(line.find_first_of(" \t"), line.size());
  const std::string named(trim(fmt::format("{} {}", line.substr(after_bucket), words[0])));
  if (!map_path.empty() && map_name(named) != map_name(map_path)) {
    fail(place, "this query is for the map {}, not {}; if that is a copy, name this file {}.scen",
         named, map_path, map_path);
  }
  const auto cell = [&](int first, std::string_view role) {
    const Cell read{whole_number(words[first], "column", place),
                    whole_number(words[first + 1], "row", place)};
    require_open(grid, read, role, place);
    return read;
  };
  const std::optional<double> length = parse_number(words[7]);
  if (!length) fail(place, "the length must be a number, not '{}'", words[7].substr(0, 40));
  return {cell(3, "the start"), cell(5, "the goal"), *length, place.line};
}

}  // namespace

Grid parse_map(std::string_view text, const std::string& file) {
  if (trim(text).empty()) fail(Place::in(file), "the file is empty");
  FilledLines lines(text, file);
  Grid grid = read_map_header(lines);
  std::string_view line;
  for (int row = 0; row < grid.height(); ++row) {
    if (!lines.next(line)) {
      fail(lines.place, "the map ends after {} rows, but the header says that the height is {}",
           row, grid.height());
    }
    read_map_row(line, row, lines.place, grid);
  }
  if (lines.next(line))
    fail(lines.place, "the map has more rows than its height of {}", grid.height());
  return grid;
}

std::vector<Query> parse_queries(std::string_view text, const std::string& file, const Grid& grid,
                                 std::string_view map_path) {
  // A map and its queries that were renamed together still belong together.
  if (extension_of(map_path) != ".map" || map_name(file) == map_name(map_path)) map_path = {};
  FilledLines lines(text, file);
  std::string_view line;
  if (!lines.next(line)) fail(lines.place, "the file of queries is empty");
  std::vector<Query> queries;
  // The format's first version had no such line.
  if (!lower_case(line).starts_with("version"))
    queries.push_back(read_query(line, lines.place, grid, map_path));
  while (lines.next(line)) queries.push_back(read_query(line, lines.place, grid, map_path));
  return queries;
}

}  // namespace feelbench::movingai
