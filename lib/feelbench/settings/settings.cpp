#include "feelbench/settings/settings.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/base/files.hpp"
#include "feelbench/base/text.hpp"

namespace feelbench {
namespace {

using Kind = Json::Kind;

// Null is always allowed, since it removes a key that `extends` brought.
Json type_or_null(std::string_view type) { return Json::list({type, "null"}); }

/// A number may also be written as an expression, which is text.
void describe_number(Json& schema, const Range& range, std::string_view type = "number") {
  schema["type"] = Json::list({type, "string", "null"});
  if (range.min > -kInfinity)
    schema[range.excludes_min ? "exclusiveMinimum" : "minimum"] = range.min;
  if (range.max < kInfinity) schema["maximum"] = range.max;
  if (!range.unit.empty()) schema["x-unit"] = range.unit;
}

std::string allowed_values(const Range& range) {
  if (range.min == -kInfinity) return fmt::format("at most {}", range.max);
  if (range.max == kInfinity) {
    return fmt::format("{} {}", range.excludes_min ? "more than" : "at least", range.min);
  }
  return range.excludes_min ? fmt::format("more than {} and at most {}", range.min, range.max)
                            : fmt::format("from {} to {}", range.min, range.max);
}

std::vector<const Json::Member*> members_of(const Json& object, bool file_order) {
  std::vector<const Json::Member*> members;
  for (const Json::Member& member : object.members()) {
    if (!member.value.is_null()) members.push_back(&member);
  }
  if (!file_order) {
    std::sort(members.begin(), members.end(), [](auto* a, auto* b) { return a->key < b->key; });
  }
  return members;
}

}  // namespace

Setting::Setting(const Json& value, SettingsContext& context, std::string_view path)
    : value_(&value), context_(&context), key_(path) {}

Setting::Setting(Json& schema, SettingsContext& context) : schema_(&schema), context_(&context) {}

Setting::Setting(const Setting& parent, std::string_view key, const Json* value, Json* schema)
    : value_(value), schema_(schema), context_(parent.context_), parent_(&parent), key_(key) {}

Json Setting::describe(FunctionRef<void(Setting&)> declare) {
  SettingsContext context;
  Json schema = Json::object({{"$schema", "https://json-schema.org/draft/2020-12/schema"}});
  Setting top(schema, context);
  declare(top);
  if (!context.definitions.is_null()) schema["$defs"] = std::move(context.definitions);
  return schema;
}

const Place& Setting::place() const {
  static const Place nowhere;
  return value_ != nullptr ? value_->place : parent_ != nullptr ? parent_->place() : nowhere;
}

std::string Setting::path() const {
  const std::string above = parent_ != nullptr ? parent_->path() : "";
  if (index_ >= 0) return fmt::format("{}[{}]", above, index_);
  return above.empty() ? std::string(key_) : fmt::format("{}.{}", above, key_);
}

void Setting::check(bool holds, std::string_view cause) const {
  if (holds || describing()) return;
  const std::string name = path();
  fail(place(), "{}{}{}", name, name.empty() ? "" : ": ", cause);
}

void Setting::expect(Kind kind) const {
  if (value_->kind() == kind) return;
  check(false, fmt::format("expected {}, but found {}", Json::describe(kind),
                           Json::describe(value_->kind())));
}

double Setting::read_number(const Range& range) const {
  const bool computed = value_->is_text() && context_->evaluate;
  if (!computed) expect(Kind::number);
  const double number = computed ? context_->evaluate(value_->source()) : value_->number();
  if (number < range.min || number > range.max || (range.excludes_min && number == range.min)) {
    check(false, fmt::format("must be {}, but is {}", allowed_values(range), number));
  }
  if (context_->observe) context_->observe(*this, number, range);
  return number;
}

void Setting::number(double& out, Range range) {
  if (schema_ != nullptr) {
    describe_number(*schema_, range);
    if (std::isfinite(out)) (*schema_)["default"] = out;
  }
  if (value_ != nullptr) out = read_number(range);
}

void Setting::number(std::optional<double>& out, Range range) {
  if (schema_ != nullptr) describe_number(*schema_, range);
  if (value_ != nullptr) out = read_number(range);
}

void Setting::integer(std::int64_t& out, Range range) {
  if (schema_ != nullptr) {
    describe_number(*schema_, range, "integer");
    const auto initial = static_cast<double>(out);
    if (initial >= range.min && initial <= range.max) (*schema_)["default"] = out;
  }
  if (value_ == nullptr) return;
  range.min = std::max(range.min, -0x1p53);
  const double number = read_number(range);
  if (std::floor(number) != number || number > 0x1p53) {
    check(false, fmt::format("must be a whole number up to 2^53, but is {}", number));
  }
  out = static_cast<std::int64_t>(number);
}

void Setting::integer(int& out, Range range) {
  if (!describing()) {
    range.min = std::max<double>(range.min, std::numeric_limits<int>::min());
    range.max = std::min<double>(range.max, std::numeric_limits<int>::max());
  }
  std::int64_t wide = out;
  integer(wide, range);
  out = static_cast<int>(wide);
}

void Setting::flag(bool& out) {
  if (schema_ != nullptr) {
    (*schema_)["type"] = Json::list({"boolean", "number", "string", "null"});
    (*schema_)["default"] = out;
  }
  if (value_ == nullptr) return;
  // A number or an expression lets a sweep or a parameter switch the flag.
  if (value_->is_number() || (value_->is_text() && context_->evaluate)) {
    out = read_number(between(0, 1)) != 0;
    return;
  }
  expect(Kind::flag);
  out = value_->flag();
  if (context_->observe) context_->observe(*this, out ? 1 : 0, between(0, 1));
}

void Setting::text(SourceText& out) {
  if (schema_ != nullptr) {
    (*schema_)["type"] = type_or_null("string");
    if (!out.text.empty()) (*schema_)["default"] = out.text;
  }
  if (value_ == nullptr) return;
  expect(Kind::text);
  out = value_->source();
}

void Setting::text(std::string& out) {
  SourceText source{out, {}};
  text(source);
  out = std::move(source.text);
}

void Setting::texts(std::vector<SourceText>& out) {
  if (schema_ != nullptr) {
    (*schema_)["type"] = Json::list({"array", "string", "null"});
    (*schema_)["items"]["type"] = "string";
  }
  if (value_ == nullptr) return;
  out.clear();
  const auto read_one = [&](Setting& item) { item.text(out.emplace_back()); };
  if (value_->is_text()) {
    read_one(*this);
  } else {
    list(read_one);
  }
}

void Setting::expression(SourceText& out) {
  if (schema_ != nullptr) (*schema_)["type"] = Json::list({"string", "number", "boolean", "null"});
  if (value_ == nullptr) return;
  if (value_->is_number() || value_->is_flag()) {
    out = {value_->dump(), value_->place};
  } else {
    text(out);
  }
}

void Setting::file(SourceText& out) {
  text(out);
  if (value_ != nullptr) out.text = resolve_path(out.place.file ? *out.place.file : "", out.text);
}

void Setting::vector(Vec3& out, Range range, int size) {
  if (schema_ != nullptr) {
    (*schema_)["type"] = type_or_null("array");
    (*schema_)["minItems"] = size == 0 ? 2 : size;
    (*schema_)["maxItems"] = size == 0 ? 3 : size;
    describe_number((*schema_)["items"], range);
    if (size == 2 && out != Vec3{}) (*schema_)["default"] = Json::list({out.x, out.y});
  }
  if (value_ == nullptr) return;
  const int wanted = size == 0 ? context_->dims : size;
  if (!value_->is_list() || std::ssize(value_->items()) != wanted) {
    check(false, fmt::format("expected a list of {} numbers{}", wanted,
                             size == 0 ? fmt::format(", since dims is {}", wanted) : ""));
  }
  out = {};
  list([&](Setting& part) { out[part.index_] = part.read_number(range); });
}

void Setting::per_axis(Vec3& out, Range range, int size) {
  const auto same = [&](Setting& setting) {
    setting.number(out.x, range);
    out.y = out.x;
    out.z = (size == 0 ? context_->dims : size) == 3 ? out.x : 0;
  };
  either({{Kind::number, same}, {Kind::list, [&](Setting& s) { s.vector(out, range, size); }}});
}

int Setting::choose(int current, std::initializer_list<std::string_view> names) {
  if (schema_ != nullptr) {
    for (const std::string_view name : names) (*schema_)["enum"].push(name);
    (*schema_)["enum"].push({});
    if (current >= 0 && current < std::ssize(names)) (*schema_)["default"] = names.begin()[current];
  }
  if (value_ == nullptr) return current;
  expect(Kind::text);
  const auto* found = std::find(names.begin(), names.end(), value_->text());
  if (found == names.end()) {
    const std::vector<std::string> known(names.begin(), names.end());
    check(false, fmt::format("'{}' is not one of {}{}", value_->text(), join(known, ", "),
                             suggest(value_->text(), known)));
  }
  return static_cast<int>(found - names.begin());
}

void Setting::object(FunctionRef<void(Fields&)> declare) {
  if (!given()) return;
  if (schema_ != nullptr) (*schema_)["type"] = type_or_null("object");
  if (value_ != nullptr) expect(Kind::object);
  Fields fields(*this);
  declare(fields);
  fields.finish();
}

void Setting::list(FunctionRef<void(Setting&)> declare_item) {
  if (schema_ != nullptr) {
    (*schema_)["type"] = type_or_null("array");
    Setting item(*this, {}, nullptr, &((*schema_)["items"] = Json::object()));
    declare_item(item);
  }
  if (value_ == nullptr) return;
  expect(Kind::list);
  int index = 0;
  for (const Json& value : value_->items()) {
    Setting item(*this, {}, &value, nullptr);
    item.index_ = index++;
    declare_item(item);
  }
}

void Setting::map(FunctionRef<void(const SourceText&, Setting&)> declare_entry, bool file_order) {
  if (schema_ != nullptr) {
    (*schema_)["type"] = type_or_null("object");
    Setting entry(*this, {}, nullptr, &((*schema_)["additionalProperties"] = Json::object()));
    declare_entry({"NAME", {}}, entry);
  }
  if (value_ == nullptr) return;
  expect(Kind::object);
  for (const Json::Member* member : members_of(*value_, file_order)) {
    Setting entry(*this, member->key, &member->value, nullptr);
    declare_entry({member->key, member->place}, entry);
  }
}

void Setting::either(std::initializer_list<Form> forms) {
  if (schema_ != nullptr) {
    for (const Form& form : forms) {
      Setting alternative(*this, {}, nullptr, &(*schema_)["anyOf"].push(Json::object()));
      form.declare(alternative);
    }
  }
  if (value_ == nullptr) return;
  for (const Kind kind : {value_->kind(), value_->is_text() ? Kind::number : value_->kind()}) {
    for (const Form& form : forms) {
      if (form.kind == kind) return form.declare(*this);
    }
  }
  std::vector<std::string> kinds;
  for (const Form& form : forms) kinds.emplace_back(Json::describe(form.kind));
  check(false, fmt::format("expected {}, but found {}", join(kinds, " or "),
                           Json::describe(value_->kind())));
}

void Setting::shared(std::string_view name, FunctionRef<void(Setting&)> declare) {
  if (value_ != nullptr) declare(*this);
  if (schema_ == nullptr) return;
  (*schema_)["$ref"] = fmt::format("#/$defs/{}", name);
  if (context_->definitions.find(name) != nullptr) return;
  // The empty entry stops a declaration that contains itself.
  context_->definitions[name] = Json::object();
  Json schema = Json::object();
  Setting definition(*this, {}, nullptr, &schema);
  declare(definition);
  context_->definitions[name] = std::move(schema);
}

Setting Fields::key(std::string_view name, std::string_view meaning) {
  if (schema_ != nullptr) {
    Json& property = (*schema_)["properties"][name] = Json::object({{"description", meaning}});
    return {self_, name, nullptr, &property};
  }
  declared_.push_back(name);
  const Json* value = self_.value_->find(name);
  return {self_, name, value != nullptr && value->is_null() ? nullptr : value, nullptr};
}

Setting Fields::required(std::string_view name, std::string_view meaning) {
  Setting setting = key(name, meaning);
  // Not the schema's `required`: a file that another extends may leave the key to that one.
  if (setting.describing()) (*setting.schema_)["x-required"] = true;
  if (!setting.given() && missing_.empty()) missing_ = name;
  return setting;
}

void Fields::model(std::initializer_list<Choice> choices, std::string_view fallback) {
  SourceText chosen{std::string(fallback), {}};
  Setting setting = key("model", "The algorithm.");
  setting.text(chosen);
  std::vector<std::string> names;
  for (const Choice& choice : choices) {
    if (schema_ != nullptr) {
      (*schema_)["properties"]["model"]["enum"].push(choice.name);
      Json branch = Json::object({{"description", choice.meaning}});
      Json* whole = std::exchange(schema_, &branch);
      choice.declare(*this);
      schema_ = whole;
      Json condition;
      condition["properties"]["model"]["const"] = choice.name;
      (*schema_)["allOf"].push(Json::object({{"if", condition}, {"then", branch}}));
    } else if (choice.name == chosen.text) {
      return choice.declare(*this);
    }
    names.emplace_back(choice.name);
  }
  setting.check(false, chosen.text.empty()
                           ? fmt::format("is missing; choose one of {}", join(names, ", "))
                           : fmt::format("'{}' is not one of {}{}", chosen.text, join(names, ", "),
                                         suggest(chosen.text, names)));
}

void Fields::others(FunctionRef<void(const SourceText&, Setting&)> declare_entry) {
  open_ = true;
  if (schema_ != nullptr) {
    Setting entry(self_, {}, nullptr, &((*schema_)["additionalProperties"] = Json::object()));
    return declare_entry({"NAME", {}}, entry);
  }
  for (const Json::Member* member : members_of(*self_.value_, false)) {
    if (std::find(declared_.begin(), declared_.end(), member->key) != declared_.end()) continue;
    Setting entry(self_, member->key, &member->value, nullptr);
    declare_entry({member->key, member->place}, entry);
  }
}

void Fields::finish() const {
  if (schema_ != nullptr) {
    const bool has_models = schema_->find("allOf") != nullptr;
    if (!open_) (*schema_)[has_models ? "unevaluatedProperties" : "additionalProperties"] = false;
    return;
  }
  for (const Json::Member& member : self_.value_->members()) {
    if (open_ || std::find(declared_.begin(), declared_.end(), member.key) != declared_.end())
      continue;
    const std::string path = self_.path();
    fail(member.place, "unknown key '{}'{}{}{}", member.key, path.empty() ? "" : " in ", path,
         suggest(member.key, {declared_.begin(), declared_.end()}));
  }
  if (!missing_.empty()) self_.check(false, fmt::format("the key '{}' is missing", missing_));
}

}  // namespace feelbench
