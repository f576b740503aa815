// JSON to and from text: the only source file that includes nlohmann/json.

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/base/utf8.hpp"
#include "feelbench/settings/json.hpp"
#include "feelbench/settings/lazy_json.hpp"

namespace feelbench {
namespace {

/// An iterator whose position is kept outside the parser, so that it can be read and moved on.
struct Reader {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return **at; }
  Reader& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const Reader& other) const { return *at == *other.at; }

  const char** at;
};

/// The offset of the bracket that closes the list whose items start at `at`, or npos.
std::size_t end_of_list(std::string_view text, std::size_t at) {
  bool quoted = false;
  for (int depth = 1; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') {
      quoted = !quoted;
    } else if (quoted) {
      at += letter == '\\' ? 1 : 0;
    } else if (letter == '[') {
      ++depth;
    } else if (letter == ']' && --depth == 0) {
      return at;
    } else if (letter == '/') {
      at = text.substr(at).starts_with("/*") ? text.find("*/", at + 2)
                                             : text.find_first_of("\r\n", at);
      if (at == std::string_view::npos) break;
      at += text[at] == '*' ? 1 : 0;
    }
  }
  return std::string_view::npos;
}

/// Causes that the parser only calls an invalid literal.
std::string_view describe_non_json(std::string_view text) {
  if (text.starts_with("```")) return "this is a Markdown fence; delete it";
  if (text.starts_with('<')) return "this looks like XML";
  if (text.starts_with('\'')) return "text takes double quotes";
  if (text.starts_with("NaN") || text.starts_with("Infinity")) return "numbers must be finite";
  if (text.starts_with("True") || text.starts_with("False") || text.starts_with("None"))
    return "write true, false and null";
  return describe_lookalike(text);
}

/// About how many values there are, known before they take sixty times the memory of their text.
std::int64_t commas_outside_quotes(std::string_view text) {
  std::int64_t commas = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') quoted = !quoted;
    if (text[at] == ',' && !quoted) ++commas;
    if (text[at] == '\\') ++at;
  }
  return commas;
}

[[noreturn]] void refuse_value_count(const Place& place) {
  fail(place, "the file holds more than the limit of {} values", limits::kJsonValues);
}

/// Builds a tree from the parser's events, finding where each value was written.
class TreeBuilder {
 public:
  TreeBuilder(std::string_view text, const std::string& file, LazyKeys lazy = {})
      : text_(text), read_to_(text.data()), place_(Place::in(file, 1, 1)), lazy_(lazy) {
    if (text.starts_with("\xEF\xBB\xBF")) cursor_ = counted_ = 3;
  }

  /// For a list that was left empty. Its items go to `visit`, and are not kept.
  TreeBuilder(std::string_view text, const Json& list, LazyKeys lazy,
              const FunctionRef<void(const Json&)>& visit)
      : text_(text.substr(0, list.end)),
        read_to_(text.data() + list.begin),
        start_(list.begin),
        cursor_(list.begin),
        counted_(list.begin),
        place_(list.place),
        lazy_(lazy),
        visit_(&visit) {}

  Json parse() {
    const char* end = text_.data() + text_.size();
    nlohmann::json::sax_parse(Reader{&read_to_}, Reader{&end}, this,
                              nlohmann::json::input_format_t::json, true, true);
    return std::move(root_);
  }

  bool null() { return add({}); }
  bool boolean(bool flag) { return add(flag); }
  bool number_integer(std::int64_t number) { return add(number); }
  bool number_unsigned(std::uint64_t number) { return add(number); }
  bool number_float(double number, const std::string& /*digits*/) { return add(number); }
  bool string(std::string& text) { return add(text); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return add(Json::object()); }
  bool end_array() { return close(); }

  bool start_array(std::size_t /*size*/) {
    const bool is_lazy =
        !open_.empty() && open_.back()->is_object() &&
        std::find(lazy_.begin(), lazy_.end(), open_.back()->members().back().key) != lazy_.end();
    add(Json::list());
    // A list that never closes is parsed here, which finds what is wrong with it.
    const std::size_t end = is_lazy ? end_of_list(text_, read()) : std::string_view::npos;
    if (end != std::string_view::npos) read_to_ = text_.data() + end;
    return true;
  }

  bool key(std::string& key) {
    open_.back()->members().push_back({key, {}, place_at(token_start())});
    cursor_ = read();
    return true;
  }

  bool end_object() {
    std::vector<const Json::Member*> sorted;
    for (const Json::Member& member : open_.back()->members()) sorted.push_back(&member);
    std::stable_sort(sorted.begin(), sorted.end(),
                     [](auto* a, auto* b) { return a->key < b->key; });
    const auto twin = std::adjacent_find(sorted.begin(), sorted.end(),
                                         [](auto* a, auto* b) { return a->key == b->key; });
    if (twin != sorted.end()) {
      fail(twin[1]->place, "the key '{}' is repeated; it is already on line {}", twin[0]->key,
           twin[0]->place.line);
    }
    return close();
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) {
    const std::size_t at = std::min(start_ + (position > 0 ? position - 1 : 0), text_.size());
    const std::string_view gap = trim(text_.substr(cursor_, std::max(at, cursor_) - cursor_));
    if (trim(text_).empty()) fail(place_at(0), "the file is empty");
    if (at < text_.size() && (text_[at] == '}' || text_[at] == ']') && gap.starts_with(',')) {
      fail(place_at(static_cast<std::size_t>(gap.data() - text_.data())),
           "invalid JSON: a comma may not come before '{}'", text_[at]);
    }
    if (const std::string_view cause = describe_non_json(text_.substr(at)); !cause.empty())
      fail(place_at(at), "invalid JSON: {}", cause);
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    fail(place_at(at), "invalid JSON: {}", cause.substr(0, cause.find("; last read")));
  }

 private:
  [[nodiscard]] std::size_t read() const {
    return static_cast<std::size_t>(read_to_ - text_.data());
  }

  /// Skips the spaces, separators and comments that follow the last token.
  [[nodiscard]] std::size_t token_start() const {
    std::size_t at = cursor_;
    for (;;) {
      at = text_.find_first_not_of(" \t\r\n,:", at);
      if (text_[at] != '/') return at;
      at = text_[at + 1] == '/' ? text_.find_first_of("\r\n", at) : text_.find("*/", at + 2) + 2;
    }
  }

  Place place_at(std::size_t offset) {
    for (; counted_ < offset; ++counted_) {
      const char letter = text_[counted_];
      if (letter == '\n' || (letter == '\r' && !text_.substr(counted_).starts_with("\r\n"))) {
        ++place_.line;
        place_.column = 1;
      } else if ((static_cast<unsigned char>(letter) & 0xC0U) != 0x80U) {
        ++place_.column;
      }
    }
    return place_;
  }

  bool add(Json value) {
    const std::size_t start = token_start();
    // The parser reads one character past a number.
    cursor_ = value.is_number()
                  ? std::min(text_.find_first_not_of("+-.0123456789eE", start), read())
                  : read();
    value.place = place_at(start);
    value.begin = static_cast<std::uint32_t>(start);
    value.end = static_cast<std::uint32_t>(cursor_);
    if (++values_ > limits::kJsonValues) refuse_value_count(value.place);
    Json& added = open_.empty()             ? root_
                  : open_.back()->is_list() ? open_.back()->items().emplace_back()
                                            : open_.back()->members().back().value;
    added = std::move(value);
    if (added.is_list() || added.is_object()) open_.push_back(&added);
    if (open_.size() > limits::kNesting) {
      fail(added.place, "nesting is deeper than the limit of {}", limits::kNesting);
    }
    hand_over_item();
    return true;
  }

  void hand_over_item() {
    if (visit_ == nullptr || open_.size() != 1 || root_.items().empty()) return;
    (*visit_)(root_.items().back());
    root_.items().clear();
    values_ = 0;
  }

  bool close() {
    cursor_ = read();
    open_.back()->end = static_cast<std::uint32_t>(cursor_);
    open_.pop_back();
    hand_over_item();
    return true;
  }

  std::string_view text_;
  const char* read_to_;
  std::size_t start_ = 0;    ///< Where the parser began.
  std::size_t cursor_ = 0;   ///< The end of the last token.
  std::size_t counted_ = 0;  ///< The offset that `place_` describes.
  Place place_;
  LazyKeys lazy_;
  const FunctionRef<void(const Json&)>* visit_ = nullptr;
  std::int64_t values_ = 0;
  Json root_;
  std::vector<Json*> open_;
};

void write_quoted(std::string& out, const std::string& text) {
  out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// `indent` is negative for one line.
void write(std::string& out, const Json& value, int indent) {
  constexpr std::size_t kWidth = 100;
  if (value.is_null()) out += "null";
  if (value.is_flag()) out += value.flag() ? "true" : "false";
  if (value.is_number()) append_number(out, value.number());
  if (value.is_text()) write_quoted(out, value.text());
  if (!value.is_list() && !value.is_object()) return;

  const std::size_t count = value.is_list() ? value.items().size() : value.members().size();
  if (indent > 0 && count < kWidth) {
    const std::size_t start = out.size();
    write(out, value, -1);
    if (out.size() - out.rfind('\n') <= kWidth) return;
    out.resize(start);
  }
  const bool spread = indent >= 0 && count > 0;
  const auto new_line = [&](int spaces) {
    out.append("\n").append(static_cast<std::size_t>(spaces), ' ');
  };
  out += value.is_list() ? '[' : '{';
  for (std::size_t i = 0; i < count; ++i) {
    if (i > 0) out += spread ? "," : ", ";
    if (spread) new_line(indent + 2);
    if (value.is_object()) {
      write_quoted(out, value.members()[i].key);
      out += ": ";
    }
    write(out, value.is_list() ? value.items()[i] : value.members()[i].value,
          spread ? indent + 2 : -1);
  }
  if (spread) new_line(indent);
  out += value.is_list() ? ']' : '}';
}

}  // namespace

Json Json::parse(std::string_view text, const std::string& file) {
  if (std::ssize(text) > limits::kJsonValues && commas_outside_quotes(text) > limits::kJsonValues)
    refuse_value_count(Place::in(file));
  return TreeBuilder(text, file).parse();
}

Json parse_lazily(std::string_view text, const std::string& file, LazyKeys keys) {
  return TreeBuilder(text, file, keys).parse();
}

void for_each_lazy_item(std::string_view text, const Json& list, LazyKeys keys,
                        FunctionRef<void(const Json&)> visit) {
  for (const Json& item : list.items()) visit(item);
  const bool was_skipped = list.items().empty() && list.end > list.begin + 2;
  if (was_skipped) TreeBuilder(text, list, keys, visit).parse();
}

std::string Json::dump(bool pretty) const {
  std::string out;
  write(out, *this, pretty ? 0 : -1);
  return out;
}

}  // namespace feelbench
