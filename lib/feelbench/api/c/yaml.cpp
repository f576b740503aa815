#include <yaml.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "feelbench/api/c/feelbench_c.h"
#include "feelbench/api/c/guard.hpp"
#include "feelbench/base/error.hpp"
#include "feelbench/base/limits.hpp"

namespace {

/// libyaml counts characters, and a value is replaced by its bytes. Marks come almost in order.
class ByteFinder {
 public:
  explicit ByteFinder(std::string_view text) : text_(text) {}

  std::int32_t at(const yaml_mark_t& mark) {
    for (; letter_ < mark.index && byte_ < text_.size(); ++letter_) {
      for (++byte_; continues(); ++byte_) {
      }
    }
    for (; letter_ > mark.index; --letter_) {
      for (--byte_; continues(); --byte_) {
      }
    }
    return static_cast<std::int32_t>(byte_);
  }

 private:
  [[nodiscard]] bool continues() const {
    return byte_ < text_.size() && (static_cast<unsigned char>(text_[byte_]) & 0xC0U) == 0x80;
  }

  std::string_view text_;
  std::size_t letter_ = 0;
  std::size_t byte_ = 0;
};

}  // namespace

std::int32_t fb_parse_yaml(const char* text, std::int32_t length, FbYaml* parsed) {
  thread_local std::vector<FbYamlEvent> events;
  thread_local std::string values;
  return feelbench::guarded([&] {
    events.clear();
    values.clear();
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> closer(&parser,
                                                                          yaml_parser_delete);
    const auto size = static_cast<std::size_t>(length);
    yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text), size);
    ByteFinder bytes({text, size});
    int depth = 0;
    for (bool ended = false; !ended;) {
      yaml_event_t event;
      if (yaml_parser_parse(&parser, &event) == 0) {
        parsed->error_line = static_cast<std::int32_t>(parser.problem_mark.line);
        feelbench::fail({}, "{}", parser.problem != nullptr ? parser.problem : "it is no YAML");
      }
      const auto add = [&](FbYamlKind kind, std::string_view value = {}) {
        const auto begin = static_cast<std::int32_t>(values.size());
        values += value;
        events.push_back({kind, static_cast<std::int32_t>(event.start_mark.line),
                          bytes.at(event.start_mark), bytes.at(event.end_mark), begin,
                          static_cast<std::int32_t>(values.size())});
        depth += kind == FB_END ? -1 : kind == FB_SCALAR ? 0 : 1;
      };
      if (event.type == YAML_SCALAR_EVENT)
        add(FB_SCALAR,
            {reinterpret_cast<char*>(event.data.scalar.value), event.data.scalar.length});
      if (event.type == YAML_ALIAS_EVENT) add(FB_SCALAR);
      if (event.type == YAML_MAPPING_START_EVENT) add(FB_MAPPING);
      if (event.type == YAML_SEQUENCE_START_EVENT) add(FB_SEQUENCE);
      if (event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT)
        add(FB_END);
      ended = event.type == YAML_STREAM_END_EVENT;
      parsed->error_line = static_cast<std::int32_t>(event.start_mark.line);
      yaml_event_delete(&event);
      if (depth > feelbench::limits::kNesting)
        feelbench::fail({}, "it is nested past the limit of {}", feelbench::limits::kNesting);
    }
    parsed->events = events.data();
    parsed->values = values.data();
    return static_cast<std::int32_t>(events.size());
  });
}

std::uint64_t fb_hash(const char* text, std::int32_t length) {
  return XXH64(text, static_cast<std::size_t>(length), 0);
}
