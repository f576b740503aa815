#include "feelbench/settings/json.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace feelbench {

Json::Json() = default;
Json::Json(bool flag) : kind_(Kind::flag), number_(flag ? 1 : 0) {}
Json::Json(double number)
    : kind_(std::isfinite(number) ? Kind::number : Kind::null),
      number_(std::isfinite(number) ? number : 0) {}
Json::Json(std::string text) : kind_(Kind::text), text_(std::move(text)) {}
Json::Json(std::string_view text) : kind_(Kind::text), text_(text) {}
Json::Json(const char* text) : kind_(Kind::text), text_(text) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json Json::list(std::initializer_list<Json> items) {
  Json value;
  value.kind_ = Kind::list;
  value.items_ = items;
  return value;
}

Json Json::object(std::initializer_list<Member> members) {
  Json value;
  value.kind_ = Kind::object;
  value.members_ = members;
  return value;
}

std::string_view Json::describe(Kind kind) {
  switch (kind) {
    case Kind::flag:
      return "true or false";
    case Kind::number:
      return "a number";
    case Kind::text:
      return "text";
    case Kind::list:
      return "a list";
    case Kind::object:
      return "an object";
    default:
      return "null";
  }
}

void Json::expect(Kind kind) const {
  if (kind_ != kind) fail(place, "expected {}, but found {}", describe(kind), describe(kind_));
}

bool Json::flag() const {
  expect(Kind::flag);
  return number_ != 0;
}

double Json::number() const {
  expect(Kind::number);
  return number_;
}

std::int64_t Json::integer() const {
  if (std::floor(number()) != number_ || std::abs(number_) > 0x1p53) {
    fail(place, "expected a whole number, but found {}", number_);
  }
  return static_cast<std::int64_t>(number_);
}

const std::string& Json::text() const {
  expect(Kind::text);
  return text_;
}

SourceText Json::source() const {
  // The text starts after its opening quote.
  return {text(), {place.file, place.line, place.column > 0 ? place.column + 1 : 0}};
}

const std::vector<Json>& Json::items() const {
  expect(Kind::list);
  return items_;
}

std::vector<Json>& Json::items() {
  expect(Kind::list);
  return items_;
}

const std::vector<Json::Member>& Json::members() const {
  expect(Kind::object);
  return members_;
}

std::vector<Json::Member>& Json::members() {
  expect(Kind::object);
  return members_;
}

const Json& Json::at(std::string_view key) const {
  expect(Kind::object);
  const Json* value = find(key);
  if (value == nullptr) fail(place, "the key '{}' is missing", key);
  return *value;
}

const Json* Json::find(std::string_view key) const {
  for (const Member& member : members_) {
    if (member.key == key) return &member.value;
  }
  return nullptr;
}

Json* Json::find(std::string_view key) { return const_cast<Json*>(std::as_const(*this).find(key)); }

Json& Json::operator[](std::string_view key) {
  if (is_null()) kind_ = Kind::object;
  if (Json* value = find(key)) return *value;
  members().push_back({std::string(key), {}, place});
  members_.back().value.place = place;
  return members_.back().value;
}

void Json::erase(std::string_view key) {
  std::erase_if(members_, [&](const Member& member) { return member.key == key; });
}

Json& Json::push(Json item) {
  if (is_null()) kind_ = Kind::list;
  return items().emplace_back(std::move(item));
}

bool Json::operator==(const Json& other) const {
  const auto shared = [&](const Member& member) {
    const Json* twin = other.find(member.key);
    return twin != nullptr && *twin == member.value;
  };
  return kind_ == other.kind_ && number_ == other.number_ && text_ == other.text_ &&
         items_ == other.items_ && members_.size() == other.members_.size() &&
         std::all_of(members_.begin(), members_.end(), shared);
}

}  // namespace feelbench
