#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/function_ref.hpp"
#include "feelbench/base/length_unit.hpp"
#include "feelbench/base/maths.hpp"
#include "feelbench/settings/json.hpp"

// A setting is declared once, by code like this:
//
//   fields.key("skin_width", "The gap kept from surfaces.").number(skin_width, at_least(0,
//   "length"));
//
// The same code runs in two modes. Reading, it validates a file's value and stores it. Describing,
// it adds the setting to the JSON Schema, with the variable's present value as the default; every
// branch and one element of each list is then visited, so declarations must only store values, and
// test them with `check`.

namespace feelbench {

/// The unit and allowed values of a number. In a unit, "length" stands for the scenario's.
struct Range {
  std::string_view unit{};
  double min = -kInfinity;
  double max = kInfinity;
  bool excludes_min = false;
};
constexpr Range measured_in(std::string_view unit) { return {unit}; }
constexpr Range at_least(double min, std::string_view unit = {}) { return {unit, min}; }
constexpr Range positive(std::string_view unit = {}) { return {unit, 0, kInfinity, true}; }
constexpr Range between(double min, double max, std::string_view unit = {}) {
  return {unit, min, max};
}

class Setting;
/// Sees each number or flag that a file gives. The setting lasts only for the call.
using NumberObserver = std::function<void(const Setting&, double value, const Range&)>;

/// What declarations may depend on besides their own value.
struct SettingsContext {
  int dims = 3;
  LengthUnit unit = LengthUnit::m;
  /// Evaluates a number written as an expression over parameters. If empty, those are refused.
  std::function<double(const SourceText&)> evaluate{};
  Json definitions{};  ///< The schema's `$defs`, while describing.
  NumberObserver observe{};
};

class Fields;

/// One value of a file, which may be absent. An absent one leaves its variable alone, and calls no
/// callback.
class Setting {
 public:
  /// The top of a document to read. `path` starts the dotted names in messages.
  Setting(const Json& value, SettingsContext& context, std::string_view path = {});
  /// The JSON Schema of what `declare` declares.
  static Json describe(FunctionRef<void(Setting&)> declare);

  /// The value as written; null if absent or describing.
  [[nodiscard]] const Json* json() const { return value_; }
  /// Whether the file has it. True while describing.
  [[nodiscard]] bool given() const { return value_ != nullptr || schema_ != nullptr; }
  [[nodiscard]] bool describing() const { return schema_ != nullptr; }
  /// The value's place or, if it is absent, its parent's.
  [[nodiscard]] const Place& place() const;
  [[nodiscard]] std::string path() const;
  [[nodiscard]] SettingsContext& context() const { return *context_; }
  /// When reading, fails with this setting's place and name unless `holds`.
  void check(bool holds, std::string_view cause) const;

  void number(double& out, Range range = {});
  void number(std::optional<double>& out, Range range = {});
  void integer(int& out, Range range = {});
  void integer(std::int64_t& out, Range range = {});
  void flag(bool& out);
  void text(std::string& out);
  /// For names and expressions, which are resolved later and need their place then.
  void text(SourceText& out);
  /// A list of texts, or a single one. Scripts and tags are read this way.
  void texts(std::vector<SourceText>& out);
  /// An expression; a bare number or flag is one too.
  void expression(SourceText& out);
  /// A path, resolved against the file that names it.
  void file(SourceText& out);
  /// A list of `size` numbers; of the scenario's `dims` if `size` is 0.
  void vector(Vec3& out, Range range = {}, int size = 0);
  /// As `vector`, or one number for every axis.
  void per_axis(Vec3& out, Range range = {}, int size = 0);
  /// One of `names`, which are in the enum's order.
  template <class Enum>
  void choice(Enum& out, std::initializer_list<std::string_view> names) {
    out = static_cast<Enum>(choose(static_cast<int>(out), names));
  }

  /// Unknown keys and missing required ones fail once `declare` returns.
  void object(FunctionRef<void(Fields&)> declare);
  void list(FunctionRef<void(Setting&)> declare_item);
  /// An object whose keys the user chooses, visited in name order unless `file_order`.
  void map(FunctionRef<void(const SourceText& name, Setting&)> declare_entry,
           bool file_order = false);

  struct Form {
    Json::Kind kind;
    FunctionRef<void(Setting&)> declare;
  };
  /// A value with several forms, told apart by their kind. Text that has no form of its own goes
  /// to the form for numbers, as an expression.
  void either(std::initializer_list<Form> forms);
  /// A declaration that contains itself, or is used often. The schema holds it once, under `name`.
  void shared(std::string_view name, FunctionRef<void(Setting&)> declare);

 private:
  friend class Fields;
  Setting(const Setting& parent, std::string_view key, const Json* value, Json* schema);
  Setting(Json& schema, SettingsContext& context);
  int choose(int current, std::initializer_list<std::string_view> names);
  [[nodiscard]] double read_number(const Range& range) const;
  void expect(Json::Kind kind) const;

  const Json* value_ = nullptr;
  Json* schema_ = nullptr;
  SettingsContext* context_;
  const Setting* parent_ = nullptr;
  std::string_view key_;
  int index_ = -1;
};

/// The keys of one object. Use each `Setting` before asking for the next.
class Fields {
 public:
  /// `name` must outlive the object's declaration, as a literal does.
  Setting key(std::string_view name, std::string_view meaning);
  Setting required(std::string_view name, std::string_view meaning);

  struct Choice {
    std::string_view name;
    std::string_view meaning;
    FunctionRef<void(Fields&)> declare;
  };
  /// The key `model`, which picks an algorithm and brings that one's own keys. The chosen
  /// `declare` is called. Without a `fallback` the key is required.
  void model(std::initializer_list<Choice> choices, std::string_view fallback = {});
  /// Visits the keys not declared so far, in name order, as entries that the user names.
  void others(FunctionRef<void(const SourceText& name, Setting&)> declare_entry);

  /// The object itself, for its place, context and `check`.
  [[nodiscard]] const Setting& self() const { return self_; }
  [[nodiscard]] int dims() const { return self_.context().dims; }

 private:
  friend class Setting;
  explicit Fields(const Setting& self) : self_(self), schema_(self.schema_) {}
  void finish() const;

  const Setting& self_;
  Json* schema_;
  std::vector<std::string_view> declared_;
  std::string_view missing_;
  bool open_ = false;
};

}  // namespace feelbench
