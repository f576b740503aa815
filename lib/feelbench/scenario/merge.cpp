#include "feelbench/scenario/merge.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"

namespace feelbench {
namespace {

bool key_is(const KeyPath& path, std::size_t from_end, std::string_view key) {
  return path.size() > from_end && path[path.size() - 1 - from_end] == key;
}

/// Whether the user chooses this object's keys, so that "model" among them means nothing.
bool holds_names(const KeyPath& path) {
  constexpr std::array kMaps{"params", "vars", "measures", "events", "routines"};
  return std::any_of(kMaps.begin(), kMaps.end(),
                     [&](const char* key) { return key_is(path, 0, key); });
}

std::string_view shape_of(const Json& object) {
  for (const std::string_view shape :
       {"box", "capsule", "convex", "circle", "sphere", "cylinder", "shapes"}) {
    if (find_given(object, shape) != nullptr) return shape;
  }
  return {};
}

bool changes_kind(const Json& base, const Json& over, const KeyPath& path) {
  if (key_is(path, 0, "body") || key_is(path, 1, "triggers")) {
    return !shape_of(base).empty() && !shape_of(over).empty() && shape_of(base) != shape_of(over);
  }
  const Json* before = find_given(base, "model");
  const Json* after = find_given(over, "model");
  // An actor, a state or any other thing may be named "model", and is then no text.
  if (before == nullptr || after == nullptr || !before->is_text()) return false;
  return !(*before == *after) && !holds_names(path);
}

/// Of two keys that say the same thing in different ways, the later one counts.
void drop_alternative(Json& base, const Json& over, std::string_view one, std::string_view other) {
  if (find_given(over, one) != nullptr) base.erase(other);
  if (find_given(over, other) != nullptr) base.erase(one);
}

/// The object that a bare value is short for.
Json spelled_out(std::string_view key, Json value) {
  if (value.is_object()) return value;
  const Place place = value.place;
  Json object = Json::object({{std::string(key), std::move(value), place}});
  object.place = place;
  return object;
}

bool takes_file_name(const KeyPath& path) {
  if (path.size() == 2) return path[0] == "world" && path[1] == "level";
  return path.size() == 3 && (path[0] == "actors" || path[0] == "links") &&
         (path[2] == "recording" || path[2] == "recorded_input");
}

/// The part of `over` whose keys `base` has too. A parameter counts as one value.
Json shared_keys(const Json& base, const Json& over, int depth_below_params = -1) {
  if (!base.is_object() || !over.is_object() || depth_below_params > 0) return over;
  Json shared = Json::object();
  shared.place = over.place;
  for (const auto& [key, value, place] : over.members()) {
    const int depth = depth_below_params == 0 ? 1 : key == "params" ? 0 : -1;
    if (const Json* earlier = base.find(key))
      shared.members().push_back({key, shared_keys(*earlier, value, depth), place});
  }
  return shared;
}

/// Variants are chosen after the merge, when they would undo what the later file says.
void merge_into_variants(Json& machine, const Json& over) {
  Json* variants = machine.find("variants");
  if (variants == nullptr || !variants->is_object()) return;
  for (Json::Member& variant : variants->members()) {
    if (variant.value.is_object()) merge(variant.value, shared_keys(variant.value, over), {});
  }
}

void merge_at(Json& base, Json over, KeyPath& path, bool append) {
  if (key_is(path, 1, "params") && !base.is_null() && !over.is_null() &&
      base.is_object() != over.is_object()) {
    base = spelled_out("value", std::move(base));
    over = spelled_out("value", std::move(over));
  }
  if (base.is_text() && over.is_object() && takes_file_name(path))
    base = spelled_out("file", std::move(base));
  if (append && base.is_list() && over.is_list() &&
      (path == KeyPath{"expect"} || path == KeyPath{"world", "solids"})) {
    for (Json& item : over.items()) base.push(std::move(item));
  } else if (!base.is_object() || !over.is_object()) {
    base = std::move(over);
  } else if (changes_kind(base, over, path)) {
    // Nulls that removed the old model's keys would be unknown keys of the new one.
    std::erase_if(over.members(), [](const auto& member) { return member.value.is_null(); });
    base = std::move(over);
  } else {
    if (path.size() == 3 && path[0] == "actors" && path[2] == "machine")
      merge_into_variants(base, over);
    if (path == KeyPath{"clock"}) drop_alternative(base, over, "seconds", "frames");
    if (path.size() == 2 && path[0] == "actors") drop_alternative(base, over, "position", "cell");
    std::map<std::string, std::size_t> indices;
    for (std::size_t i = 0; i < base.members().size(); ++i)
      indices.emplace(base.members()[i].key, i);
    for (Json::Member& member : over.members()) {
      const auto present = indices.find(member.key);
      if (present == indices.end()) {
        base.members().push_back(std::move(member));
        continue;
      }
      path.push_back(member.key);
      merge_at(base.members()[present->second].value, std::move(member.value), path, append);
      path.pop_back();
    }
  }
}

void check_format(const Json& document) {
  if (!document.is_object()) {
    fail(document.place, "a scenario is a JSON object, but this is {}",
         Json::describe(document.kind()));
  }
  const Json* format = find_given(document, "format");
  if (format != nullptr && format->is_number() && format->number() > kFormat) {
    fail(format->place, "this file has format {}, but this feelbench reads format {}: upgrade it",
         format->number(), kFormat);
  }
}

/// Merges a document with the files that it extends, depth first.
class ExtendsMerger {
 public:
  explicit ExtendsMerger(FileStore& files) : files_(files) {}

  void add(Json document) {
    check_format(document);
    const std::string file = document.place.file ? *document.place.file : "";
    open_.push_back(resolve_path("", file));
    if (const Json* parents = find_given(document, "extends")) {
      for (const Json& parent : parents->is_list() ? parents->items() : std::vector{*parents})
        add_file(parent.source());
    }
    open_.pop_back();
    document.erase("extends");
    const Place place = document.place;
    merge(merged_, std::move(document), {}, true);
    merged_.place = place;
  }

  Json take() { return std::move(merged_); }

 private:
  void add_file(const SourceText& name) {
    const std::string path = resolve_path(name.place.file ? *name.place.file : "", name.text);
    if (std::find(open_.begin(), open_.end(), path) != open_.end())
      fail(name.place, "`extends` goes round in a cycle: {} -> {}", join(open_, " -> "), path);
    if (std::ssize(open_) >= limits::kNesting)
      fail(name.place, "`extends` is nested past the limit of {} files", limits::kNesting);
    if (added_.insert(real_path(path)).second)
      add(Json::parse(files_.text(path, name.place), path));
  }

  FileStore& files_;
  std::vector<std::string> open_;
  std::set<std::string> added_;  ///< With links followed.
  Json merged_;
};

}  // namespace

void merge(Json& base, Json over, KeyPath path, bool append) {
  merge_at(base, std::move(over), path, append);
}

Json merge_extended(Json document, FileStore& files) {
  ExtendsMerger merger(files);
  merger.add(std::move(document));
  return merger.take();
}

}  // namespace feelbench
