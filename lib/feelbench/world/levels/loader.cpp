#include "feelbench/world/levels/loader.hpp"

#include <array>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/settings/lazy_json.hpp"

namespace feelbench::levels {
namespace {

constexpr int kLargestCoordinate = 1'000'000'000;

constexpr auto kLongLists = std::to_array<std::string_view>(
    {"data", "chunks", "objects", "levels", "intGridCsv", "gridTiles", "autoLayerTiles",
     "entityInstances", "autoRuleGroups"});

std::int64_t integer_between(const Json& value, std::int64_t least, std::int64_t most) {
  const std::int64_t number = value.integer();
  if (number < least || number > most) {
    fail(value.place, "expected a whole number from {} to {}, but found {}", least, most, number);
  }
  return number;
}

}  // namespace

Json Loader::document(const SourceText& path) const {
  const std::string& text = files_.text(path.text, path.place);
  return trim(text).starts_with('<') ? tiled_xml_to_json(text, path.text)
                                     : parse_lazily(text, path.text, kLongLists);
}

bool Loader::exists(const std::string& path) const {
  try {
    files_.text(path);
    return true;
  } catch (const Error&) {
    return false;
  }
}

void Loader::for_each_item(const Json* list, FunctionRef<void(const Json&)> visit) const {
  if (list == nullptr) return;
  const bool has_text = list->end > list->begin;
  for_each_lazy_item(has_text ? std::string_view(files_.text(*list->place.file)) : "", *list,
                     kLongLists, visit);
}

void Loader::reserve(std::int64_t bytes, const Place& place, std::string_view what) {
  if (bytes > limits::kUnpackedLayerBytes - bytes_) {
    fail(place, "with {}, the level passes the limit of {} MiB on its unpacked size", what,
         limits::kUnpackedLayerBytes >> 20);
  }
  bytes_ += bytes;
}

SourceText named_file(const Json& path) {
  return {resolve_path(*path.place.file, path.text()), path.place};
}

std::string text_or_empty(const Json& object, std::string_view key) {
  const Json* value = find_given(object, key);
  return value != nullptr ? value->text() : "";
}

bool flag_or(const Json& object, std::string_view key, bool fallback) {
  const Json* value = find_given(object, key);
  return value == nullptr ? fallback : value->is_number() ? value->number() != 0 : value->flag();
}

const std::vector<Json>& list_or_empty(const Json& object, std::string_view key) {
  static const std::vector<Json> none;
  const Json* value = find_given(object, key);
  return value != nullptr ? value->items() : none;
}

Vec3 pair_of(const Json& object, std::string_view x, std::string_view y) {
  const auto part = [&](std::string_view key) {
    const Json* value = find_given(object, key);
    return value != nullptr ? coordinate(*value) : 0;
  };
  return {part(x), part(y)};
}

double coordinate(const Json& value) {
  if (std::abs(value.number()) > kLargestCoordinate) {
    fail(value.place, "{} is past the limit of {} for a coordinate", value.number(),
         kLargestCoordinate);
  }
  return value.number();
}

int whole_number(const Json& value, int least) {
  return static_cast<int>(integer_between(value, least, kLargestCoordinate));
}

void set_json_property(Labels& labels, const std::string& name, const Json& value) {
  const auto as_text = [](const Json& item) { return item.is_text() ? item.text() : item.dump(); };
  if (value.is_object()) {
    for (const Json::Member& member : value.members())
      set_json_property(labels, member.key, member.value);
  } else if (value.is_list()) {
    for (const Json& item : value.items()) {
      if (item.is_text() || item.is_number()) labels.properties.push_back({name, as_text(item)});
    }
  } else if (!value.is_null()) {
    labels.set({name, as_text(value)});
  }
}

std::uint32_t cell_value(const Json& value) {
  return static_cast<std::uint32_t>(integer_between(value, 0, UINT32_MAX));
}

}  // namespace feelbench::levels
