#include "feelbench/scenario/overwrite.hpp"

#include <algorithm>
#include <fstream>
#include <initializer_list>

#include "feelbench/base/output_file.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/scenario/machine_file.hpp"

namespace feelbench {
namespace {

using Words = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view word, Words words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// A file that would be replaced. Its two ends are enough to tell most formats' origin.
class ExistingFile {
 public:
  explicit ExistingFile(const std::string& path) : path_(path), extension_(extension_of(path)) {
    constexpr std::uintmax_t kEndBytes = 1U << 20U;
    const std::uintmax_t size = file_size(platform::to_path(path));
    head_.resize(std::min(size, kEndBytes));
    tail_ = head_;
    std::ifstream file(platform::to_path(path), std::ios::binary);
    readable_ = file.read(head_.data(), std::ssize(head_))
                    .seekg(-std::ssize(tail_), std::ios::end)
                    .read(tail_.data(), std::ssize(tail_))
                    .good();
  }

  /// Whether feelbench wrote it, or it is not even in the format of its name.
  [[nodiscard]] bool is_replaceable(Output output) const {
    if (!readable_) return false;
    if (begins_with_mark()) return true;
    if (is_one_of(extension_, {".csv", ""})) return is_own_table();
    if (extension_ == ".jsonl") return is_own_json_lines();
    if (extension_ == ".json") return is_own_json(output);
    if (is_one_of(extension_, {".png", ".svg", ".pdf"})) {
      const bool is_picture = has("\x89PNG") || has("\xFF\xD8") || has("<svg") || has("%PDF");
      return !is_picture || has("matplotlib.org");
    }
    if (is_one_of(extension_, {".html", ".htm"})) return !has("<") || has("feelbench</title>");
    if (is_one_of(extension_, {".xml", ".scxml"})) {
      return !has("<") || has("<testsuite name=\"feelbench\"") ||
             (output == Output::machine && is_own_machine());
    }
    if (extension_ == ".md") return head_.starts_with("```mermaid") && is_one_code_block();
    // Nothing is kept by hand in these, and scenarios cannot name them.
    return is_one_of(extension_,
                     {".parquet", ".arrow", ".feather", ".dot", ".gv", ".mmd", ".mermaid"});
  }

 private:
  [[nodiscard]] bool has(std::string_view text) const {
    return head_.find(text) != std::string::npos || tail_.find(text) != std::string::npos;
  }

  [[nodiscard]] std::string_view first_line() const {
    return std::string_view(head_).substr(0, head_.find('\n'));
  }

  [[nodiscard]] bool begins_with_mark() const {
    constexpr std::size_t kHeadingBytes = 200;
    return head_.find("Written by feelbench") < kHeadingBytes;
  }

  [[nodiscard]] bool is_one_code_block() const {
    return head_.find("\n```") + std::string_view("\n```\n").size() == head_.size();
  }

  /// A trace's channels all bear their owner's name. A recording has bare ones, such as x and y.
  static bool is_channel(std::string_view name) {
    return name == "frame" || name == "time" ||
           (name.find('.') != std::string_view::npos &&
            !is_one_of(name.substr(0, name.find('.')), {"pos", "position", "vel", "input"}));
  }

  [[nodiscard]] bool is_own_table() const {
    if (extension_.empty() && (has("<testsuite name=\"feelbench\"") || has("feelbench</title>")))
      return true;
    if (first_line().ends_with("passed,error")) return true;
    const std::vector<std::string_view> names = split(first_line(), ',');
    if (names.size() > 1 && std::all_of(names.begin(), names.end(), is_channel)) return true;
    // One line holds no recording, but a script may have no extension.
    return split_lines(trim(head_)).size() <= 1 && !extension_.empty();
  }

  [[nodiscard]] bool is_own_json_lines() const try {
    const Json row = Json::parse(first_line(), path_);
    return std::all_of(row.members().begin(), row.members().end(),
                       [](const Json::Member& member) { return is_channel(member.key); });
  } catch (const Error&) {
    return !has("{");
  }

  [[nodiscard]] bool is_own_machine() const try {
    FileStore files;
    const Json machine = load_machine({path_, {}}, files);
    return format_machine(machine, extension_.substr(1)) == files.texts().begin()->second;
  } catch (const Error&) {
    return false;
  }

  [[nodiscard]] bool is_own_json(Output output) const try {
    const std::string text = read_text(path_);
    const Json document = Json::parse(text, path_);
    // A comment or a change of layout shows that somebody has worked on it.
    if (document.dump(true) + "\n" != text) return false;
    const auto has_key = [&](std::string_view key) { return document.find(key) != nullptr; };
    const auto says = [&](std::string_view key, std::string_view start) {
      const Json* value = document.find(key);
      return value != nullptr && value->is_text() && value->text().starts_with(start);
    };
    const bool is_schema = says("title", "feelbench scenario");
    const bool is_solution = says("description", "Input with which ");
    const bool is_map = has_key("title") && has_key("map");
    if (is_schema || is_solution || is_map) return true;
    if (output == Output::machine) return is_own_machine();
    const Words input_keys{"actors", "extends", "clock",  "world",  "params",
                           "states", "update",  "layers", "levels", "expect"};
    return output == Output::values && document.is_object() &&
           std::none_of(input_keys.begin(), input_keys.end(), has_key) && holds_numbers(document);
  } catch (const Error&) {
    return false;
  }

  static bool holds_numbers(const Json& value) {
    if (value.is_list())
      return std::all_of(value.items().begin(), value.items().end(), holds_numbers);
    if (!value.is_object()) return value.is_number() || value.is_flag();
    return std::all_of(value.members().begin(), value.members().end(),
                       [](const Json::Member& member) { return holds_numbers(member.value); });
  }

  std::string path_;
  std::string extension_;
  std::string head_;
  std::string tail_;
  bool readable_ = false;
};

}  // namespace

void check_may_replace(const std::string& path, bool force, const FileStore* inputs,
                       Output output) {
  std::error_code absent;
  const std::filesystem::path named = platform::to_path(path);
  if (!is_regular_file(named, absent)) return;
  for (const std::string& input :
       inputs != nullptr ? inputs->paths() : std::vector<std::string>{}) {
    if (equivalent(platform::to_path(input), named, absent))
      fail(Place::in(path), "writing would replace this file, which is an input; name another");
  }
  check_writable(path);
  if (force || file_size(named, absent) == 0) return;
  if (!ExistingFile(real_path(path)).is_replaceable(output)) {
    fail(Place::in(path),
         "this file exists, and is not one that feelbench wrote; name another, or replace it with "
         "--force (in Python, force=True)");
  }
}

}  // namespace feelbench
