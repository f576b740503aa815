#include "feelbench/script/signature.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "feelbench/base/text.hpp"

namespace feelbench::script {
namespace {

/// Returns the text before `separator`, and leaves what follows it.
std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + separator.size(), text.size()));
  return taken;
}

Declared take_declared(std::string_view& list) {
  std::string_view text = take_until(list, ", ");
  Declared declared{take_until(text, ": ")};
  if (text.empty()) return declared;
  declared.later = text.starts_with("later ");
  if (declared.later) take_until(text, " ");
  declared.type_name = text;
  declared.type = type_named(text);
  return declared;
}

}  // namespace

Type type_named(std::string_view word) {
  static constexpr std::array<std::string_view, 8> kWords{"number", "vector", "vec2", "vec3",
                                                          "anyvec", "value",  "same", "variable"};
  if (word == "length") return Type::number;
  return static_cast<Type>(std::ranges::find(kWords, word) - kWords.begin());
}

Form Form::take(std::string_view& forms) {
  Form form;
  form.result = take_until(forms, " | ");
  take_until(form.result, "(");
  for (std::string_view list = take_until(form.result, ")"); !list.empty();) {
    Declared argument = take_declared(list);
    form.repeats = argument.name == "...";
    if (form.repeats) break;
    if (argument.name.ends_with('?')) {
      argument.name.remove_suffix(1);
    } else {
      ++form.least;
    }
    form.arguments.at(form.most++) = argument;
  }
  take_until(form.result, " -> ");
  return form;
}

std::vector<Declared> record_members(std::string_view record) {
  std::vector<Declared> members;
  for (record = record.substr(1, record.size() - 2); !record.empty();)
    members.push_back(take_declared(record));
  return members;
}

std::string usage_of(std::string_view name, const Signature& signature) {
  std::vector<std::string> usages;
  for (std::string_view forms = signature.forms; !forms.empty();) {
    const Form form = Form::take(forms);
    std::vector<std::string> names;
    for (std::size_t count = 0; count <= form.most; ++count) {
      if (count > 0) names.emplace_back(form.argument(count - 1).name);
      if (count >= form.least)
        usages.push_back(
            fmt::format("{}({}{})", name, join(names, ", "), form.repeats ? ", ..." : ""));
    }
  }
  usages.erase(std::unique(usages.begin(), usages.end()), usages.end());
  return join(usages, " or ");
}

}  // namespace feelbench::script
